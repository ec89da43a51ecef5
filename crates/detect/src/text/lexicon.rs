//! Turns words into concepts, by the longest entry of `data/lexicon` that starts at each word.

use std::ops::Range;
use std::sync::LazyLock;

use super::concepts::{ADDRESS, CLAUSE, CLOSES, COLON, Concepts, DISGUISED, FILLER};
use super::trie::{ANY_ENDING, ROOT, SPACE, Trie};
use super::words::Words;

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

pub(super) static LEXICON: LazyLock<Lexicon> =
    LazyLock::new(|| Lexicon(Trie::unpack(LABELS, SHAPES, ENTRIES)));

/// Unknown characters of Chinese, or spelled-out letters, count as one word for every so many bytes.
const UNKNOWN_BYTES: usize = 6;

/// A word or phrase, with all that is known of it.
pub(super) struct Token {
    pub(super) span: Range<usize>,
    pub(super) concepts: Concepts,
}

pub(super) struct Lexicon(Trie);

/// The longest entry found so far: the index of the word after it, and its concepts.
type Longest = (usize, Concepts);

impl Lexicon {
    pub(super) fn tokens(&self, words: &Words) -> Vec<Token> {
        let mut tokens: Vec<Token> = Vec::with_capacity(words.list.len());
        let (mut at, mut open_unknown) = (0, false);
        while let Some(word) = words.list.get(at) {
            let mut longest = (at, 0);
            if word.shape() & ADDRESS == 0 {
                self.walk(words, at, words.letters(word), ROOT, &mut longest);
            }
            let is_stray_letters = word.glued
                && word.span.len() == 1
                && longest.0 < at + 3
                && words.list[longest.0.max(at + 1) - 1].glued;
            let known = longest.0 > at && !is_stray_letters;
            let (end, concepts) = if known { longest } else { (at + 1, 0) };
            let last = &words.list[end - 1];
            match tokens.last_mut() {
                Some(_) if concepts == FILLER && word.shape() & CLAUSE == 0 => {}
                Some(token) if open_unknown && !known && word.shape() & CLAUSE == 0 => {
                    token.span.end = word.span.end;
                    token.concepts |= word.shape() & !DISGUISED;
                }
                _ => {
                    let inner = words.list[at..end]
                        .iter()
                        .fold(0, |all, word| all | word.shape() & DISGUISED);
                    let spelled_out = if end - at >= 5 && last.span.len() == 1 && word.glued {
                        DISGUISED
                    } else {
                        0
                    };
                    let disguise = if known { inner | spelled_out } else { 0 };
                    let shape =
                        word.shape() & !DISGUISED | last.shape() & (CLOSES | COLON) | disguise;
                    tokens.push(Token {
                        span: word.span.start..last.span.end,
                        concepts: concepts | shape,
                    });
                }
            }
            open_unknown = !known
                && word.glued
                && tokens
                    .last()
                    .is_some_and(|token| token.span.len() < UNKNOWN_BYTES);
            at = end;
        }
        tokens
    }

    /// Follows `letters`, the rest of word `at`, from `node`. The trie's depth bounds the work.
    fn walk(
        &self,
        words: &Words,
        at: usize,
        letters: &[u8],
        mut node: usize,
        longest: &mut Longest,
    ) {
        for (index, &byte) in letters.iter().enumerate() {
            self.try_any_ending(words, at, node, longest);
            if byte == b'1' {
                for next in [b'i', b'l']
                    .into_iter()
                    .filter_map(|twin| self.0.step(node, twin))
                {
                    self.walk(words, at, &letters[index + 1..], next, longest);
                }
            }
            let Some(next) = self.0.step(node, byte) else {
                return;
            };
            node = next;
        }
        self.try_any_ending(words, at, node, longest);
        self.end_word(words, at, node, longest);
        if let Some(next) = words
            .list
            .get(at + 1)
            .filter(|_| words.list[at].glued && !letters.is_empty())
        {
            self.walk(words, at + 1, words.letters(next), node, longest);
        }
    }

    #[inline]
    fn try_any_ending(&self, words: &Words, at: usize, node: usize, longest: &mut Longest) {
        if let Some(node) = self.0.step(node, ANY_ENDING) {
            self.end_word(words, at, node, longest);
        }
    }

    fn end_word(&self, words: &Words, at: usize, node: usize, longest: &mut Longest) {
        // Of two entries that end on the same word, the later found is the more exact.
        if let Some(sense) = self.0.entry(node).filter(|_| at + 1 >= longest.0) {
            *longest = (at + 1, SENSES[sense]);
        }
        if let Some(next) = words
            .list
            .get(at + 1)
            .filter(|next| next.shape() & CLAUSE == 0)
            && let Some(node) = self.0.step(node, SPACE)
        {
            self.walk(words, at + 1, words.letters(next), node, longest);
        }
    }
}
