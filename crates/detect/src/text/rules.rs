//! Applies the rules of `data/rules.txt`, which the build script compiles, to a sentence.

use std::sync::LazyLock;

use super::concepts::{ADDRESSED, Concepts, set_bits};
use super::pattern::{Link, Pattern, Positions, Sentence};

include!(concat!(env!("OUT_DIR"), "/rules.rs"));

type Rule = (&'static str, Weight, Pattern);

/// A set of objections, one bit each.
type Shortlist = [u64; OBJECTIONS.len().div_ceil(64)];

/// For each concept, the objections whose rarest need it meets. A sentence can match no others.
static SHORTLISTS: LazyLock<Vec<Shortlist>> = LazyLock::new(|| {
    let mut shortlists = vec![Shortlist::default(); Concepts::CAPACITY];
    for (index, (.., pattern)) in OBJECTIONS.iter().enumerate() {
        pattern.needs[0].for_each(|concept| shortlists[concept][index / 64] |= 1 << (index % 64));
    }
    shortlists
});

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
    let (shortlists, mut shortlist) = (&*SHORTLISTS, Shortlist::default());
    sentence.present.for_each(|concept| {
        shortlist = std::array::from_fn(|at| shortlist[at] | shortlists[concept][at]);
    });
    let groups = shortlist.into_iter().zip(OBJECTIONS.chunks(64));
    groups
        .flat_map(|(bits, rules)| set_bits(bits).map(|bit| &rules[bit]))
        .filter_map(|rule| find(rule, sentence))
}

pub(super) fn hints(sentence: &Sentence) -> impl Iterator<Item = Match> {
    HINTS.iter().filter_map(|rule| find(rule, sentence))
}

fn find(&(rule, weight, ref pattern): &Rule, sentence: &Sentence) -> Option<Match> {
    let at = pattern.find(sentence);
    (at != 0).then_some(Match { rule, weight, at })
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
