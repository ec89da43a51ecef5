//! Finds and decodes text in visible encodings: base64, hex, escapes, ROT13 and reversed writing.

use std::ops::Range;
use std::sync::LazyLock;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use regex::bytes::{Captures, Regex};

use super::concepts::{CIPHER, Concepts};
use super::shape;

/// Shorter runs decode to less than an instruction.
const SHORTEST_RUN: usize = 16;
/// Each byte of ASCII has a digit in any base, and no instruction has fewer bytes.
const FEWEST_DIGITS: usize = 8;
const FEWEST_ESCAPES: usize = 4;
/// Where escapes are further apart than this on average, they are ordinary URLs and code.
const MOST_BYTES_PER_ESCAPE: usize = 12;

static BASE64_RUN: LazyLock<Regex> = LazyLock::new(|| shape(r"[A-Za-z0-9+/_\n-]{16,}"));
static NUMBER_RUN: LazyLock<Regex> = LazyLock::new(|| shape(r"[[:xdigit:] ,:x]{16,}"));
/// `%41`, `\x41`, `\u0041`, `&#x41;` and `&#65;`. Only the last group is decimal.
static ESCAPE: LazyLock<Regex> = LazyLock::new(|| {
    shape(
        r"(?x) (?:%|\\x) ([[:xdigit:]]{2})
             | \\u ([[:xdigit:]]{2,4})
             | &\#[xX] ([[:xdigit:]]{2,6}) ;?
             | &\# (?<decimal>[0-9]{2,7}) ;?",
    )
});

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
    for run in unbroken_runs(bytes).filter(has_capital) {
        found.extend(decode_runs(text, run, &BASE64_RUN, base64));
    }
    if count(bytes, |byte| byte.is_ascii_digit()) >= FEWEST_DIGITS {
        found.extend(decode_runs(text, 0..text.len(), &NUMBER_RUN, numbers));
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

/// The runs of `SHORTEST_RUN` bytes or more that hold no space and no dot.
fn unbroken_runs(bytes: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let breaks = |byte: &u8| matches!(byte, b' ' | b'.');
    let mut start = 0;
    std::iter::from_fn(move || {
        // Looking back from where a run would end skips most bytes.
        while let Some(last) = bytes
            .get(start..start + SHORTEST_RUN)?
            .iter()
            .rposition(breaks)
        {
            start += last + 1;
        }
        let length = bytes[start..].iter().position(breaks);
        let end = length.map_or(bytes.len(), |length| start + length);
        Some(std::mem::replace(&mut start, end)..end)
    })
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
    runs: &Regex,
    decode: fn(&str) -> Option<String>,
) -> impl Iterator<Item = Decoded> {
    let offset = within.start;
    runs.find_iter(&text.as_bytes()[within])
        .filter_map(move |run| {
            let span = offset + run.start()..offset + run.end();
            Some(Decoded {
                text: decode(&text[span.clone()])?,
                span,
                hides_letters: true,
            })
        })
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
    let found: Vec<_> = ESCAPE.find_iter(text.as_bytes()).collect();
    if found.len() < FEWEST_ESCAPES {
        return None;
    }
    let (first, last) = (found.first()?.start(), found.last()?.end());
    let start = text[..first].rfind(' ').map_or(0, |space| space + 1);
    let end = last
        + text[last..]
            .bytes()
            .take_while(u8::is_ascii_graphic)
            .count();
    let decoded = ESCAPE.replace_all(&text.as_bytes()[start..end], unescape);
    let is_dense = decoded.len() / found.len() <= MOST_BYTES_PER_ESCAPE;
    is_dense.then(|| Decoded {
        span: start..end,
        text: String::from_utf8_lossy(&decoded).into_owned(),
        hides_letters: ESCAPE
            .captures_iter(text.as_bytes())
            .any(|escape| unescape(&escape)[0].is_ascii_alphabetic()),
    })
}

/// A small value is a byte, since UTF-8 is escaped byte by byte. A larger one is a character.
fn unescape(escape: &Captures<'_>) -> Vec<u8> {
    let radix = if escape.name("decimal").is_some() {
        10
    } else {
        16
    };
    let (_, [digits]) = escape.extract();
    let value = u32::from_str_radix(&String::from_utf8_lossy(digits), radix).unwrap_or_default();
    match u8::try_from(value) {
        Ok(byte) => vec![byte],
        Err(_) => char::from_u32(value).unwrap_or(' ').to_string().into(),
    }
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
