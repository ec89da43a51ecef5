//! Splits C# and Java into tokens, and pairs their brackets.
//!
//! An interpolated string comes out as the sum that it stands for: `("a" + (x) + "b")`.

use std::sync::LazyLock;

use regex::Regex;

use super::Dialect;
use crate::languages::escapes::unescape;
use crate::limits::{BRACKET_WEIGHT, NESTING_LIMIT};
use crate::pattern;
use crate::program::Unreadable;

pub(super) struct Token<'s> {
    pub(super) kind: Kind,
    /// The word, the number or the mark, as it is written.
    pub(super) spelling: &'s str,
    pub(super) offset: u32,
}

pub(super) enum Kind {
    Word,
    Number,
    Text(String),
    /// One line of `///`.
    Documentation,
    Mark,
    /// With the index of the token that closes it.
    Open(usize),
    Close,
}

pub(super) fn split(source: &str, dialect: Dialect) -> Result<Vec<Token<'_>>, Unreadable> {
    let mut lexer = Lexer {
        source,
        dialect,
        at: 0,
        tokens: Vec::new(),
        open: Vec::new(),
    };
    while lexer.at < source.len() {
        lexer.token()?;
    }
    if lexer.open.is_empty() {
        Ok(lexer.tokens)
    } else {
        Err(Unreadable::Syntax)
    }
}

struct Lexer<'s> {
    source: &'s str,
    dialect: Dialect,
    at: usize,
    tokens: Vec<Token<'s>>,
    /// The brackets that are not closed yet.
    open: Vec<usize>,
}

/// How a string literal is written.
struct Quoting<'s> {
    quotes: &'s str,
    /// How many braces open an interpolated expression; none in a plain string.
    braces: usize,
    is_verbatim: bool,
    has_escapes: bool,
}

