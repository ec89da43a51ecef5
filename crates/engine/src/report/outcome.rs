//! The outcome that every view leads with, so that a poisoned server and an obscure one do not
//! look alike.

use serde::{Deserialize, Serialize};
use strum::{IntoStaticStr, VariantArray};

use super::{Condition, Report, Status, Verdict};
use crate::Language;
use crate::rules::{CheckId, ConditionId, SCORE_NEEDED};

/// What a verdict means for someone about to install the server, from worst to best.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    IntoStaticStr,
    VariantArray,
)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub enum Outcome {
    /// It has a serious finding, or malicious code.
    Serious,
    /// Its score is too low, its source is not public, or a safeguard or strict mode rejects it.
    Weak,
    /// Nothing speaks against it, but too little could be checked.
    TooLittleData,
    /// A source failed, and it matters.
    Incomplete,
    /// Its public data shows no obvious problem.
    Verified,
}

impl Outcome {
    /// All of them, the worst first.
    pub const ALL: &[Self] = Self::VARIANTS;

    /// Its name in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::Serious => language.pick("Serious finding", "Schwerer Befund"),
            Self::Weak => language.pick("Not verified", "Nicht verifiziert"),
            Self::TooLittleData => language.pick("Too little data", "Zu wenig Daten"),
            Self::Incomplete => language.pick("Incomplete", "Unvollständig"),
            Self::Verified => language.pick("Verified", "Verifiziert"),
        }
    }

    /// Whether a score says anything beside it. Otherwise a high one would mislead.
    pub fn has_score(self) -> bool {
        matches!(self, Self::Weak | Self::Verified)
    }
}

impl Report {
    /// The outcome that follows from its verdict, its checks and its warnings.
    pub(crate) fn derive_outcome(&self) -> Outcome {
        match self.verdict {
            Verdict::Verified => return Outcome::Verified,
            Verdict::Incomplete => return Outcome::Incomplete,
            Verdict::NotVerified => {}
        }
        let by_rule_set = match self.checks.iter().any(|check| check.serious) {
            true => Outcome::Serious,
            false if self.is_weak() => Outcome::Weak,
            false => Outcome::TooLittleData,
        };
        let by_safeguards = self
            .warnings
            .iter()
            .filter_map(|warning| warning.id.withholds());
        by_safeguards.fold(by_rule_set, Outcome::min)
    }

    /// Each condition in words that say what is the case, and whether it holds. That is none
    /// where a failed source leaves it open.
    pub fn worded_conditions(&self, language: Language) -> Vec<(Option<bool>, String)> {
        let is_unavailable = |id| {
            self.check(id)
                .is_some_and(|check| check.status == Status::Unavailable)
        };
        let is_open = |condition: &Condition| match (condition.id, condition.holds) {
            _ if self.verdict == Verdict::Verified => false,
            (ConditionId::NoSeriousFinding, holds) => {
                holds
                    && CheckId::ALL
                        .into_iter()
                        .any(|id| id.rule().outage_hides_serious && is_unavailable(id))
            }
            (_, true) => false,
            (ConditionId::PublicSource, _) => is_unavailable(CheckId::SourceRepository),
            (ConditionId::Score, _) => self.score.is_none() || self.verdict == Verdict::Incomplete,
            (ConditionId::EnoughChecked, _) => self.verdict == Verdict::Incomplete,
        };
        let word = |condition: &Condition| match condition.holds {
            _ if is_open(condition) => {
                let unknown = language.pick("not known", "nicht bekannt");
                (None, format!("{}: {unknown}", condition.id.title(language)))
            }
            true => (Some(true), condition.id.title(language)),
            false => (Some(false), condition.id.shortfall(language)),
        };
        self.conditions.iter().map(word).collect()
    }

    fn is_weak(&self) -> bool {
        let source = self.check(CheckId::SourceRepository);
        self.score.is_some_and(|score| score < SCORE_NEEDED)
            || source.is_some_and(|check| check.status == Status::Fail)
            || (self.strict && self.warnings.iter().any(|warning| warning.id.is_strict()))
    }
}
