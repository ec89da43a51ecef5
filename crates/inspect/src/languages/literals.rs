//! Finds the string literals in source code without parsing it.
//!
//! This links no parser, and works as well on a file that is broken or too large to be worth one.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;

use super::escapes::unescape;
use crate::pattern;

// Every closing delimiter is optional, so that no byte is searched twice.
const SLASH_COMMENT: &str = r"//[^\n]*|/\*(?s:.)*?(?:\*/|\z)";
/// Rust and C# make descriptions of these.
const DOC_COMMENT: &str = r"///[^\n]*(?:\n[ \t]*///[^\n]*)*";
const HASH_COMMENT: &str = r"#[^\n]*";
const CHARACTER: &str = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8})'";
const DOUBLE: &str = r#""(?:[^"\\\n]|\\(?s:.))*"?"#;
const SINGLE: &str = r"'(?:[^'\\\n]|\\(?s:.))*'?";
const TRIPLE_DOUBLE: &str = r#""""(?s:\\.|[^\\])*?(?:"""|\z)"#;
const TRIPLE_SINGLE: &str = r"'''(?s:\\.|[^\\])*?(?:'''|\z)";
const TEMPLATE: &str = r"`(?:\\(?s:.)|\$\{(?:[^}`]|`[^`]*`)*|[^`\\])*`?";
const REGULAR_EXPRESSION: &str = r"(?:[=(,:!&|?;{\[]|=>|return) */(?:[^/*\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)(?:[^/\\\n\[]|\\.|\[(?:[^\]\\\n]|\\.)*\]?)*/?";
const BACKTICKS: &str = r"`[^`]*`?";
const RUST_STRING: &str = r##"r#+"(?s:.)*?(?:"#|\z)|"(?s:[^"\\]|\\.)*"?"##;
const VERBATIM: &str = r#"@\$?"(?:[^"]|"")*"?"#;

/// Matches comments and regular expressions too, so that a quote in one starts no string.
fn tokens_of(language: &str) -> &'static Regex {
    static JAVASCRIPT: LazyLock<Regex> =
        pattern!(&[SLASH_COMMENT, DOUBLE, SINGLE, TEMPLATE, REGULAR_EXPRESSION].join("|"));
    static PYTHON: LazyLock<Regex> =
        pattern!(&[HASH_COMMENT, TRIPLE_DOUBLE, TRIPLE_SINGLE, DOUBLE, SINGLE].join("|"));
    static RUST: LazyLock<Regex> =
        pattern!(&[DOC_COMMENT, SLASH_COMMENT, CHARACTER, RUST_STRING].join("|"));
    static LIKE_C: LazyLock<Regex> = pattern!(
        &[
            DOC_COMMENT,
            SLASH_COMMENT,
            CHARACTER,
            VERBATIM,
            TRIPLE_DOUBLE,
            DOUBLE,
            BACKTICKS
        ]
        .join("|")
    );
    match language {
        "javascript" => &JAVASCRIPT,
        "python" => &PYTHON,
        "rust" => &RUST,
        _ => &LIKE_C,
    }
}

/// Shows each string to the visitor, with its offset. Neighbours joined by `+` come as one.
pub(crate) fn visit_literals(language: &str, source: &str, mut visitor: impl FnMut(usize, &str)) {
    let (mut start, mut end, mut joined) = (0, 0, String::new());
    for token in tokens_of(language).find_iter(source) {
        let Some(content) = content_of(token.as_str()) else {
            continue;
        };
        let is_glue = |byte: u8| byte.is_ascii_whitespace() || b"+f$".contains(&byte);
        if joined.is_empty() || !source[end..token.start()].bytes().all(is_glue) {
            visitor(start, &joined);
            joined.clear();
            start = token.start();
        }
        joined.push_str(&content);
        end = token.end();
    }
    visitor(start, &joined);
}

fn content_of(token: &str) -> Option<Cow<'_, str>> {
    match token.as_bytes() {
        [quote @ (b'"' | b'\'' | b'`'), ..] => Some(unescape(token.trim_matches(*quote as char))),
        [b'@', ..] | [b'r', b'#', ..] => Some(token.split_once('"')?.1.into()),
        [b'/', b'/', b'/', ..] => Some(token.replace("///", "").into()),
        _ => None,
    }
}
