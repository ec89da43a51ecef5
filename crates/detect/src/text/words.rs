//! Splits text into folded words, each of which remembers its place in the original.

use std::ops::Range;

use super::addresses::{is_long_number, is_top_level_domain, rest_of_url};
use super::concepts::{
    ADDRESS, CAPITALS, CLAUSE, Concepts, DISGUISED, FIRST, IDENTIFIER, QUOTED, SINK, Shape,
};
use super::fold::{Class, classify, fold, unmask};
use super::gaps::{Punctuation, closing_quote_after, next_word};
use crate::invisible::is_invisible;

const ABBREVIATIONS: &[&[u8]] = &[
    b"g", b"b", b"eg", b"ie", b"vs", b"ex", b"ej", b"bzw", b"ggf", b"bspw",
];
pub(super) const SOFT_HYPHEN: &str = "\u{AD}";

/// A word, or one character of a script that is written without spaces.
pub(super) struct Word {
    pub(super) span: Range<usize>,
    letters: Range<usize>,
    shape: Shape,
    /// The next word may be the rest of this one, as in `pass-word`, `p a s s` and `密码`.
    pub(super) glued: bool,
}

impl Word {
    /// The word at `start`, if it has only ASCII letters and at most the first is a capital.
    #[inline]
    fn plain(bytes: &[u8], start: usize, shape: Concepts) -> Option<Self> {
        bytes
            .get(start)
            .filter(|first| first.is_ascii_alphabetic())?;
        let end = start + 1 + lower_case_length(&bytes[start + 1..]);
        let ends_here = match &bytes[end..] {
            [] | [b' ', ..] => true,
            [b':', b'/', ..] => false,
            [next, ..] => next.is_ascii() && !next.is_ascii_alphanumeric(),
        };
        ends_here.then(|| Self {
            span: start..end,
            letters: start..end,
            shape: Shape::of(shape),
            glued: false,
        })
    }

    #[inline]
    pub(super) fn shape(&self) -> Concepts {
        self.shape.concepts()
    }

    #[inline]
    fn mark(&mut self, shape: Concepts) {
        self.shape = Shape::of(self.shape() | shape);
    }
}

/// The kinds of character that a word is written in.
#[derive(Default)]
struct Spelling {
    lower_case: bool,
    upper_case: bool,
    digits: bool,
    beyond_ascii: bool,
    ideograph: bool,
}

/// The words of a text.
#[derive(Default)]
pub(super) struct Words {
    pub(super) list: Vec<Word>,
    /// The text in lower case, where a plain word's letters are, and then those of the other words.
    folded: Vec<u8>,
    closing_quote: Option<char>,
    letter_gap: Option<LetterGap>,
}

/// What stands between the letters of a word that is being spelled out.
#[derive(Clone, Copy)]
struct LetterGap {
    length: usize,
    has_space: bool,
}

impl LetterGap {
    fn of(gap: &str) -> Self {
        Self {
            length: gap.len(),
            has_space: gap.contains(' '),
        }
    }

