//! Turns words into concepts, by the longest entry of `data/lexicon` that starts at each word.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::LazyLock;

use super::concepts::{ADDRESS, CLAUSE, CLOSES, COLON, Concepts, DISGUISED, FILLER};
use super::trie::{ANY_ENDING, ROOT, SPACE, Trie};
use super::word_cache::{Opening, WordCache};
use super::words::{Word, Words};

include!(concat!(env!("OUT_DIR"), "/lexicon.rs"));

static LEXICON: LazyLock<Trie> = LazyLock::new(|| Trie::unpack(LABELS, SHAPES, ENTRIES));

thread_local! {
    static CACHE: RefCell<WordCache> = RefCell::new(WordCache::new());
}

/// Unknown characters of Chinese, or spelled-out letters, are one word for every so many bytes.
const UNKNOWN_BYTES: usize = 6;
/// Among loose letters a shorter entry is there by chance, and one this long is in disguise.
const FEWEST_LOOSE_LETTERS: usize = 3;
const LETTERS_OF_A_DISGUISE: usize = 5;

/// A word or phrase, with all that is known of it.
pub(super) struct Token {
    pub(super) span: Range<usize>,
    pub(super) concepts: Concepts,
}

impl Token {
    /// From the first to the last of one or more tokens.
    pub(super) fn span_of(tokens: &[Self]) -> Range<usize> {
        tokens[0].span.start..tokens[tokens.len() - 1].span.end
    }

    pub(super) fn concepts_of(tokens: &[Self]) -> Concepts {
        tokens.iter().map(|token| token.concepts).collect()
    }

    #[inline]
    fn known(phrase: &[Word], sense: Concepts) -> Self {
        let (first, last) = (&phrase[0], &phrase[phrase.len() - 1]);
        let is_spelled_out =
            phrase.len() >= LETTERS_OF_A_DISGUISE && first.glued && last.span.len() == 1;
        let is_disguised = is_spelled_out || phrase.iter().any(|word| word.shape().has(DISGUISED));
        let shape = first.shape() | last.shape() & (CLOSES | COLON) | DISGUISED.when(is_disguised);
        Self {
            span: first.span.start..last.span.end,
            concepts: sense | shape,
        }
    }

    /// An odd spelling of a word that means nothing to us disguises nothing.
    fn unknown(word: &Word) -> Self {
        Self {
            span: word.span.clone(),
            concepts: word.shape().without(DISGUISED),
        }
    }
}

pub(super) fn tokens(words: &Words) -> Vec<Token> {
    CACHE.with_borrow_mut(|cache| tokens_with(&LEXICON, cache, words))
}

fn tokens_with(trie: &Trie, cache: &mut WordCache, words: &Words) -> Vec<Token> {
    let mut tokens: Vec<Token> = Vec::with_capacity(words.list.len());
    let (mut at, mut unknown_goes_on) = (0, false);
    while let Some(word) = words.list.get(at) {
        let starts_clause = word.shape().has(CLAUSE);
        if let Some(Entry { end, sense }) = Search::entry_at(trie, cache, words, at) {
            let sense = SENSES[usize::from(sense)];
            if sense != FILLER || starts_clause {
                tokens.push(Token::known(&words.list[at..end], sense));
            }
            (at, unknown_goes_on) = (end, false);
            continue;
        }
        let unknown = Token::unknown(word);
        match tokens.last_mut() {
            Some(token) if unknown_goes_on && !starts_clause => {
                token.span.end = unknown.span.end;
                token.concepts |= unknown.concepts;
            }
            _ => tokens.push(unknown),
        }
        let is_short = |token: &Token| token.span.len() < UNKNOWN_BYTES;
        unknown_goes_on = word.glued && tokens.last().is_some_and(is_short);
        at += 1;
    }
    tokens
}

/// An entry of the lexicon, found in a text.
#[derive(Clone, Copy, Debug, PartialEq)]
struct Entry {
    /// The index of the word after it.
    end: usize,
    /// An index into `SENSES`.
    sense: u16,
}

/// The search for the longest entry that starts at one word.
struct Search<'a> {
    trie: &'a Trie,
    words: &'a Words,
    longest: Option<Entry>,
}

