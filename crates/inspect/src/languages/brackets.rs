//! A nesting limit for the parsers that have none of their own.

use std::sync::LazyLock;

use regex::Regex;

use crate::limits::{BRACKET_WEIGHT, NESTING_LIMIT};
use crate::pattern;

/// Whether brackets, or operators in one expression, would make a parser recurse past the limit.
pub(super) fn is_too_deep(source: &str) -> bool {
    static TOKEN: LazyLock<Regex> = pattern!(
        r##"(?sx) //[^\n]* | /\*.*?(?:\*/|\z) | '(?:[^'\\]|\\.)'
        | r\#+".*?(?:"\#|\z) | "(?:[^"\\]|\\.)*"? | `[^`]*`?
        | (?-u:\b) (?: else|return|break|yield|as|chan|func|fn|dyn|impl ) (?-u:\b)
        | [-()\[\]{};,!&*+<=|^/%.?@] | :: | \}\s*else"##
    );
    // The weight of all that is around each open bracket.
    let mut outer = Vec::new();
    let (mut around, mut operators) = (0, 0);
    let mut after_block = false;
    for token in TOKEN.find_iter(source).map(|token| token.as_str()) {
        if std::mem::take(&mut after_block) && token != "else" {
            operators = 0;
        }
        match token.as_bytes() {
            b"(" | b"[" | b"{" => {
                outer.push((around, operators));
                (around, operators) = (around + operators + BRACKET_WEIGHT, 0);
            }
            b")" | b"]" | b"}" => {
                (around, operators) = outer.pop().unwrap_or_default();
                operators += 1;
                after_block = token == "}";
            }
            b";" | b"," => operators = 0,
            [b'/', b'/' | b'*', ..] | [b'"' | b'\'' | b'`', ..] | [b'r', b'#', ..] => {}
            _ => operators += 1,
        }
        if around + operators > NESTING_LIMIT {
            return true;
        }
    }
    false
}
