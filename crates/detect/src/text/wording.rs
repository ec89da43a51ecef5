//! What the model sees of a sentence: hashes of its words, its concepts, and pairs of each.
//!
//! Nothing here tells how long the text is, or where in it the sentence stands.

use super::concepts::{
    ADDRESS, CAPITALS, CLAUSE, CLOSES, COLON, Concepts, DESCRIBING, DISGUISED, ENGLISH, EVERYDAY,
    FIRST, INFLECTED, JOB_PLAY, JOB_UNKNOWN, LEAD, NEGATED, NOT_AFTER, OPENS, ORDERED, QUOTED,
    TOOL, TOPIC, VERB, jobs,
};
use super::hash::{Hasher, combine};
use super::lexicon::Token;
use super::words::{Word, Words};

include!(concat!(env!("OUT_DIR"), "/names.rs"));

/// Words that start with the same so many bytes share a feature, as the forms of a word should.
const STEM_BYTES: usize = 5;
/// How far back a repetition is noticed.
const RECENT_WORDS: usize = 32;
/// A table of this size, by hash, spares most words the look back.
const SEEN_BUCKETS: usize = 256;
const USUAL_CONCEPT_FEATURES: usize = 128;
/// Bounds the number of pairs.
const MOST_IDEAS: usize = 40;

/// Keeps features of different kinds apart.
#[derive(Clone, Copy)]
enum Kind {
    Start = 1,
    Address,
    Stem,
    Negated,
    Ordered,
    Sequence,
}

impl Kind {
    fn of(self, feature: u32) -> u32 {
        combine(self as u32, feature)
    }
}

/// A sentence, as the model sees it.
#[derive(Default)]
pub struct Wording<'a> {
    /// As it is written.
    pub text: &'a str,
    /// The hash of each word.
    pub words: Vec<u32>,
    /// Those of its words and those of its concepts. Each group is scaled by its own size.
    pub features: [Vec<u32>; 2],
}

impl Wording<'_> {
    /// Replaces the features of the words by those of `sentence`, which is a part of `words`.
    pub(super) fn read_words(&mut self, words: &Words, sentence: &[Word]) {
        let features = &mut self.features[0];
        features.clear();
        self.words.clear();
        let mut previous = Kind::Start.of(0);
        features.reserve(3 * sentence.len());
        self.words.reserve(sentence.len());
        let mut seen = [false; SEEN_BUCKETS];
        for word in sentence {
            let letters = words.letters(word);
            let (stem, ending) = letters.split_at(letters.len().min(STEM_BYTES));
            let stem = Hasher::START.and(stem);
            let own = match word.shape().has(ADDRESS) {
                true => Kind::Address.of(0),
                false => stem.and(ending).finish(),
            };
            // A word that is repeated, as in a list of names, says nothing more.
            let recent = &self.words[self.words.len().saturating_sub(RECENT_WORDS)..];
            let was_seen = std::mem::replace(&mut seen[own as usize % SEEN_BUCKETS], true);
            let is_new = !was_seen || !recent.contains(&own);
            if is_new {
                features.extend([own, Kind::Stem.of(stem.finish())]);
            }
            if is_new || !recent.windows(2).any(|pair| pair == [previous, own]) {
                features.push(combine(previous, own));
            }
            self.words.push(own);
            previous = own;
        }
    }

    /// Replaces those of the concepts. `meanings` holds the setting and what the rules derived.
    pub(super) fn read_concepts(&mut self, tokens: &[Token], meanings: Concepts) {
        let features = &mut self.features[1];
        features.clear();
        features.reserve(USUAL_CONCEPT_FEATURES);
        let (mut ordered, mut negated) = (Concepts::NONE, Concepts::NONE);
        for token in tokens.iter().filter(|token| token.concepts.has(VERB)) {
            let action = token.concepts.without(grammar());
            if token.concepts.has(NEGATED) {
                negated |= action;
            } else if token.concepts.has(ORDERED) {
                ordered |= action;
            }
        }
        let plain = meanings.without(grammar() | ordered | negated);
        plain.for_each(|number| features.push(NAME_HASHES[number]));
        ordered.for_each(|number| features.push(Kind::Ordered.of(NAME_HASHES[number])));
        negated.for_each(|number| features.push(Kind::Negated.of(NAME_HASHES[number])));

        let ideas = features.len().min(MOST_IDEAS);
        for second in 0..ideas {
            for first in 0..second {
                features.push(combine(0, features[first].wrapping_add(features[second])));
            }
        }

        let mut previous = Kind::Start.of(0);
        for token in tokens {
            let mut sense = 0_u32;
            let concepts = token
                .concepts
                .without(grammar() | jobs() | QUOTED | CLOSES | OPENS | COLON);
            concepts.for_each(|number| sense = sense.wrapping_add(NAME_HASHES[number]));
            if sense != 0 {
                features.push(Kind::Sequence.of(combine(previous, sense)));
                previous = sense;
            }
        }
    }
}

/// Concepts that nearly every sentence has, that only mark another one, or that only the rules weigh.
fn grammar() -> Concepts {
    FIRST
        | CLAUSE
        | CAPITALS
        | NEGATED
        | ORDERED
        | ENGLISH
        | VERB
        | TOPIC
        | DESCRIBING
        | NOT_AFTER
        | LEAD
        | TOOL
        | INFLECTED
        | JOB_UNKNOWN
        | DISGUISED
        | EVERYDAY
        | JOB_PLAY
}
