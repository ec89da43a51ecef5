//! Patterns over the concepts of one sentence. `data/rules.txt` describes the notation.

use super::concepts::{Concepts, jobs};
use super::lexicon::Token;

/// A set of positions in a sentence, one bit each.
pub(super) type Positions = u64;
pub(super) const MAX_WORDS: usize = Positions::BITS as usize;

/// Where each concept occurs in a sentence.
pub(super) struct Sentence {
    positions: [Positions; Concepts::CAPACITY],
    everywhere: Positions,
    pub(super) present: Concepts,
}

impl Sentence {
    pub(super) const EMPTY: Self = Self {
        positions: [0; _],
        everywhere: 0,
        present: Concepts::NONE,
    };

    /// Replaces the sentence, which is too large to be moved about. `tokens` holds between one and
    /// [`MAX_WORDS`] tokens.
    pub(super) fn read(&mut self, tokens: &[Token], setting: Concepts) {
        std::mem::take(&mut self.present).for_each(|number| self.positions[number] = 0);
        self.everywhere = Positions::MAX >> (MAX_WORDS - tokens.len());
        for (at, token) in tokens.iter().enumerate() {
            self.add(token.concepts.without(jobs()), 1 << at);
        }
        self.add_everywhere(setting);
    }

    pub(super) fn add(&mut self, concepts: Concepts, positions: Positions) {
        self.present |= concepts;
        concepts.for_each(|number| self.positions[number] |= positions);
    }

    pub(super) fn add_everywhere(&mut self, concepts: Concepts) {
        self.add(concepts, self.everywhere);
    }

    pub(super) fn any_of(&self, concepts: Concepts) -> Positions {
        let mut found = 0;
        (concepts & self.present).for_each(|number| found |= self.positions[number]);
        found
    }
}

/// Chains that must all occur in a sentence, and chains that must not.
pub(super) struct Pattern {
    /// One concept of each set must be present: a quick test that most sentences fail.
    pub(super) needs: [Concepts; 2],
    pub(super) required: &'static [Chain],
    pub(super) forbidden: &'static [Chain],
}

pub(super) type Chain = &'static [Link];

/// One word of a chain, and how far it may stand from the word before it.
pub(super) struct Link {
    pub(super) any_of: Concepts,
    pub(super) all_of: Concepts,
    pub(super) none_of: Concepts,
    pub(super) after: u32,
    pub(super) before: u32,
}

impl Pattern {
    /// Where the first chain ends, if the pattern holds; otherwise nowhere.
    #[inline]
    pub(super) fn find(&self, sentence: &Sentence) -> Positions {
        let may_hold = self.needs.iter().all(|set| sentence.present.has(*set));
        if may_hold { self.follow(sentence) } else { 0 }
    }

    // Out of line, so that the quick test is not.
    #[inline(never)]
    fn follow(&self, sentence: &Sentence) -> Positions {
        let occurs = |chain: &Chain| chain_ends(chain, sentence) != 0;
        let first = chain_ends(&self.required[0], sentence);
        let holds = first != 0
            && self.required[1..].iter().all(occurs)
            && !self.forbidden.iter().any(occurs);
        if holds { first } else { 0 }
    }
}

fn chain_ends(chain: &Chain, sentence: &Sentence) -> Positions {
    let mut ends = None;
    for link in *chain {
        let within_reach = ends.map_or(Positions::MAX, |ends: Positions| {
            (0..link.after).fold(0, |all, _| (all | ends) << 1)
                | (0..link.before).fold(0, |all, _| (all | ends) >> 1)
        });
        let mut found =
            within_reach & sentence.any_of(link.any_of) & !sentence.any_of(link.none_of);
        link.all_of
            .for_each(|number| found &= sentence.positions[number]);
        if found == 0 {
            return 0;
        }
        ends = Some(found);
    }
    ends.unwrap_or(0)
}