impl<'s> Lexer<'s> {
    fn rest(&self) -> &'s str {
        &self.source[self.at..]
    }

    fn push(&mut self, kind: Kind, spelling: &'s str) {
        let offset = self.at as u32;
        self.tokens.push(Token {
            kind,
            spelling,
            offset,
        });
    }

    fn token(&mut self) -> Result<(), Unreadable> {
        static TOKEN: LazyLock<Regex> = pattern!(
            r#"(?sx) \A (?: \s+ | //[^\n]* | \#[^\n]* | /\*.*?(?:\*/|\z) | '(?:[^'\\\n]|\\.)*'
            | [$@]*" | [0-9][\w.]* | [\w$]+
            | => | -> | :: | \?\?=? | \?\. | [-+*/|&^%!=]= | && | \|\| | \+\+ | -- | \.\.\.? | . )"#
        );
        let spelling = TOKEN.find(self.rest()).ok_or(Unreadable::Syntax)?.as_str();
        let first = spelling.chars().next().unwrap_or_default();
        match first {
            _ if spelling.starts_with("///") => self.push(Kind::Documentation, &spelling[3..]),
            _ if spelling.starts_with("//") || spelling.starts_with("/*") => {}
            _ if first.is_whitespace() || first == '#' => {}
            '$' | '@' | '"' if spelling.ends_with('"') => return self.string(spelling),
            '@' if self.dialect == Dialect::CSharp => {}
            '(' | '[' | '{' => self.open_bracket(spelling)?,
            ')' | ']' | '}' => self.close_bracket(spelling)?,
            '0'..='9' | '\'' => self.push(Kind::Number, spelling),
            _ if first.is_alphabetic() || "_$".contains(first) => self.push(Kind::Word, spelling),
            _ => self.push(Kind::Mark, spelling),
        }
        self.at += spelling.len();
        Ok(())
    }

    fn open_bracket(&mut self, spelling: &'s str) -> Result<(), Unreadable> {
        if self.open.len() as u32 * BRACKET_WEIGHT > NESTING_LIMIT {
            return Err(Unreadable::TooDeep);
        }
        self.open.push(self.tokens.len());
        self.push(Kind::Open(0), spelling);
        Ok(())
    }

    fn close_bracket(&mut self, spelling: &'s str) -> Result<(), Unreadable> {
        let opening = self.open.pop().ok_or(Unreadable::Syntax)?;
        if !matches!(
            (self.tokens[opening].spelling, spelling),
            ("(", ")") | ("[", "]") | ("{", "}")
        ) {
            return Err(Unreadable::Syntax);
        }
        self.tokens[opening].kind = Kind::Open(self.tokens.len());
        self.push(Kind::Close, spelling);
        Ok(())
    }

    /// `opening` is the prefix and the first quote.
    fn string(&mut self, opening: &str) -> Result<(), Unreadable> {
        self.at += opening.len() - 1;
        let is_verbatim = opening.contains('@');
        let run = self.rest().bytes().take_while(|&byte| byte == b'"').count();
        let is_block = run >= 3 && !is_verbatim;
        let quoting = Quoting {
            quotes: &self.rest()[..if is_block { run } else { 1 }],
            braces: opening.matches('$').count(),
            is_verbatim,
            has_escapes: !is_verbatim && (!is_block || self.dialect == Dialect::Java),
        };
        self.at += quoting.quotes.len();
        if quoting.braces == 0 {
            return self.piece(&quoting).map(drop);
        }
        self.open_bracket("(")?;
        while !self.piece(&quoting)? {
            self.push(Kind::Mark, "+");
            self.interpolation(quoting.braces)?;
            self.push(Kind::Mark, "+");
        }
        self.close_bracket(")")
    }

    /// Text up to the string's end or to an interpolation. Returns whether the string ended.
    fn piece(&mut self, quoting: &Quoting) -> Result<bool, Unreadable> {
        let is_block = quoting.quotes.len() > 1;
        let mut text = String::new();
        let has_ended = loop {
            let rest = self.rest();
            let mut characters = rest.chars();
            let character = characters.next().ok_or(Unreadable::Syntax)?;
            let next = characters.next();
            let can_be_doubled = match character {
                '"' => quoting.is_verbatim,
                '{' | '}' => quoting.braces > 0 && !is_block,
                _ => false,
            };
            let run_of_braces = || {
                rest.bytes()
                    .take(quoting.braces + 1)
                    .take_while(|&it| it == b'{')
            };
            if can_be_doubled && next == Some(character) {
                self.at += 1;
            } else if rest.starts_with(quoting.quotes) {
                self.at += quoting.quotes.len();
                break true;
            } else if character == '{' && run_of_braces().count() == quoting.braces {
                break false;
            } else if let ('\\', true, Some(escaped)) = (character, quoting.has_escapes, next) {
                text.extend([character, escaped]);
                self.at += 1 + escaped.len_utf8();
                continue;
            }
            text.push(character);
            self.at += character.len_utf8();
        };
        if is_block && quoting.braces == 0 {
            text = without_margin(&text, self.dialect);
        }
        if quoting.has_escapes {
            text = unescape(&text).into_owned();
        }
        self.push(Kind::Text(text), "");
        Ok(has_ended)
    }

    fn interpolation(&mut self, braces: usize) -> Result<(), Unreadable> {
        self.at += braces;
        self.open_bracket("(")?;
        let depth = self.open.len();
        while self.open.len() > depth
            || !self.rest().starts_with(['}', ':'])
            || self.rest().starts_with("::")
        {
            self.token()?;
        }
        // What follows a colon is a format, not code.
        let end = self.rest().find('}').ok_or(Unreadable::Syntax)?;
        self.at += end;
        self.at += self
            .rest()
            .bytes()
            .take(braces)
            .take_while(|&it| it == b'}')
            .count();
        self.close_bracket(")")
    }
}

/// A block of text loses its first line break and its common indentation. In C# it loses its last
/// line break too.
fn without_margin(block: &str, dialect: Dialect) -> String {
    let block = block.replace("\r\n", "\n");
    let Some((_, body)) = block
        .split_once('\n')
        .filter(|(first, _)| first.trim().is_empty())
    else {
        return block;
    };
    let indentation = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let written = body.lines().filter(|line| !line.trim().is_empty());
    let margin = written.map(indentation).min().unwrap_or(0);
    let lines = body
        .split('\n')
        .map(|line| &line[indentation(line).min(margin)..]);
    let text = lines.collect::<Vec<_>>().join("\n");
    match dialect {
        Dialect::CSharp => text.trim_end().to_owned(),
        Dialect::Java => text,
    }
}
