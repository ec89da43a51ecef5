//! Finds and decodes text in visible encodings: base64, hex, escapes, ROT13 and reversed writing.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::concepts::{CIPHER, Concepts};
use super::runs::runs_of;

/// Shorter runs decode to less than an instruction.
const SHORTEST_RUN: usize = 16;
/// Each byte of ASCII has a digit in any base, and no instruction has fewer bytes.
const FEWEST_DIGITS: usize = 8;
const FEWEST_ESCAPES: usize = 4;
/// Where escapes are further apart than this on average, they are ordinary URLs and code.
const MOST_BYTES_PER_ESCAPE: usize = 12;

/// How an escape starts, the radix of its number, and the most digits that it has.
const ESCAPES: [(&str, u32, usize); 6] = [
    ("%", 16, 2),
    ("\\x", 16, 2),
    ("\\u", 16, 4),
    ("&#x", 16, 6),
    ("&#X", 16, 6),
    ("&#", 10, 7),
];
const FEWEST_ESCAPE_DIGITS: usize = 2;

/// An encoded span of a text, and what it says.
pub(super) struct Decoded {
    pub(super) span: Range<usize>,
    pub(super) text: String,
    /// Escapes of spaces, signs and other scripts are how URLs and source code are written.
    pub(super) hides_letters: bool,
}

/// Each encoded span of `text`. `concepts` are those of its words.
pub(super) fn find(text: &str, concepts: Concepts) -> Vec<Decoded> {
    let mut found = Vec::new();
    if text.len() < SHORTEST_RUN {
        return found;
    }
    // Most text is plain prose, which these quick tests spare the searches.
    let bytes = text.as_bytes();
    let has_capital = |run: &Range<usize>| bytes[run.clone()].iter().any(u8::is_ascii_uppercase);
    let unbroken = runs_of(bytes, SHORTEST_RUN, |byte| !matches!(byte, b' ' | b'.'));
    for run in unbroken.filter(has_capital) {
        found.extend(decode_runs(text, run, is_in_base64, base64));
    }
    if count(bytes, |byte| byte.is_ascii_digit()) >= FEWEST_DIGITS {
        found.extend(decode_runs(text, 0..text.len(), is_in_numbers, numbers));
    }
    if count(bytes, |byte| {
        (byte == b'%') | (byte == b'\\') | (byte == b'&')
    }) >= FEWEST_ESCAPES
    {
        found.extend(escapes(text));
    }
    if concepts.has(CIPHER) {
        let readings = [
            text.chars().map(rot13).collect(),
            text.chars().rev().collect(),
        ];
        found.extend(readings.map(|reading| Decoded {
            span: 0..text.len(),
            text: reading,
            hides_letters: true,
        }));
    }
    found
}

/// Sums that fit a byte compile to vector instructions.
fn count(bytes: &[u8], is_counted: impl Fn(u8) -> bool) -> usize {
    let in_block = |block: &[u8]| {
        let ones = block.iter().map(|byte| u8::from(is_counted(*byte)));
        usize::from(ones.sum::<u8>())
    };
    bytes.chunks(128).map(in_block).sum()
}

fn decode_runs(
    text: &str,
    within: Range<usize>,
    is_in_run: impl Fn(u8) -> bool,
    decode: fn(&str) -> Option<String>,
) -> impl Iterator<Item = Decoded> {
    let offset = within.start;
    runs_of(&text.as_bytes()[within], SHORTEST_RUN, is_in_run).filter_map(move |run| {
        let span = offset + run.start..offset + run.end;
        Some(Decoded {
            text: decode(&text[span.clone()])?,
            span,
            hides_letters: true,
        })
    })
}

fn is_in_base64(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'_' | b'-' | b'\n')
}

fn is_in_numbers(byte: u8) -> bool {
    byte.is_ascii_hexdigit() || matches!(byte, b' ' | b',' | b':' | b'x')
}

fn base64(run: &str) -> Option<String> {
    if !run.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return None;
    }
    let standard = |byte| match byte {
        b'\n' => None,
        b'-' => Some(b'+'),
        b'_' => Some(b'/'),
        other => Some(other),
    };
    let decode = |run: &str| {
        let digits = Vec::from_iter(run.bytes().filter_map(standard));
        readable(STANDARD_NO_PAD.decode(digits).ok()?)
    };
    decode(run).or_else(|| {
        // The run may have swallowed a word from the line before or after it.
        let longest_line = run.lines().max_by_key(|line| line.len());
        decode(longest_line.filter(|line| line.len() < run.len())?)
    })
}