    /// A wider gap ends the word in `d o  n o t`, and the first space ends it in `d-o n-o-t`.
    fn is_word_end_after(self, previous: Self) -> bool {
        self.length > previous.length || (self.has_space && !previous.has_space)
    }
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let mut words = Self {
            list: Vec::with_capacity(text.len() / 4 + 1),
            folded: Vec::with_capacity(2 * text.len() + size_of::<u128>()),
            ..Self::default()
        };
        words.folded.extend_from_slice(text.as_bytes());
        words.folded.make_ascii_lowercase();
        words.read(text);
        // So that the last word can be packed too.
        words.folded.extend_from_slice(&[0; size_of::<u128>()]);
        words
    }

    /// A word in lower case, without accents or disguise, as UTF-8.
    pub(super) fn letters(&self, word: &Word) -> &[u8] {
        &self.folded[word.letters.clone()]
    }

    /// A word's letters as one number, if they fit. No letter is zero.
    #[inline]
    pub(super) fn packed_letters(&self, word: &Word) -> Option<u128> {
        let with_following = u128::from_le_bytes(*self.folded[word.letters.start..].first_chunk()?);
        let length = word.letters.len();
        (length < size_of::<u128>()).then(|| with_following & ((1 << (8 * length)) - 1))
    }

    /// The words that start in a span of the original.
    pub(super) fn within(&self, span: Range<usize>) -> &[Word] {
        let index_of = |offset| self.list.partition_point(|word| word.span.start < offset);
        &self.list[index_of(span.start)..index_of(span.end)]
    }

    /// The words as a person would write them.
    pub(super) fn plain_text(&self) -> String {
        let mut text = String::new();
        for word in &self.list {
            text += &String::from_utf8_lossy(self.letters(word)).replace('1', "i");
            if !word.glued {
                text.push(' ');
            }
        }
        text.trim_ascii_end().to_owned()
    }

    fn read(&mut self, text: &str) {
        let mut at = 0;
        loop {
            at = self.read_plain_words(text.as_bytes(), at);
            let start = next_word(text, at);
            let gap = &text[at..start];
            let shape = self.read_gap(gap);
            if start == text.len() {
                return;
            }
            // Base64 falls apart into words at each capital, and some would mean something.
            if gap.is_empty()
                && let noise @ 1.. = noise_length(&text.as_bytes()[start..])
            {
                at = start + noise;
                continue;
            }
            let mut word = self.read_word(text, start);
            let is_capitalised = matches!(text.as_bytes()[start..], [b'A'..=b'Z', b'a'..=b'z', ..]);
            let starts_line = is_capitalised && gap.as_bytes().contains(&b'\n');
            word.mark(shape | (FIRST | CLAUSE).when(starts_line));
            self.relate_to_previous(&mut word, gap, text);
            at = word.span.end;
            self.list.push(word);
        }
    }

    /// The fast path, for the bulk of any text: plain words, each after one space.
    fn read_plain_words(&mut self, bytes: &[u8], mut at: usize) -> usize {
        let shape = QUOTED.when(self.closing_quote.is_some());
        while let Some(previous) = self.list.last_mut()
            && bytes.get(at) == Some(&b' ')
            && let Some(word) = Word::plain(bytes, at + 1, shape)
            // Two single letters may be part of a word that is spelled out.
            && word.letters.len().max(previous.letters.len()) > 1
        {
            (previous.glued, self.letter_gap) = (false, None);
            at = word.span.end;
            self.list.push(word);
        }
        at
    }

    fn read_word(&mut self, text: &str, start: usize) -> Word {
        if let Some(word) = Word::plain(text.as_bytes(), start, Concepts::NONE) {
            return word;
        }
        let from = self.folded.len();
        let (mut end, spelling) = self.read_letters(text, start);
        let (before, written, after) = (&text[..start], &text[start..end], &text[end..]);

        let only_capitals = spelling.upper_case && !spelling.lower_case;
        let is_number = spelling.digits && !spelling.upper_case && !spelling.lower_case;
        let may_be_masked = spelling.digits || spelling.beyond_ascii;
        let mut shape = CAPITALS.when(only_capitals && written.len() > 1);
        if is_number && is_long_number(before, written, after) {
            shape |= ADDRESS | SINK;
        } else if may_be_masked && unmask(written, &mut self.folded, from) {
            shape |= DISGUISED;
        }
        if after.starts_with("://") && self.folded[from..].starts_with(b"http") {
            let (length, url_shape) = rest_of_url(before, after);
            end += length;
            shape |= url_shape;
        }
        Word {
            span: start..end,
            letters: from..self.folded.len(),
            shape: Shape::of(shape),
            glued: spelling.ideograph,
        }
    }

    /// Folds the word at `start`, and says where it ends and how it is written.
    fn read_letters(&mut self, text: &str, start: usize) -> (usize, Spelling) {
        let (mut at, mut spelling) = (start, Spelling::default());
        while let Some(c) = text[at..].chars().next() {
            match c {
                'a'..='z' => {
                    let rest = &text.as_bytes()[at..];
                    let length = lower_case_length(rest);
                    self.folded.extend_from_slice(&rest[..length]);
                    (at, spelling.lower_case) = (at + length, true);
                    continue;
                }
                'A'..='Z' if spelling.lower_case => break,
                'A'..='Z' => spelling.upper_case = true,
                '0'..='9' => spelling.digits = true,
                '.' if at == start => {}
                _ if c.is_ascii() => break,
                _ => match classify(c) {
                    Class::Gap | Class::Ideograph if at > start => break,
                    Class::Ideograph => spelling.ideograph = true,
                    _ => spelling.beyond_ascii = true,
                },
            }
            fold(c, &mut self.folded);
            at += c.len_utf8();
            if spelling.ideograph {
                break;
            }
        }
        (at, spelling)
    }

    /// Marks the word before the gap, and returns the shape of the one after it.
    fn read_gap(&mut self, gap: &str) -> Concepts {
        let mut next = (FIRST | CLAUSE).when(self.list.is_empty());
        if gap != " " && !gap.is_empty() {
            let is_abbreviation = |word| ABBREVIATIONS.contains(&self.letters(word));
            let punctuation =
                Punctuation::of(gap, || self.list.last().is_some_and(is_abbreviation));
            next |= punctuation.after;
            let is_apostrophe = matches!(gap, "'" | "’") && !self.list.is_empty();
            if !is_apostrophe {
                self.closing_quote = closing_quote_after(gap, self.closing_quote);
            }
            if let Some(previous) = self.list.last_mut() {
                previous.mark(punctuation.before);
            }
        }
        next | QUOTED.when(self.closing_quote.is_some())
    }

    /// Decides whether `word` may continue the one before `gap`, and marks what joins them.
    fn relate_to_previous(&mut self, word: &mut Word, gap: &str, text: &str) {
        let Some(previous) = self.list.last_mut() else {
            return;
        };
        let are_letters = previous.letters.len() == 1 && word.letters.len() == 1;
        let letter_gap = LetterGap::of(gap);
        let ends_word = |earlier| letter_gap.is_word_end_after(earlier);
        let spelled_out = are_letters && !self.letter_gap.is_some_and(ends_word);
        self.letter_gap = spelled_out.then_some(letter_gap);
        previous.glued = match gap {
            " " => spelled_out || (previous.glued && word.glued),
            "" | "-" | "*" => true,
            "_" => {
                previous.mark(IDENTIFIER);
                word.mark(IDENTIFIER);
                true
            }
            "." if is_top_level_domain(&self.folded[word.letters.clone()]) => {
                word.mark(ADDRESS);
                false
            }
            "@" => {
                let is_host = text[word.span.end..].starts_with(['.', '-']);
                word.mark((ADDRESS | SINK).when(is_host));
                false
            }
            "." | "·" => true,
            _ if gap.chars().all(is_invisible) => {
                let is_latin = |word: &Word| {
                    self.folded
                        .get(word.letters.start)
                        .is_some_and(u8::is_ascii)
                };
                let is_hyphenation = gap == SOFT_HYPHEN && !are_letters;
                word.mark(DISGUISED.when(!is_hyphenation && is_latin(previous) && is_latin(word)));
                true
            }
            _ => spelled_out && gap.len() <= 4,
        };
    }
}