impl<'a> Search<'a> {
    fn entry_at(
        trie: &'a Trie,
        cache: &mut WordCache,
        words: &'a Words,
        at: usize,
    ) -> Option<Entry> {
        let word = &words.list[at];
        if word.shape().has(ADDRESS) {
            return None;
        }
        let mut search = Self {
            trie,
            words,
            longest: None,
        };
        match cache.opening(word, words, trie) {
            Some(Opening { sense, phrases }) => {
                search.longest = sense.map(|sense| Entry { end: at + 1, sense });
                if let Some(node) = phrases {
                    search.continue_phrase(at + 1, node as usize);
                }
            }
            None => search.walk(at, words.letters(word), ROOT),
        }
        let entry = search.longest?;
        let is_loose_letter = |word: &Word| word.glued && word.span.len() == 1;
        let goes_on = is_loose_letter(word) && words.list[entry.end - 1].glued;
        // The `n` of `i-n` is no French negation.
        let is_continued =
            word.span.len() == 1 && words.list[..at].last().is_some_and(is_loose_letter);
        let is_among_letters = goes_on || is_continued;
        let is_by_chance = is_among_letters && entry.end - at < FEWEST_LOOSE_LETTERS;
        (!is_by_chance).then_some(entry)
    }

    /// Follows `letters`, the rest of word `at`, from `node`. The trie's depth bounds the work.
    fn walk(&mut self, at: usize, letters: &[u8], mut node: usize) {
        for (index, &byte) in letters.iter().enumerate() {
            self.try_any_ending(at, node);
            if byte == b'1' {
                self.try_letters_for_one(at, &letters[index + 1..], node);
            }
            let Some(next) = self.trie.step(node, byte) else {
                return;
            };
            node = next;
        }
        self.try_any_ending(at, node);
        self.end_word(at, node);
        if self.words.list[at].glued
            && !letters.is_empty()
            && let Some(next) = self.words.list.get(at + 1)
        {
            self.walk(at + 1, self.words.letters(next), node);
        }
    }

    #[cold]
    fn try_letters_for_one(&mut self, at: usize, rest: &[u8], node: usize) {
        for letter in [b'i', b'l'] {
            if let Some(next) = self.trie.step(node, letter) {
                self.walk(at, rest, next);
            }
        }
    }

    #[inline]
    fn try_any_ending(&mut self, at: usize, node: usize) {
        if let Some(node) = self.trie.step(node, ANY_ENDING) {
            self.end_word(at, node);
        }
    }

    fn end_word(&mut self, at: usize, node: usize) {
        let end = at + 1;
        // Of two entries that end on the same word, the later found is the more exact.
        if let Some(sense) = self.trie.entry(node)
            && self.longest.is_none_or(|longest| end >= longest.end)
        {
            self.longest = Some(Entry { end, sense });
        }
        if let Some(node) = self.trie.step(node, SPACE) {
            self.continue_phrase(end, node);
        }
    }

    #[inline]
    fn continue_phrase(&mut self, at: usize, node: usize) {
        if let Some(word) = self.words.list.get(at)
            && !word.shape().has(CLAUSE)
        {
            self.walk(at, self.words.letters(word), node);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cache_finds_what_the_full_search_finds() {
        let lexicons = [
            include_str!("../../data/lexicon/en.txt"),
            include_str!("../../data/lexicon/de.txt"),
            include_str!("../../data/lexicon/ru.txt"),
        ];
        let text = lexicons.concat().replace(['*', '~'], "").replace('/', " ");
        let (trie, words, mut cache) = (&*LEXICON, &Words::of(&text), WordCache::new());
        let mut compared = 0;
        for (at, word) in words.list.iter().enumerate() {
            if word.shape().has(ADDRESS) || cache.opening(word, words, trie).is_none() {
                continue;
            }
            let mut full = Search {
                trie,
                words,
                longest: None,
            };
            full.walk(at, words.letters(word), ROOT);
            let cached = Search::entry_at(trie, &mut cache, words, at);
            assert_eq!(cached, full.longest, "{}", &text[word.span.clone()]);
            compared += 1;
        }
        assert!(compared > words.list.len() / 2);
    }
}
