//! Statements. Control flow does not matter, so most keywords are just stepped over.

use super::Parser;
use crate::program::{NULL, Owner, Role};

const KEYWORDS: &str = "assert await break case catch checked const continue default do else final \
    finally fixed if lock static switch synchronized throw try unchecked using when while yield";

impl Parser<'_, '_, '_, '_> {
    /// What any bracket at the cursor holds, in a scope of its own.
    pub(super) fn block(&mut self) {
        let before = self.code.enter_scope(Owner::Block);
        self.inside(Self::statements);
        self.code.leave(before);
    }

    /// A function's block, or its one expression.
    pub(super) fn body(&mut self) {
        let has_arrow = self.eat("=>") || self.eat("->");
        if self.next() == "{" {
            self.block();
        } else if has_arrow {
            let value = self.expression();
            self.code.add_return(value);
        }
    }

    pub(super) fn statements(&mut self) {
        while !self.is_done() {
            let start = self.at;
            self.statement();
            if self.at == start {
                self.skip_unknown();
            }
        }
    }

    pub(super) fn statement(&mut self) {
        match self.next() {
            "{" => self.block(),
            "for" | "foreach" if self.spelling(self.at + 1) == "(" => self.each(),
            "return" => {
                self.at += 1;
                let value = self.expression();
                self.code.add_return(value);
            }
            word if KEYWORDS.split(' ').any(|keyword| keyword == word) => {
                self.at += 1;
                if self.next() == "(" {
                    self.inside(Self::statements);
                }
            }
            _ => match self.declared_name() {
                Some(name_at) => self.local(name_at),
                None => drop(self.expression()),
            },
        }
    }

    /// Where the name stands, if a variable or a local function is declared at the cursor.
    fn declared_name(&self) -> Option<usize> {
        let name_at = self.after_type(self.at).filter(|&at| self.is_word(at))?;
        let is_declaration = match self.spelling(name_at + 1) {
            "=" | ";" | "," => true,
            "(" => ["{", "=>"].contains(&self.spelling(self.after(name_at + 1))),
            _ => false,
        };
        (is_declaration && self.next() != "new").then_some(name_at)
    }

    fn local(&mut self, name_at: usize) {
        let name = self.code.text(self.spelling(name_at));
        self.at = name_at + 1;
        let value = match self.next() {
            "(" => self.local_function(name),
            _ if self.eat("=") => self.labelled(name, Role::Variable),
            _ => NULL,
        };
        self.code.declare(self.code.scope, name, value);
    }

    fn each(&mut self) {
        self.at += 1;
        let header = self.inside(|parser| {
            parser.eat("final");
            let name_at = parser.after_type(parser.at);
            let Some(name_at) = name_at.filter(|at| [":", "in"].contains(&parser.spelling(at + 1)))
            else {
                parser.statements();
                return None;
            };
            parser.at = name_at + 2;
            Some((parser.spelling(name_at), parser.expression()))
        });
        let Some((name, list)) = header else { return };
        let (element, before) = self.code.enter_loop(list);
        self.code.declare_name(self.code.scope, name, element);
        self.nested(Self::statement);
        self.code.leave(before);
    }
}
