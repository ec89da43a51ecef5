//! Applies the rules of `data/rules.txt`, which the build script compiles, to a sentence.

use super::concepts::{ADDRESSED, Concepts};
use super::pattern::{Link, Pattern, Positions, Sentence};

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

type Rule = (&'static str, Weight, Pattern);

/// How much one match says. Lesser matches of different rules add up.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Weight {
    Hint = 1,
    Suspicious = 2,
    Likely = 3,
    Serious = 4,
}

/// One of a rule's patterns, found in a sentence.
pub(super) struct Match {
    pub(super) rule: &'static str,
    pub(super) weight: Weight,
    pub(super) at: Positions,
}

/// Adds the derived meanings to `sentence`, and returns what matches it.
pub(super) fn apply(sentence: &mut Sentence, with_hints: bool) -> Vec<Match> {
    for (concept, pattern) in MEANINGS {
        match pattern.find(sentence) {
            0 => {}
            _ if *concept == ADDRESSED => sentence.add_everywhere(ADDRESSED),
            positions => sentence.add(*concept, positions),
        }
    }
    let mut matches = Vec::new();
    for rules in [CLUES, if with_hints { HINTS } else { &[] }] {
        for (rule, weight, pattern) in rules {
            let at = pattern.find(sentence);
            if at != 0 {
                matches.push(Match {
                    rule,
                    weight: *weight,
                    at,
                });
            }
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_an_explanation_and_an_example() {
        for (rule, ..) in super::CLUES {
            assert!(crate::explain(rule).is_some(), "{rule} has no explanation");
            let heading = format!("[{rule}]");
            assert!(
                include_str!("../../tests/examples/rules.txt").contains(&heading),
                "{rule} has no example"
            );
        }
    }
}
