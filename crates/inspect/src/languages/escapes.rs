//! The backslash escapes that the languages have in common.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::{Captures, Regex};

use crate::pattern;

/// What a string literal's content stands for.
pub(crate) fn unescape(content: &str) -> Cow<'_, str> {
    static ESCAPE: LazyLock<Regex> = pattern!(
        r"(?sx) (?: \\u[[:xdigit:]]{4} )+
        | \\ (?: u\{[[:xdigit:]]{1,6}\} | U[[:xdigit:]]{8} | x[[:xdigit:]]{2} | \r?\n | . )"
    );
    ESCAPE.replace_all(content, |escape: &Captures| meaning(&escape[0]))
}

fn meaning(escape: &str) -> String {
    let hexadecimal = |digits: &str| u32::from_str_radix(digits.trim_matches(['{', '}']), 16).ok();
    match escape.as_bytes()[1..] {
        [b'n'] => "\n".into(),
        [b'r'] => "\r".into(),
        [b't' | b'f' | b'v'] => "\t".into(),
        [.., b'\n'] => String::new(),
        // A character beyond U+FFFF takes two of these.
        [b'u', first, ..] if first != b'{' => {
            let units = escape.split("\\u").filter_map(hexadecimal);
            String::from_utf16_lossy(&units.map(|unit| unit as u16).collect::<Vec<_>>())
        }
        [b'u' | b'U' | b'x', _, ..] => {
            let character = hexadecimal(&escape[2..]).and_then(char::from_u32);
            character.unwrap_or(char::REPLACEMENT_CHARACTER).into()
        }
        _ => escape[1..].into(),
    }
}
