//! Weighs how deep the syntax tree would be. Building it and dropping it both recurse.

use ruff_python_ast::token::TokenKind;
use ruff_python_parser::{Mode, lexer};

use crate::limits::{BRACKET_WEIGHT, NESTING_LIMIT};

/// What is open inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    outside: u32,
    operators: u32,
    /// Lambdas still in their parameters, where a comma ends nothing.
    lambdas: u32,
    /// The weight of the deepest brackets closed so far: each later operator can put them one level
    /// down.
    deepest: u32,
    peak: u32,
}

pub(super) fn is_too_deep(source: &str) -> bool {
    let mut lexer = lexer::lex(source, Mode::Module);
    let (mut level, mut outer, mut indentation) = (Level::default(), Vec::new(), 0_u32);
    loop {
        match lexer.next_token() {
            TokenKind::EndOfFile => return false,
            TokenKind::Indent => indentation += BRACKET_WEIGHT,
            TokenKind::Dedent => indentation = indentation.saturating_sub(BRACKET_WEIGHT),
            TokenKind::Lpar | TokenKind::Lsqb | TokenKind::Lbrace => {
                outer.push(level);
                level = Level {
                    outside: level.outside + level.operators + BRACKET_WEIGHT,
                    ..Level::default()
                };
            }
            TokenKind::Rpar | TokenKind::Rsqb | TokenKind::Rbrace => {
                let inside = level.peak + BRACKET_WEIGHT;
                level = outer.pop().unwrap_or(level);
                level.deepest = level.deepest.max(inside);
                level.operators += 1;
            }
            TokenKind::Lambda => {
                level.lambdas += 1;
                level.operators += 2;
            }
            TokenKind::Colon => level.lambdas = level.lambdas.saturating_sub(1),
            TokenKind::Comma if level.lambdas > 0 => {}
            TokenKind::Comma | TokenKind::Semi | TokenKind::Newline => {
                (level.operators, level.deepest) = (0, 0)
            }
            // These make flat lists.
            TokenKind::And | TokenKind::Or | TokenKind::EqEqual | TokenKind::Else => {}
            kind if kind.is_operator() || (kind.is_keyword() && !kind.is_singleton()) => {
                level.operators += 1
            }
            _ => {}
        }
        level.peak = level.peak.max(level.operators + level.deepest);
        if indentation + level.outside + level.operators + level.deepest > NESTING_LIMIT {
            return true;
        }
    }
}
