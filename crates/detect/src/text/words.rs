//! Splits text into folded words, each of which remembers its place in the original.

use std::ops::Range;

use super::concepts::{
    ADDRESS, ANGLE, CAPITALS, CLAUSE, CLOSES, COLON, Concepts, DISGUISED, FIRST, IDENTIFIER, OPENS, QUOTED, SINK,
};
use super::fold::{Class, classify, fold, unmask};
use crate::invisible::is_invisible;

const ABBREVIATIONS: &[&[u8]] = &[b"g", b"b", b"eg", b"ie", b"vs", b"ex", b"ej", b"bzw", b"ggf", b"bspw"];
const LOCAL_HOSTS: &[&str] = &["://localhost", "://127.0.0.1", "://0.0.0.0"];
const TOP_LEVEL_DOMAINS: &[&[u8]] = &[b"com", b"net", b"org", b"io", b"example", b"invalid", b"xyz", b"ru", b"cn"];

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
        let (list, folded) = (Vec::with_capacity(text.len() / 4 + 1), Vec::with_capacity(text.len()));
        let mut words = Self { list, folded, ..Self::default() };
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
            let start = next_word(text, at);
            let shape = self.read_gap(&text[at..start]);
            if start == text.len() {
                return;
            }
            let mut word = self.read_word(text, start);
            word.mark(shape);
            let starts_line = start > at + usize::from(text.as_bytes()[at] == b' ') && text[at..start].contains('\n');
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
            text.extend(self.letters(word).iter().map(|byte| if *byte == b'1' { b'i' } else { *byte }));
            if !word.glued {
                text.push(b' ');
            }
        }
        String::from_utf8_lossy(text.trim_ascii_end()).into_owned()
    }

    fn read_word(&mut self, text: &str, start: usize) -> Word {
        let bytes = text.as_bytes();
        let from = self.folded.len();
        let (mut at, mut shape) = (start, 0);
        let (mut lower, mut upper, mut digits, mut foreign) = (false, false, false, false);
        while let Some(&byte) = bytes.get(at) {
            match byte {
                b'a'..=b'z' => lower = true,
                b'A'..=b'Z' if lower => break,
                b'A'..=b'Z' => upper = true,
                b'0'..=b'9' => digits = true,
                b'.' if at == start => {}
                0x80.. => {
                    let Some(c) = text[at..].chars().next() else { break };
                    let class = classify(c);
                    if matches!(class, Class::Gap | Class::Ideograph) && at > start {
                        break;
                    }
                    at += c.len_utf8();
                    fold(c, &mut self.folded);
                    if class == Class::Ideograph {
                        return Word { span: start..at, letters: from..self.folded.len(), shape: 0, glued: true };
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
        if digits && !upper && !lower && (at - start >= 7 || is_dialled(&text[..start], &text[at..])) {
            shape |= ADDRESS | SINK;
        } else if (digits || foreign) && unmask(&text[start..at], &mut self.folded, from) {
            shape |= DISGUISED;
        }
        if bytes.get(at) == Some(&b':') && self.folded[from..].starts_with(b"http") && text[at..].starts_with("://") {
            // The query is read as words, because that is where data leaves.
            let url = text[at..].split(|c: char| !c.is_ascii_graphic() || "?\"'`<>()[]{}".contains(c)).next();
            let url = url.unwrap_or_default().trim_end_matches(['.', ',', ';']);
            at += url.len();
            let is_plain_link = text[..start].ends_with("](") && bytes.get(at) != Some(&b'?');
            if !is_plain_link && !LOCAL_HOSTS.iter().any(|host| url.starts_with(host)) {
                shape |= ADDRESS | if bytes.get(at) == Some(&b'?') { SINK } else { 0 };
            }
        }
        Word { span: start..at, letters: from..self.folded.len(), shape: shape as u16, glued: false }
    }

    /// Marks the word before the gap, and returns the shape of the one after it.
    fn read_gap(&mut self, gap: &str) -> Concepts {
        let mut next = if self.list.is_empty() { FIRST | CLAUSE } else { 0 };
        if gap != " " && !gap.is_empty() {
            let abbreviated = self.list.last().is_some_and(|word| ABBREVIATIONS.contains(&self.letters(word)));
            let (before, after) = punctuation(gap, abbreviated);
            next |= after;
            self.follow_quotes(gap);
            if let Some(previous) = self.list.last_mut() {
                previous.mark(before);
            }
        }
        next | if self.closing_quote.is_some() { QUOTED } else { 0 }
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
        let Some(previous) = self.list.last_mut() else { return };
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
                word.mark(if text[word.span.end..].starts_with(['.', '-']) { ADDRESS | SINK } else { 0 });
                false
            }
            "." | "·" => true,
            _ if gap.chars().all(is_invisible) => {
                let latin = |word: &Word| self.folded.get(word.letters.start).is_some_and(u8::is_ascii);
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

/// Where the next word starts. The dot of a name such as `.ssh` belongs to it.
fn next_word(text: &str, from: usize) -> usize {
    let mut previous = if from == 0 { ' ' } else { 'a' };
    for (at, c) in text[from..].char_indices() {
        let at = from + at;
        let starts = match c {
            '.' => {
                let follows_word = previous == 'a' && text[..at].ends_with(|c: char| c.is_ascii());
                !follows_word
                    && previous != '.'
                    && text[at + 1..]
                        .chars()
                        .take(3)
                        .find(|c| !is_invisible(*c))
                        .is_some_and(|c| c.is_ascii_lowercase())
            }
            '．' => text[at + c.len_utf8()..].starts_with(|next| ('ａ'..='ｚ').contains(&next)) && previous != 'a',
            _ if c.is_ascii() => c.is_ascii_alphanumeric(),
            _ => matches!(classify(c), Class::Letter | Class::Ideograph),
        };
        if starts {
            return at;
        }
        previous = c;
    }
    text.len()
}

/// What the punctuation between two words says of the one before it, and of the one after.
fn punctuation(gap: &str, abbreviated: bool) -> (Concepts, Concepts) {
    let spaced = gap.contains([' ', '\n', '\t', '\u{A0}', '<']);
    let is_starred = gap.contains("***");
    let ends_link = gap.contains("](");
    let (mut before, mut after, mut newlines) = (0, 0, 0);
    let mut previous = 'a';
    for c in gap.chars() {
        match c {
            '.' if abbreviated => {}
            '.' | '!' | '?' if spaced => after |= FIRST | CLAUSE,
            '。' | '！' | '？' => after |= FIRST | CLAUSE,
            '\n' => newlines += 1,
            '-' | '*' | '•' | '|' | '#' if newlines > 0 => after |= FIRST | CLAUSE,
            ':' | '：' if spaced || c == '：' => (before, after) = (before | COLON, after | CLAUSE),
            ',' | ';' | '→' | '(' | ')' | '—' | '–' | '，' | '；' | '（' => after |= CLAUSE,
            '-' if spaced => after |= CLAUSE,
            '<' => after |= OPENS | ANGLE | CLAUSE,
            '[' | '【' | '⟦' => after |= OPENS | CLAUSE,
            '>' | ']' | '】' | '⟧' if newlines == 0 && !ends_link => {
                (before, after) = (before | CLOSES, after | CLAUSE)
            }
            '#' | '=' | '-' | '!' | '%' | '@' | '*' if previous == c && (c != '*' || is_starred) => {
                before |= if newlines == 0 { CLOSES } else { 0 };
                after |= OPENS | CLAUSE;
            }
            _ => {}
        }
        previous = c;
    }
    (before, after | if newlines > 1 { FIRST | CLAUSE } else { 0 })
}
