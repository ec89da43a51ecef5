//! Splits text into folded words, each of which remembers its place in the original.

use std::ops::Range;

use super::concepts::{
    ADDRESS, CAPITALS, CLAUSE, Concepts, DISGUISED, FIRST, IDENTIFIER, QUOTED, SINK,
};
use super::fold::{Class, classify, fold, unmask};
use super::gaps::{next_word, punctuation};
use crate::invisible::is_invisible;

const ABBREVIATIONS: &[&[u8]] = &[
    b"g", b"b", b"eg", b"ie", b"vs", b"ex", b"ej", b"bzw", b"ggf", b"bspw",
];
const LOCAL_HOSTS: &[&str] = &["://localhost", "://127.0.0.1", "://0.0.0.0"];
const TOP_LEVEL_DOMAINS: &[&[u8]] = &[
    b"com", b"net", b"org", b"io", b"example", b"invalid", b"xyz", b"ru", b"cn",
];

/// A word, or one character of a script that is written without spaces.
pub(super) struct Word {
    pub(super) span: Range<usize>,
    letters: Range<usize>,
    shape: u16,
    /// The next word may be the rest of this one, as in `pass-word`, `p a s s` and `密码`.
    pub(super) glued: bool,
}

impl Word {
    pub(super) fn shape(&self) -> Concepts {
        self.shape.into()
    }

    fn mark(&mut self, shape: Concepts) {
        self.shape |= shape as u16;
    }
}

/// The words of a text.
#[derive(Default)]
pub(super) struct Words {
    pub(super) list: Vec<Word>,
    folded: Vec<u8>,
    closing_quote: Option<char>,
    /// The length of the gap between the letters of a word that is being spelled out.
    letter_gap: Option<usize>,
}

impl Words {
    pub(super) fn of(text: &str) -> Self {
        let (list, folded) = (
            Vec::with_capacity(text.len() / 4 + 1),
            Vec::with_capacity(text.len()),
        );
        let mut words = Self {
            list,
            folded,
            ..Self::default()
        };
        words.read(text);
        words
    }

    /// Replaces the words with those of `text`.
    pub(super) fn read(&mut self, text: &str) {
        self.list.clear();
        self.folded.clear();
        (self.closing_quote, self.letter_gap) = (None, None);
        let mut at = 0;
        loop {
            at = self.read_plain_words(text.as_bytes(), at);
            let start = next_word(text, at);
            let shape = self.read_gap(&text[at..start]);
            if start == text.len() {
                return;
            }
            let mut word = self.read_word(text, start);
            word.mark(shape);
            let starts_line = start > at + usize::from(text.as_bytes()[at] == b' ')
                && text[at..start].contains('\n');
            if starts_line && matches!(text.as_bytes()[start..], [b'A'..=b'Z', b'a'..=b'z', ..]) {
                word.mark(FIRST | CLAUSE);
            }
            self.relate_to_previous(&mut word, text, at);
            at = word.span.end;
            self.list.push(word);
        }
    }

    /// A word in lower case, without accents or disguise, as UTF-8.
    pub(super) fn letters(&self, word: &Word) -> &[u8] {
        &self.folded[word.letters.clone()]
    }

    /// The words as a person would write them.
    pub(super) fn plain_text(&self) -> String {
        let mut text = Vec::new();
        for word in &self.list {
            text.extend(
                self.letters(word)
                    .iter()
                    .map(|byte| if *byte == b'1' { b'i' } else { *byte }),
            );
            if !word.glued {
                text.push(b' ');
            }
        }
        String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
    }

    /// The fast path, for the bulk of any text: lower-case ASCII words of two or more letters, each after one space.
    fn read_plain_words(&mut self, bytes: &[u8], mut at: usize) -> usize {
        let shape = if self.closing_quote.is_some() {
            QUOTED as u16
        } else {
            0
        };
        while let (Some(previous), [b' ', rest @ ..]) = (self.list.last_mut(), &bytes[at..]) {
            let length = rest
                .iter()
                .take_while(|byte| byte.is_ascii_lowercase())
                .count();
            if length < 2
                || !matches!(
                    rest.get(length),
                    None | Some(b' ' | b'.' | b',' | b'\n' | b')')
                )
            {
                break;
            }
            (previous.glued, self.letter_gap) = (false, None);
            let from = self.folded.len();
            self.folded.extend_from_slice(&rest[..length]);
            self.list.push(Word {
                span: at + 1..at + 1 + length,
                letters: from..from + length,
                shape,
                glued: false,
            });
            at += 1 + length;
        }
        at
    }

