//! A nesting limit for the parsers of Go and Rust, which have none of their own.

use std::sync::LazyLock;

use regex::Regex;

use crate::limits::{BRACKET_WEIGHT, NESTING_LIMIT};
use crate::pattern;

/// What ends a statement.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Ending {
    Semicolon,
    /// Also a line break after an operand, as in Go.
    Line,
}

/// The statement that is being read inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Statement {
    operators: u32,
    /// Type arguments and a closure's parameters hold commas that end nothing. A comparison or an
    /// `|` looks the same, which only makes a statement weigh more.
    open_angles: u32,
    is_between_bars: bool,
}

impl Statement {
    fn pass(&mut self, mark: &str) {
        self.operators += 1;
        match mark {
            "<" => self.open_angles += 1,
            ">" => self.open_angles = self.open_angles.saturating_sub(1),
            "|" => self.is_between_bars = !self.is_between_bars,
            "," if self.open_angles > 0 || self.is_between_bars => {}
            "," | ";" | "=>" => *self = Self::default(),
            _ => {}
        }
    }
}

/// Whether brackets, or operators in one statement, would make a parser recurse past the limit.
pub(super) fn is_too_deep(source: &str, ending: Ending) -> bool {
    static TOKEN: LazyLock<Regex> = pattern!(
        r##"(?sx) //[^\n]* | /\*.*?(?:\*/|\z) | '(?:[^'\\]|\\.)'
        | r\#+".*?(?:"\#|\z) | "(?:[^"\\]|\\.)*"? | `[^`]*`?
        | (?-u:\b) (?: else|return|break|yield|as|chan|func|fn|dyn|impl ) (?-u:\b)
        | => | << | [-()\[\]{};:,!&*+<>=|^/%.?@\n]"##
    );
    // For each open bracket: the weight of all that is around it, and its own statement.
    let mut outer = Vec::new();
    let (mut around, mut statement) = (0, Statement::default());
    let (mut end, mut after_operand, mut after_block) = (0, false, false);
    for found in TOKEN.find_iter(source) {
        let token = found.as_str();
        after_operand |= !source[end..found.start()].trim().is_empty();
        end = found.end();
        if token == "\n" && ending == Ending::Line && after_operand {
            statement = Statement::default();
        }
        if token == "\n" || token.starts_with("//") || token.starts_with("/*") {
            continue;
        }
        if std::mem::take(&mut after_block) && !["else", "."].contains(&token) {
            statement = Statement::default();
        }
        after_operand = token.ends_with([')', ']', '}', '"', '\'', '`', ',']);
        match token.as_bytes() {
            b"(" | b"[" | b"{" => {
                outer.push((around, statement));
                around += std::mem::take(&mut statement).operators + BRACKET_WEIGHT;
            }
            b")" | b"]" | b"}" => {
                (around, statement) = outer.pop().unwrap_or_default();
                statement.pass(token);
                after_block = token == "}";
            }
            [b'"' | b'\'' | b'`', ..] | [b'r', b'#', ..] => {}
            _ => statement.pass(token),
        }
        if around + statement.operators > NESTING_LIMIT {
            return true;
        }
    }
    false
}
