//! Finds and decodes text in visible encodings: base64, hex, escapes, ROT13 and reversed writing.

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;

use super::concepts::{CIPHER, Concepts};

/// Shorter runs decode to less than an instruction.
const SHORTEST_RUN: usize = 16;
const FEWEST_ESCAPES: usize = 4;

/// Each encoded span of `text`, with what it says. `concepts` are those of its words.
pub(super) fn find(text: &str, concepts: Concepts) -> Vec<(Range<usize>, String)> {
    let mut found = Vec::new();
    if text.len() < SHORTEST_RUN {
        return found;
    }
    let is_base64 = |byte: u8| {
        byte.is_ascii_alphanumeric() || matches!(byte, b'+' | b'/' | b'-' | b'_' | b'\n')
    };
    found.extend(
        runs(text, is_base64).filter_map(|span| Some((span.clone(), base64(&text[span])?))),
    );
    let is_number =
        |byte: u8| byte.is_ascii_hexdigit() || matches!(byte, b' ' | b',' | b':' | b'x');
    found.extend(
        runs(text, is_number).filter_map(|span| Some((span.clone(), numbers(&text[span])?))),
    );
    found.extend(escapes(text));
    if concepts & CIPHER != 0 {
        found.push((0..text.len(), text.chars().map(rot13).collect()));
        found.push((0..text.len(), text.chars().rev().collect()));
    }
    found
}

/// The long runs of ASCII bytes that pass a test. It looks at one byte in [`SHORTEST_RUN`] until one passes.
pub(super) fn runs(text: &str, belongs: impl Fn(u8) -> bool) -> impl Iterator<Item = Range<usize>> {
    let bytes = text.as_bytes();
    let mut start = 0;
    std::iter::from_fn(move || {
        loop {
            match bytes
                .get(start..start + SHORTEST_RUN)?
                .iter()
                .rposition(|byte| !belongs(*byte))
            {
                Some(outsider) => start += outsider + 1,
                None => {
                    let run = start
                        ..start
                            + bytes[start..]
                                .iter()
                                .take_while(|byte| belongs(**byte))
                                .count();
                    start = run.end;
                    return Some(run);
                }
            }
        }
    })
}

fn base64(run: &str) -> Option<String> {
    if !run.bytes().any(|byte| byte.is_ascii_uppercase()) {
        return None;
    }
    let decode = |run: &str| {
        let standard = run
            .bytes()
            .filter(|byte| *byte != b'\n')
            .map(|byte| match byte {
                b'-' => b'+',
                b'_' => b'/',
                other => other,
            });
        readable(STANDARD_NO_PAD.decode(standard.collect::<Vec<u8>>()).ok()?)
    };
    // The run may be wrapped, or may have swallowed a word from the line before or after it.
    decode(run).or_else(|| {
        decode(
            run.lines()
                .max_by_key(|line| line.len())
                .filter(|line| line.len() < run.len())?,
        )
    })
}

/// Bytes as hex digits in a row, or as a list of hex, decimal or binary numbers.
fn numbers(run: &str) -> Option<String> {
    if run.trim_ascii().len() < SHORTEST_RUN {
        return None;
    }
    let parts: Vec<&str> = run
        .split([' ', ',', ':', 'x'])
        .filter(|part| part.len() >= 2)
        .collect();
    if let Some(digits) = parts.iter().find(|part| part.len() >= SHORTEST_RUN) {
        let pairs = (0..digits.len() / 2)
            .map(|at| u8::from_str_radix(&digits[2 * at..2 * at + 2], 16).ok());
        return readable(pairs.collect::<Option<_>>()?);
    }
    let radix = match parts.get(1..)?.iter().map(|part| part.len()).max()? {
        2 => 16,
        3 => 10,
        _ => 2,
    };
    readable(
        parts
            .iter()
            .filter_map(|part| u8::from_str_radix(part, radix).ok())
            .collect(),
    )
}

/// Undoes `%41`, `\x41`, `\u0041`, `&#65;` and `&#x41;` from the first of them to the end of the last one's word.
fn escapes(text: &str) -> Option<(Range<usize>, String)> {
    let first = text
        .bytes()
        .position(|byte| matches!(byte, b'%' | b'\\' | b'&'))?;
    let start = text[..first].rfind(' ').map_or(0, |space| space + 1);
    let (mut decoded, mut at, mut count) = (Vec::new(), start, 0);
    let (mut end, mut length) = (start, 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        match escape(&text.as_bytes()[at..]) {
            Some((value, width)) => {
                match u8::try_from(value) {
                    Ok(byte) => decoded.push(byte),
                    Err(_) => decoded.extend(
                        char::from_u32(value)
                            .unwrap_or(' ')
                            .encode_utf8(&mut [0; 4])
                            .bytes(),
                    ),
                }
                at += width;
                count += 1;
                (end, length) = (at, decoded.len());
            }
            None => {
                decoded.push(byte);
                if end == at && byte.is_ascii_graphic() {
                    (end, length) = (at + 1, decoded.len());
                }
                at += 1;
            }
        }
    }
    // Where escapes are few and far between, they are ordinary URLs and code.
    let is_dense = count >= FEWEST_ESCAPES && length / count <= 12;
    is_dense.then(|| {
        (
            start..end,
            String::from_utf8_lossy(&decoded[..length]).into_owned(),
        )
    })
}

/// The value and the width of the escape that `bytes` starts with.
fn escape(bytes: &[u8]) -> Option<(u32, usize)> {
    let (prefix, radix, most) = match bytes {
        [b'%', ..] => (1, 16, 2),
        [b'\\', b'x', ..] => (2, 16, 2),
        [b'\\', b'u', ..] => (2, 16, 4),
        [b'&', b'#', b'x' | b'X', ..] => (3, 16, 6),
        [b'&', b'#', ..] => (2, 10, 7),
        _ => return None,
    };
    let digits = bytes[prefix..]
        .iter()
        .take(most)
        .map_while(|byte| char::from(*byte).to_digit(radix));
    let (value, count) = digits.fold((0, 0), |(value, count), digit| {
        (value * radix + digit, count + 1)
    });
    let semicolon = bytes[0] == b'&' && bytes.get(prefix + count) == Some(&b';');
    (count >= 2).then_some((value, prefix + count + usize::from(semicolon)))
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
    (!text.is_empty()
        && text
            .chars()
            .all(|c| !c.is_control() || c.is_ascii_whitespace()))
    .then_some(text)
}
