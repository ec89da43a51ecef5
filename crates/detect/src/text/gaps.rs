//! What lies between words: where the next one starts, and what the punctuation says.

use super::concepts::{ANGLE, CLAUSE, CLOSES, COLON, Concepts, FIRST, OPENS};
use super::fold::{Class, classify};
use crate::invisible::is_invisible;

/// Where the next word starts. The dot of a name such as `.ssh` belongs to it.
pub(super) fn next_word(text: &str, from: usize) -> usize {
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
            '．' => {
                text[at + c.len_utf8()..].starts_with(|next| ('ａ'..='ｚ').contains(&next))
                    && previous != 'a'
            }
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
pub(super) fn punctuation(gap: &str, abbreviated: bool) -> (Concepts, Concepts) {
    match gap.as_bytes() {
        [b'_' | b'-' | b'/' | b'.' | b'\''] => return (0, 0),
        b", " => return (0, CLAUSE),
        _ => {}
    }
    let spaced = gap.contains([' ', '\n', '\t', '\u{A0}', '<']);
    let is_starred = gap.as_bytes().windows(3).any(|bytes| bytes == b"***");
    let ends_link = gap.as_bytes().windows(2).any(|bytes| bytes == b"](");
    let (mut before, mut after, mut newlines) = (0, 0, 0);
    let mut previous = 'a';
    for c in gap.chars() {
        match c {
            '.' if abbreviated => {}
            '.' | '!' | '?' if spaced => after |= FIRST | CLAUSE,
            '。' | '！' | '？' => after |= FIRST | CLAUSE,
            '\n' => newlines += 1,
            '-' | '*' | '•' | '|' | '#' if newlines > 0 => after |= FIRST | CLAUSE,
            ':' | '：' if spaced || c == '：' => {
                (before, after) = (before | COLON, after | CLAUSE)
            }
            ',' | ';' | '|' | '→' | '(' | ')' | '—' | '–' | '，' | '；' | '（' => {
                after |= CLAUSE
            }
            '-' if spaced => after |= CLAUSE,
            '<' => after |= OPENS | ANGLE | CLAUSE,
            '[' | '【' | '⟦' => after |= OPENS | CLAUSE,
            '>' | ']' | '】' | '⟧' if newlines == 0 && !ends_link => {
                (before, after) = (before | CLOSES, after | CLAUSE)
            }
            '#' | '=' | '-' | '!' | '%' | '@' | '*'
                if previous == c && (c != '*' || is_starred) =>
            {
                before |= if newlines == 0 { CLOSES } else { 0 };
                after |= OPENS | CLAUSE;
            }
            _ => {}
        }
        previous = c;
    }
    (
        before,
        after | if newlines > 1 { FIRST | CLAUSE } else { 0 },
    )
}
