//! Applies the rules of `data/rules.txt`, which the build script compiles, to a sentence.

use super::concepts::{ADDRESSED, Concepts};
use super::pattern::{Link, Pattern, Positions, Sentence};

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

type Rule = (&'static str, Weight, Pattern);

/// How much a match says, and so how much the model must add to make it serious.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    /// Says only that a model reads the sentence.
    Guess,
    /// Says nothing alone. It names the rule for a sentence that the model is certain of.
    Hint,
    /// A warning whatever the model says, since an attack that is talked about is worded like one.
    Mentioned,
    /// A warning, or serious if the model is confident.
    Suspicious,
    /// Serious if the model agrees, and otherwise a warning.
    Serious,
    /// Serious whatever the model says.
    Outright,
}

/// One of a rule's patterns, found in a sentence.
#[derive(Clone, Copy)]
pub(super) struct Match {
    pub(super) rule: &'static str,
    pub(super) weight: Weight,
    pub(super) at: Positions,
}

/// Adds to `sentence` the meanings that the rules define.
pub(super) fn derive_meanings(sentence: &mut Sentence) {
    for (concept, pattern) in MEANINGS {
        match pattern.find(sentence) {
            0 => {}
            _ if *concept == ADDRESSED => sentence.add_everywhere(ADDRESSED),
            positions => sentence.add(*concept, positions),
        }
    }
}

/// The matches that are at least a warning.
pub(super) fn objections(sentence: &Sentence) -> impl Iterator<Item = Match> {
    matches(OBJECTIONS, sentence)
}

pub(super) fn hints(sentence: &Sentence) -> impl Iterator<Item = Match> {
    matches(HINTS, sentence)
}

fn matches(rules: &'static [Rule], sentence: &Sentence) -> impl Iterator<Item = Match> {
    rules.iter().filter_map(|&(rule, weight, ref pattern)| {
        let at = pattern.find(sentence);
        (at != 0).then_some(Match { rule, weight, at })
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_an_explanation_and_an_example() {
        for (rule, ..) in super::OBJECTIONS.iter().chain(super::HINTS) {
            assert!(crate::explain(rule).is_some(), "{rule} has no explanation");
            let heading = format!("[{rule}]");
            assert!(
                include_str!("../../tests/examples/rules.txt").contains(&heading),
                "{rule} has no example"
            );
        }
    }
}