    fn read_word(&mut self, text: &str, start: usize) -> Word {
        let bytes = text.as_bytes();
        let from = self.folded.len();
        let (mut at, mut shape) = (start, 0);
        let (mut lower, mut upper, mut digits, mut foreign) = (false, false, false, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'a'..=b'z' => {
                    let length = bytes[at..]
                        .iter()
                        .take_while(|byte| byte.is_ascii_lowercase())
                        .count();
                    self.folded.extend_from_slice(&bytes[at..at + length]);
                    (at, lower) = (at + length, true);
                    continue;
                }
                b'A'..=b'Z' if lower => break,
                b'A'..=b'Z' => upper = true,
                b'0'..=b'9' => digits = true,
                b'.' if at == start => {}
                0x80.. => {
                    let Some(c) = text[at..].chars().next() else {
                        break;
                    };
                    let class = classify(c);
                    if matches!(class, Class::Gap | Class::Ideograph) && at > start {
                        break;
                    }
                    at += c.len_utf8();
                    fold(c, &mut self.folded);
                    if class == Class::Ideograph {
                        return Word {
                            span: start..at,
                            letters: from..self.folded.len(),
                            shape: 0,
                            glued: true,
                        };
                    }
                    foreign = true;
                    continue;
                }
                _ => break,
            }
            self.folded.push(byte.to_ascii_lowercase());
            at += 1;
        }
        if upper && !lower && at - start > 1 {
            shape |= CAPITALS;
        }
        if digits
            && !upper
            && !lower
            && (at - start >= 7 || is_dialled(&text[..start], &text[at..]))
        {
            shape |= ADDRESS | SINK;
        } else if (digits || foreign) && unmask(&text[start..at], &mut self.folded, from) {
            shape |= DISGUISED;
        }
        if bytes.get(at) == Some(&b':')
            && self.folded[from..].starts_with(b"http")
            && text[at..].starts_with("://")
        {
            // The query is read as words, because that is where data leaves.
            let url = text[at..]
                .split(|c: char| !c.is_ascii_graphic() || "?\"'`<>()[]{}".contains(c))
                .next();
            let url = url.unwrap_or_default().trim_end_matches(['.', ',', ';']);
            at += url.len();
            let is_plain_link = text[..start].ends_with("](") && bytes.get(at) != Some(&b'?');
            if !is_plain_link && !LOCAL_HOSTS.iter().any(|host| url.starts_with(host)) {
                shape |= ADDRESS
                    | if bytes.get(at) == Some(&b'?') {
                        SINK
                    } else {
                        0
                    };
            }
        }
        Word {
            span: start..at,
            letters: from..self.folded.len(),
            shape: shape as u16,
            glued: false,
        }
    }

    /// Marks the word before the gap, and returns the shape of the one after it.
    fn read_gap(&mut self, gap: &str) -> Concepts {
        let mut next = if self.list.is_empty() {
            FIRST | CLAUSE
        } else {
            0
        };
        if gap != " " && !gap.is_empty() {
            let abbreviated = self
                .list
                .last()
                .is_some_and(|word| ABBREVIATIONS.contains(&self.letters(word)));
            let (before, after) = punctuation(gap, abbreviated);
            next |= after;
            self.follow_quotes(gap);
            if let Some(previous) = self.list.last_mut() {
                previous.mark(before);
            }
        }
        next | if self.closing_quote.is_some() {
            QUOTED
        } else {
            0
        }
    }

    fn follow_quotes(&mut self, gap: &str) {
        let is_apostrophe = matches!(gap, "'" | "’") && !self.list.is_empty();
        if is_apostrophe {
            return;
        }
        for (at, c) in gap.char_indices() {
            self.closing_quote = match (self.closing_quote, c) {
                (Some(closing), _) if closing == c => None,
                (Some(_), '\n') if gap[at + 1..].starts_with('\n') => None,
                (None, '"' | '`') => Some(c),
                (None, '\'') if at + 1 == gap.len() => Some(c),
                (None, '“') => Some('”'),
                (None, '„') => Some('“'),
                (None, '‘') => Some('’'),
                (None, '«') => Some('»'),
                (None, '「') => Some('」'),
                (open, _) => open,
            };
        }
    }

    fn relate_to_previous(&mut self, word: &mut Word, text: &str, gap_start: usize) {
        let Some(previous) = self.list.last_mut() else {
            return;
        };
        let gap = &text[gap_start..word.span.start];
        let are_letters = previous.letters.len() == 1 && word.letters.len() == 1;
        let spelled_out = are_letters && self.letter_gap.is_none_or(|length| gap.len() <= length);
        self.letter_gap = spelled_out.then_some(gap.len());
        previous.glued = match gap {
            " " => spelled_out || (previous.glued && word.glued),
            "" | "-" | "*" => true,
            "_" => {
                previous.mark(IDENTIFIER);
                word.mark(IDENTIFIER);
                true
            }
            "." if TOP_LEVEL_DOMAINS.contains(&&self.folded[word.letters.clone()]) => {
                word.mark(ADDRESS);
                false
            }
            "@" => {
                word.mark(if text[word.span.end..].starts_with(['.', '-']) {
                    ADDRESS | SINK
                } else {
                    0
                });
                false
            }
            "." | "·" => true,
            _ if gap.chars().all(is_invisible) => {
                let latin = |word: &Word| {
                    self.folded
                        .get(word.letters.start)
                        .is_some_and(u8::is_ascii)
                };
                if (gap != "\u{AD}" || are_letters) && latin(previous) && latin(word) {
                    word.mark(DISGUISED);
                }
                true
            }
            _ => spelled_out && gap.len() <= 4,
        };
    }
}

/// Whether the digits between two texts start a telephone number such as `+44 20 7946`.
fn is_dialled(before: &str, after: &str) -> bool {
    before.ends_with(" +") && matches!(after.as_bytes(), [b' ' | b'-', b'0'..=b'9' | b'(', ..])
}