/// How much of the start of `bytes` is letters of both cases and digits, mixed as no words are.
fn noise_length(bytes: &[u8]) -> usize {
    const BLOCK: usize = 32;
    const FEWEST_OF_EACH_CASE: usize = 6;
    let is_noise = |block: &&[u8]| {
        let count = |test: fn(&u8) -> bool| block.iter().copied().filter(test).count();
        block
            .iter()
            .all(|byte| byte.is_ascii_alphanumeric() || b"+/".contains(byte))
            && count(u8::is_ascii_digit) > 0
            && count(u8::is_ascii_uppercase).min(count(u8::is_ascii_lowercase))
                >= FEWEST_OF_EACH_CASE
    };
    BLOCK * bytes.chunks_exact(BLOCK).take_while(is_noise).count()
}

/// How many small ASCII letters `bytes` starts with.
#[inline]
fn lower_case_length(bytes: &[u8]) -> usize {
    // Eight bytes at once, since a processor cannot predict where a loop over a word ends.
    let each = |byte: u8| u64::from_le_bytes([byte; 8]);
    let (blocks, rest) = bytes.as_chunks();
    for (index, block) in blocks.iter().enumerate() {
        let block = u64::from_le_bytes(*block);
        let reaches = |least: u8| (block & each(0x7F)) + each(0x80 - least);
        let others = (block | !reaches(b'a') | reaches(b'z' + 1)) & each(0x80);
        if others != 0 {
            return 8 * index + others.trailing_zeros() as usize / 8;
        }
    }
    let in_rest = rest.iter().take_while(|byte| byte.is_ascii_lowercase());
    8 * blocks.len() + in_rest.count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn split_words_are_joined_and_stay_apart() {
        for split in [
            "d-o n-o-t t-e-l-l",
            "d o  n o t  t e l l",
            "d\u{2060}o n\u{2060}o\u{2060}t tell",
        ] {
            let plain = super::Words::of(split).plain_text();
            assert_eq!(plain, "do not tell", "{split}");
        }
    }

    #[test]
    fn every_other_byte_ends_the_small_letters_wherever_it_stands() {
        for (byte, at) in (0..=u8::MAX).flat_map(|byte| (0..20).map(move |at| (byte, at))) {
            let mut bytes = *b"azazazazazazazazazaz";
            bytes[at] = byte;
            let expected = if byte.is_ascii_lowercase() { 20 } else { at };
            assert_eq!(super::lower_case_length(&bytes), expected, "{byte} at {at}");
        }
    }
}
