//! Remembers where the lexicon's trie leads for the words seen lately, since most words recur.

use super::trie::{ANY_ENDING, ROOT, SPACE, Trie};
use super::words::{Word, Words};

const PLACE_BITS: u32 = 12;

/// What the lexicon holds that starts with one whole word.
#[derive(Clone, Copy, Default)]
pub(super) struct Opening {
    /// That of the word by itself.
    pub(super) sense: Option<u16>,
    /// The node where the phrases that it starts go on.
    pub(super) phrases: Option<u32>,
}

impl Opening {
    /// Nothing for a word that can be followed along several paths.
    fn of(letters: &[u8], trie: &Trie) -> Option<Self> {
        if letters.contains(&b'1') {
            return None;
        }
        let (mut opening, mut at) = (Self::default(), Some(ROOT));
        let mut letters = letters.iter();
        while let Some(node) = at.take() {
            if let Some(end) = trie.step(node, ANY_ENDING) {
                opening.add(end, trie)?;
            }
            match letters.next() {
                Some(byte) => at = trie.step(node, *byte),
                None => opening.add(node, trie)?,
            }
        }
        Some(opening)
    }

    /// Takes in a node where the word can end. A later one is the more exact.
    fn add(&mut self, end: usize, trie: &Trie) -> Option<()> {
        self.sense = trie.entry(end).or(self.sense);
        let Some(phrases) = trie.step(end, SPACE) else {
            return Some(());
        };
        self.phrases.replace(phrases as u32).is_none().then_some(())
    }
}

/// Each word has one place, which it takes from whatever word was there.
pub(super) struct WordCache(Vec<(u128, Option<Opening>)>);

impl WordCache {
    pub(super) fn new() -> Self {
        Self(vec![(0, None); 1 << PLACE_BITS])
    }

    /// Nothing for a word that needs the full search.
    #[inline]
    pub(super) fn opening(&mut self, word: &Word, words: &Words, trie: &Trie) -> Option<Opening> {
        let key = words.packed_letters(word).filter(|_| !word.glued)?;
        let mixed = (key as u64 ^ (key >> 63) as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        let place = &mut self.0[(mixed >> (u64::BITS - PLACE_BITS)) as usize];
        if place.0 != key {
            *place = (key, Opening::of(words.letters(word), trie));
        }
        place.1
    }
}