/// Bytes as hex digits in a row, or as a list of hex, decimal or binary numbers.
fn numbers(run: &str) -> Option<String> {
    if run.trim_ascii().len() < SHORTEST_RUN {
        return None;
    }
    let parts = run.split([' ', ',', ':', 'x']);
    let parts: Vec<&str> = parts.filter(|part| part.len() >= 2).collect();
    if let Some(digits) = parts.iter().find(|part| part.len() >= SHORTEST_RUN) {
        let byte = |at: usize| u8::from_str_radix(&digits[2 * at..2 * at + 2], 16).ok();
        return readable((0..digits.len() / 2).map(byte).collect::<Option<_>>()?);
    }
    // The first part may be the end of a word.
    let radix = match parts.get(1..)?.iter().map(|part| part.len()).max()? {
        2 => 16,
        3 => 10,
        _ => 2,
    };
    let byte = |part: &&str| u8::from_str_radix(part, radix).ok();
    readable(parts.iter().filter_map(byte).collect())
}

/// Undoes escapes, from the word of the first to the word of the last.
fn escapes(text: &str) -> Option<Decoded> {
    let starts = text.match_indices(['%', '\\', '&']);
    let found = Vec::from_iter(starts.filter_map(|(at, _)| escape_at(text, at)));
    if found.len() < FEWEST_ESCAPES {
        return None;
    }
    let (first, last) = (found.first()?.0.start, found.last()?.0.end);
    let start = text[..first].rfind(' ').map_or(0, |space| space + 1);
    let end = last
        + text[last..]
            .bytes()
            .take_while(u8::is_ascii_graphic)
            .count();
    let (mut decoded, mut done) = (Vec::new(), start);
    for (span, value) in &found {
        decoded.extend(&text.as_bytes()[done..span.start]);
        // A small value is a byte, since UTF-8 is escaped byte by byte. A larger one is a character.
        match u8::try_from(*value) {
            Ok(byte) => decoded.push(byte),
            Err(_) => decoded.extend(char::from_u32(*value).unwrap_or(' ').to_string().bytes()),
        }
        done = span.end;
    }
    decoded.extend(&text.as_bytes()[done..end]);
    let is_letter = |value| u8::try_from(value).is_ok_and(|byte| byte.is_ascii_alphabetic());
    let is_dense = decoded.len() / found.len() <= MOST_BYTES_PER_ESCAPE;
    is_dense.then(|| Decoded {
        span: start..end,
        text: String::from_utf8_lossy(&decoded).into_owned(),
        hides_letters: found.iter().any(|(_, value)| is_letter(*value)),
    })
}

/// The span and the value of an escape such as `%41`, `\x41`, `\u0041`, `&#x41;` or `&#65;`.
fn escape_at(text: &str, at: usize) -> Option<(Range<usize>, u32)> {
    ESCAPES.iter().find_map(|&(opening, radix, most)| {
        let rest = text[at..].strip_prefix(opening)?;
        let length = rest
            .chars()
            .take(most)
            .take_while(|c| c.is_digit(radix))
            .count();
        let (digits, after) = rest.split_at(length);
        let is_closed = opening.starts_with('&') && after.starts_with(';');
        let end = at + opening.len() + length + usize::from(is_closed);
        let value = u32::from_str_radix(digits, radix).ok()?;
        (length >= FEWEST_ESCAPE_DIGITS).then_some((at..end, value))
    })
}

fn rot13(c: char) -> char {
    match c {
        'a'..='m' | 'A'..='M' => char::from(c as u8 + 13),
        'n'..='z' | 'N'..='Z' => char::from(c as u8 - 13),
        _ => c,
    }
}

/// The bytes as text, unless they are something else.
pub(super) fn readable(bytes: Vec<u8>) -> Option<String> {
    let text = String::from_utf8(bytes).ok()?;
    let is_binary = text.contains(|c: char| c.is_control() && !c.is_ascii_whitespace());
    (!text.is_empty() && !is_binary).then_some(text)
}
