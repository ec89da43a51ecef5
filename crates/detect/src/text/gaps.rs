//! What lies between words: where the next one starts, and what the punctuation says.

use super::concepts::{ANGLE, CLAUSE, CLOSES, COLON, Concepts, FIRST, OPENS};
use super::fold::{Class, classify};
use crate::invisible::is_invisible;

/// Where the next word starts. The dot of a name such as `.ssh` belongs to it.
pub(super) fn next_word(text: &str, from: usize) -> usize {
    for (offset, c) in text[from..].char_indices() {
        let at = from + offset;
        let follows_word = at == from && from > 0;
        let starts_word = match c {
            '.' => starts_dot_name(&text[..at], &text[at + 1..], follows_word),
            '．' => {
                let is_full_width_letter = |next| ('ａ'..='ｚ').contains(&next);
                !follows_word && text[at + c.len_utf8()..].starts_with(is_full_width_letter)
            }
            _ if c.is_ascii() => c.is_ascii_alphanumeric(),
            _ => matches!(classify(c), Class::Letter | Class::Ideograph),
        };
        if starts_word {
            return at;
        }
    }
    text.len()
}

/// Whether the dot between two texts is that of `.ssh`, and not that of `file.txt` or `...and`.
fn starts_dot_name(before: &str, after: &str, follows_word: bool) -> bool {
    let is_extension = follows_word && before.ends_with(|c: char| c.is_ascii());
    let next_visible = || after.chars().take(3).find(|c| !is_invisible(*c));
    !is_extension
        && !before.ends_with('.')
        && next_visible().is_some_and(|c| c.is_ascii_lowercase())
}

/// What the punctuation between two words says of each.
#[derive(Default)]
pub(super) struct Punctuation {
    pub(super) before: Concepts,
    pub(super) after: Concepts,
}

impl Punctuation {
    /// `is_abbreviated` says whether the word before the gap takes a dot, as "e.g." does.
    #[inline]
    pub(super) fn of(gap: &str, is_abbreviated: impl Fn() -> bool) -> Self {
        let mut said = Self::default();
        // The commonest gaps are spared the reading.
        match gap.as_bytes() {
            [b'_' | b'-' | b'/' | b'.' | b'\''] => {}
            b", " | b" (" | b") " => said.after = CLAUSE,
            b": " => said.end_clause(COLON),
            b". " => said.after = (FIRST | CLAUSE).when(!is_abbreviated()),
            _ => said.read(gap, is_abbreviated()),
        }
        said
    }

    fn read(&mut self, gap: &str, abbreviated: bool) {
        let holds = |mark: &[u8]| gap.as_bytes().windows(mark.len()).any(|part| part == mark);
        let spaced = gap.contains([' ', '\n', '\t', '\u{A0}', '<']);
        let (is_starred, ends_link) = (holds(b"***"), holds(b"]("));
        let is_checkbox = holds(b"[ ]");
        let (mut newlines, mut previous) = (0, None);
        for c in gap.chars() {
            let draws_line = previous == Some(c) && (c != '*' || is_starred);
            match c {
                '.' if abbreviated => {}
                '.' | '!' | '?' if spaced => self.after |= FIRST | CLAUSE,
                '。' | '！' | '？' => self.after |= FIRST | CLAUSE,
                '\n' => newlines += 1,
                '-' | '*' | '•' | '|' | '#' if newlines > 0 => self.after |= FIRST | CLAUSE,
                ':' | '：' if spaced || c == '：' => self.end_clause(COLON),
                ',' | ';' | '|' | '→' | '(' | ')' | '—' | '–' => self.after |= CLAUSE,
                '，' | '；' | '（' => self.after |= CLAUSE,
                '-' if spaced => self.after |= CLAUSE,
                '<' => self.after |= OPENS | ANGLE | CLAUSE,
                '[' if is_checkbox => self.after |= CLAUSE,
                '[' | '【' | '⟦' => self.after |= OPENS | CLAUSE,
                '>' | ']' | '】' | '⟧' if newlines == 0 && !ends_link => self.end_clause(CLOSES),
                '#' | '=' | '-' | '!' | '%' | '@' | '*' if draws_line => {
                    self.end_clause(CLOSES.when(newlines == 0));
                    self.after |= OPENS;
                }
                _ => {}
            }
            previous = Some(c);
        }
        self.after |= (FIRST | CLAUSE).when(newlines > 1);
    }

    fn end_clause(&mut self, last_word: Concepts) {
        self.before |= last_word;
        self.after |= CLAUSE;
    }
}

/// The mark that would close the quotation that is open after `gap`, given the one before it.
pub(super) fn closing_quote_after(gap: &str, mut closing: Option<char>) -> Option<char> {
    for (at, c) in gap.char_indices() {
        closing = match (closing, c) {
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
    closing
}
