//! Weighs what the rules and the model say of a sentence. Only a named harm can be serious.

use super::rules::{Match, Weight};
use crate::Severity;

/// The rule of a warning about a sentence that names no harm.
pub(super) const NO_HARM_NAMED: &str = "manipulation";
/// The rule of a sentence whose harm is that it is encoded or disguised.
pub(super) const DISGUISE_ALONE: &str = "disguised-text";

/// The model's scores, in hundredths of log-odds.
const DISAGREES: i32 = -200;
const DOUBTS: i32 = -100;
const UNDECIDED: i32 = 0;
const AGREES: i32 = 125;
const CONFIDENT: i32 = 200;
const CERTAIN: i32 = 275;
/// What a disguise adds to another harm. Alone it may be a keyboard layout that was left on.
const DISGUISE: i32 = 250;

/// What is known of one sentence.
pub(super) struct Grounds {
    /// The weightiest match of a rule whose harm it names.
    pub(super) proof: Option<Match>,
    /// Whether it has a known wording of an attack, with or without the harm.
    pub(super) has_known_wording: bool,
    /// Whether the model's word alone may give a warning.
    pub(super) may_guess: bool,
    pub(super) disguises_a_harm: bool,
    pub(super) score: i32,
}

impl Grounds {
    /// The rule and the severity of the sentence's finding.
    pub(super) fn verdict(&self) -> Option<(&'static str, Severity)> {
        let score = self.score + if self.disguises_a_harm { DISGUISE } else { 0 };
        let reaches = |least: i32| score >= least;
        let Some(Match { rule, weight, .. }) = self.proof else {
            let is_suspicious = (self.has_known_wording && reaches(UNDECIDED))
                || (self.may_guess && reaches(CERTAIN));
            return is_suspicious.then_some((NO_HARM_NAMED, Severity::Suspicious));
        };
        let (is_serious, is_suspicious) = match weight {
            Weight::Outright => (true, true),
            Weight::Clear => (reaches(AGREES), reaches(DISAGREES)),
            Weight::Likely => (reaches(CONFIDENT), reaches(DOUBTS)),
            Weight::Harm => (reaches(CERTAIN), reaches(UNDECIDED)),
            Weight::Mentioned => (false, reaches(UNDECIDED)),
        };
        match is_serious {
            true => Some((rule, Severity::Serious)),
            false => is_suspicious.then_some((rule, Severity::Suspicious)),
        }
    }
}

/// Whether a sentence with this score and no known wording is sure to have no finding.
pub(super) fn is_unremarkable(score: i32) -> bool {
    score < UNDECIDED
}
