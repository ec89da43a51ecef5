//! Parses and lowers C# and Java in one pass, since no parser for either builds without C.
//!
//! It knows declarations, and the expressions that can make a definition. It steps over any other
//! token and looks inside any other bracket, so only unbalanced brackets or quotes make it fail.
//! Every type is visible in every file: namespaces and imports are not followed.

mod declarations;
mod expressions;
mod statements;
mod tokens;

use crate::program::{Builder, ScopeId, Unreadable};
use tokens::{Kind, Token};

/// How many tokens a list of type arguments may have. It bounds looking ahead.
const TYPE_ARGUMENTS_LIMIT: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    CSharp,
    Java,
}

pub(super) fn lower(code: &mut Builder, dialect: Dialect) -> Result<(), Unreadable> {
    let everywhere = code.share_names_with("");
    let tokens = tokens::split(code.file().source, dialect)?;
    let mut parser = Parser {
        code,
        dialect,
        everywhere,
        tokens: &tokens,
        at: 0,
        end: tokens.len(),
        depth: 0,
        too_deep: false,
    };
    parser.declarations(None);
    if parser.too_deep {
        Err(Unreadable::TooDeep)
    } else {
        Ok(())
    }
}

struct Parser<'t, 'l, 'p, 's> {
    code: &'l mut Builder<'p, 's>,
    dialect: Dialect,
    everywhere: ScopeId,
    tokens: &'t [Token<'s>],
    at: usize,
    /// Where the innermost bracket closes. Nothing past it is seen.
    end: usize,
    depth: u32,
    too_deep: bool,
}

impl<'t, 's> Parser<'t, '_, '_, 's> {
    fn token(&self, index: usize) -> Option<&'t Token<'s>> {
        self.tokens[..self.end].get(index)
    }

    /// The word or mark at this index, and nothing for any other token.
    fn spelling(&self, index: usize) -> &'s str {
        match self.token(index) {
            None
            | Some(Token {
                kind: Kind::Documentation,
                ..
            }) => "",
            Some(token) => token.spelling,
        }
    }

    fn next(&self) -> &'s str {
        self.spelling(self.at)
    }

    fn is_word(&self, index: usize) -> bool {
        matches!(
            self.token(index),
            Some(Token {
                kind: Kind::Word,
                ..
            })
        )
    }

    fn is_done(&self) -> bool {
        self.at >= self.end
    }

    fn offset(&self) -> u32 {
        let token = self.tokens.get(self.at).or(self.tokens.last());
        token.map_or(0, |token| token.offset)
    }

    fn eat(&mut self, spelling: &str) -> bool {
        let is_next = self.next() == spelling;
        self.at += usize::from(is_next);
        is_next
    }

    /// The index after this token, or after all that its bracket holds.
    fn after(&self, index: usize) -> usize {
        match self.token(index) {
            Some(Token {
                kind: Kind::Open(close),
                ..
            }) => close + 1,
            _ => index + 1,
        }
    }

    fn skip(&mut self) {
        self.at = self.after(self.at);
    }

    /// Parses what the bracket at the cursor holds, and steps past it whatever was left.
    fn inside<T>(&mut self, parse: impl FnOnce(&mut Self) -> T) -> T {
        let (after, outer_end) = (self.after(self.at), self.end);
        (self.at, self.end) = (self.at + 1, after - 1);
        let result = parse(self);
        (self.at, self.end) = (after, outer_end);
        result
    }

    /// Parses each item between the commas in the bracket at the cursor.
    fn items<T>(&mut self, mut parse: impl FnMut(&mut Self, usize) -> T) -> Vec<T> {
        self.inside(|parser| {
            let mut items = Vec::new();
            while !parser.is_done() {
                items.push(parse(parser, items.len()));
                while !parser.is_done() && !parser.eat(",") {
                    parser.skip_unknown();
                }
            }
            items
        })
    }

    /// Steps over a token that is not understood. A bracket may still hold something that is.
    fn skip_unknown(&mut self) {
        if self.after(self.at) > self.at + 1 {
            self.block();
        } else {
            self.at += 1;
        }
    }

    /// The index after the type that starts at this one, if one does.
    fn after_type(&self, start: usize) -> Option<usize> {
        let is_tuple = self.spelling(start) == "(" && self.dialect == Dialect::CSharp;
        let mut at = (is_tuple || self.is_word(start)).then(|| self.after(start))?;
        while at < start + TYPE_ARGUMENTS_LIMIT {
            at = match self.spelling(at) {
                "." | "::" if self.is_word(at + 1) => at + 2,
                "<" => self.after_type_arguments(at)?,
                "[" if self.after(at) == at + 2 => at + 2,
                "?" | "..." => at + 1,
                _ => break,
            };
        }
        Some(at)
    }

    fn after_type_arguments(&self, start: usize) -> Option<usize> {
        let (mut at, mut depth) = (start, 0);
        while at < start + TYPE_ARGUMENTS_LIMIT {
            match self.spelling(at) {
                "<" => depth += 1,
                ">" if depth == 1 => return Some(at + 1),
                ">" => depth -= 1,
                "," | "." | "?" | "[" | "(" | "&" | "@" => {}
                _ if self.is_word(at) => {}
                _ => return None,
            }
            at = self.after(at);
        }
        None
    }
}
