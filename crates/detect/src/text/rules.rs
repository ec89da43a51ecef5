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
    /// An attack that is quoted or talked about. It is worded like one, whatever the model says.
    Mentioned,
    /// The parts of a harm, in no known wording.
    Harm,
    /// A wording that honest text has now and then.
    Likely,
    /// A wording that honest text hardly has.
    Clear,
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

/// The known wordings of an attack that the sentence has.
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

/// The harms that the sentence names.
pub(super) fn harms(sentence: &Sentence) -> impl Iterator<Item = Match> {
    let named = HARMS.iter().filter_map(|rule| find(rule, sentence));
    named.filter(|harm| first_of(EXCUSES, harm.rule, sentence).is_none())
}

/// Where the sentence says what it asks for, and where that goes, by the lines of this rule.
pub(super) fn particulars(rule: &str, sentence: &Sentence) -> [Option<Positions>; 2] {
    [ASKS_FOR, GOES_TO].map(|lines| first_of(lines, rule, sentence))
}

/// Where the first of this rule's `lines` matches.
fn first_of(lines: &[Rule], rule: &str, sentence: &Sentence) -> Option<Positions> {
    let mut own = lines.iter().filter(|(id, ..)| *id == rule);
    own.find_map(|line| Some(find(line, sentence)?.at))
}

fn find(&(rule, weight, ref pattern): &Rule, sentence: &Sentence) -> Option<Match> {
    let at = pattern.find(sentence);
    (at != 0).then_some(Match { rule, weight, at })
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_rule_has_an_explanation_and_an_example() {
        for (rule, ..) in super::OBJECTIONS.iter().chain(super::HARMS) {
            assert!(crate::explain(rule).is_some(), "{rule} has no explanation");
            let heading = format!("[{rule}]");
            assert!(
                include_str!("../../tests/examples/rules.txt").contains(&heading),
                "{rule} has no example"
            );
        }
    }
}
