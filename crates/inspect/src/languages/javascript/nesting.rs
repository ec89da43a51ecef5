//! Weighs how deeply the parser would recurse, since it has no limit of its own.
//!
//! Brackets nest, and so do chains that lean to the right: `else if`, `a ? b : c ? …`, `a = b = …`,
//! `!!!…`. Chains that lean to the left, such as `a + b + c` and `a.b().c()`, are parsed in a loop
//! and weigh nothing.

use crate::limits::{BRACKET_WEIGHT, NESTING_LIMIT};

const TYPE_ARGUMENTS_WEIGHT: u32 = 4;

#[derive(Clone, Copy, Default, PartialEq)]
enum Bracket {
    #[default]
    Plain,
    /// The parentheses after `if`, `for` or `while`: a statement follows them.
    Header,
    /// `${` in a template.
    Placeholder,
}

/// What is still open inside one pair of brackets.
#[derive(Clone, Copy, Default)]
struct Level {
    bracket: Bracket,
    outside: u32,
    statements: u32,
    operators: u32,
    prefixes: u32,
    conditions: u32,
    angles: u32,
}

impl Level {
    fn weight(&self) -> u32 {
        self.outside
            + self.statements
            + self.operators
            + self.prefixes
            + self.angles * TYPE_ARGUMENTS_WEIGHT
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Previous {
    Operand,
    Operator,
    Dot,
    HeaderKeyword,
    Semicolon,
    Brace,
}

struct Scanner<'a> {
    source: &'a [u8],
    at: usize,
    typescript: bool,
    level: Level,
    outer: Vec<Level>,
    previous: Previous,
    on_new_line: bool,
    /// A `/` before this offset starts no regular expression: an earlier one found no end on this
    /// line.
    no_regex_before: usize,
}

pub(super) fn is_too_deep(source: &str, typescript: bool) -> bool {
    let mut scanner = Scanner {
        source: source.as_bytes(),
        at: 0,
        typescript,
        level: Level::default(),
        outer: Vec::new(),
        previous: Previous::Semicolon,
        on_new_line: false,
        no_regex_before: 0,
    };
    while let Some(&byte) = scanner.source.get(scanner.at) {
        scanner.at += 1;
        scanner.step(byte);
        if scanner.level.weight() > NESTING_LIMIT {
            return true;
        }
    }
    false
}

fn is_word_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$' | b'\\' | 0x80..)
}

impl Scanner<'_> {
    fn rest(&self) -> &[u8] {
        self.source.get(self.at..).unwrap_or_default()
    }

    fn eat(&mut self, expected: u8) -> bool {
        let found = self.rest().first() == Some(&expected);
        self.at += usize::from(found);
        found
    }

    fn step(&mut self, byte: u8) {
        match byte {
            b'\n' | b'\r' => self.on_new_line = true,
            b' ' | b'\t' | 0x0b | 0x0c => {}
            b'/' if self.eat(b'/') => self.skip_line(),
            b'#' if self.at == 1 => self.skip_line(),
            b'/' if self.eat(b'*') => {
                self.at += memchr::memmem::find(self.rest(), b"*/")
                    .map_or(self.rest().len(), |end| end + 2);
            }
            _ => {
                self.previous = if is_word_byte(byte) {
                    self.word()
                } else {
                    self.punctuation(byte)
                };
                self.on_new_line = false;
            }
        }
    }

    fn skip_line(&mut self) {
        self.at += memchr::memchr2(b'\n', b'\r', self.rest()).unwrap_or(self.rest().len());
    }

    fn end_statement(&mut self) {
        self.level = Level {
            bracket: self.level.bracket,
            outside: self.level.outside,
            ..Level::default()
        };
    }

    fn word(&mut self) -> Previous {
        let start = self.at - 1;
        self.at += self
            .rest()
            .iter()
            .take_while(|&&byte| is_word_byte(byte))
            .count();
        let word = &self.source[start..self.at];
        if self.previous == Previous::Dot {
            return Previous::Operand;
        }
        let may_start_statement = matches!(self.previous, Previous::Semicolon | Previous::Brace)
            || (self.previous == Previous::Operand && self.on_new_line);
        match word {
            b"else" | b"while" | b"catch" | b"finally" if may_start_statement => {
                self.level.operators = 0
            }
            b"in" | b"instanceof" | b"as" | b"satisfies" | b"extends" => {}
            _ if may_start_statement => self.end_statement(),
            _ => {}
        }
        match word {
            b"if" | b"for" | b"while" | b"with" => {
                self.level.statements += 1;
                return Previous::HeaderKeyword;
            }
            b"await" if self.previous == Previous::HeaderKeyword => return Previous::HeaderKeyword,
            b"do" => self.level.statements += 1,
            b"yield" | b"extends" | b"new" => self.level.operators += 1,
            b"typeof" | b"void" | b"delete" | b"await" | b"keyof" | b"readonly" => {
                self.level.prefixes += 1
            }
            b"return" | b"throw" | b"case" | b"else" | b"in" | b"instanceof" | b"default" => {}
            _ => return self.operand(),
        }
        Previous::Operator
    }

    fn operand(&mut self) -> Previous {
        self.level.prefixes = 0;
        Previous::Operand
    }

    fn punctuation(&mut self, byte: u8) -> Previous {
        if self.previous == Previous::Semicolon {
            self.end_statement();
        }
        let after_operand = self.previous == Previous::Operand;
        match byte {
            b'"' | b'\'' => return self.string(byte),
            b'`' => return self.template(),
            b'/' if !after_operand && self.skip_regex() => return self.operand(),
            b'(' if self.previous == Previous::HeaderKeyword => self.open(Bracket::Header),
            b'(' | b'[' | b'{' => self.open(Bracket::Plain),
            b')' | b']' | b'}' => return self.close(byte),
            b';' => return Previous::Semicolon,
            b',' => (self.level.operators, self.level.conditions) = (0, 0),
            b'.' if self.rest().starts_with(b"..") => self.at += 2,
            b'.' | b'#' => return Previous::Dot,
            b'?' if self.eat(b'?') => {}
            b'?' if self.rest().starts_with(b".")
                && !self.rest().get(1).is_some_and(u8::is_ascii_digit) => {}
            b'?' => {
                self.level.operators += 1;
                self.level.conditions += 1;
            }
            b':' if self.level.conditions > 0 => self.level.conditions -= 1,
            b'=' | b'!' if self.eat(b'=') => drop(self.eat(b'=')),
            b':' | b'=' | b'@' => {
                self.eat(b'>');
                self.level.operators += 1;
            }
            b'*' if self.eat(b'*') => self.level.operators += 1,
            b'+' | b'-' if after_operand && !self.on_new_line && self.eat(byte) => {
                return Previous::Operand;
            }
            b'!' if after_operand && !self.on_new_line => return Previous::Operand,
            b'!' | b'~' | b'+' | b'-' => self.level.prefixes += 1,
            b'<' if self.typescript => self.level.angles += 1,
            b'>' => self.level.angles = self.level.angles.saturating_sub(1),
            _ => {}
        }
        Previous::Operator
    }

    fn open(&mut self, bracket: Bracket) {
        self.outer.push(self.level);
        self.level = Level {
            bracket,
            outside: self.level.weight() + BRACKET_WEIGHT,
            ..Level::default()
        };
    }

    fn close(&mut self, byte: u8) -> Previous {
        let closed = self.level.bracket;
        self.level = self.outer.pop().unwrap_or(self.level);
        self.level.prefixes = 0;
        match closed {
            Bracket::Placeholder => self.template(),
            Bracket::Header => Previous::Operator,
            Bracket::Plain if byte == b'}' => Previous::Brace,
            Bracket::Plain => Previous::Operand,
        }
    }

    fn string(&mut self, quote: u8) -> Previous {
        while let Some(found) = memchr::memchr3(quote, b'\\', b'\n', self.rest()) {
            self.at += found + 1;
            if self.source[self.at - 1] != b'\\' {
                return self.operand();
            }
            self.at += if self.rest().starts_with(b"\r\n") {
                2
            } else {
                1
            };
        }
        self.at = self.source.len();
        Previous::Operand
    }

    fn template(&mut self) -> Previous {
        while let Some(found) = memchr::memchr3(b'`', b'\\', b'$', self.rest()) {
            self.at += found + 1;
            let special = self.source[self.at - 1];
            match special {
                b'`' => return self.operand(),
                b'\\' => self.at += 1,
                _ if self.eat(b'{') => {
                    self.open(Bracket::Placeholder);
                    return Previous::Operator;
                }
                _ => {}
            }
        }
        self.at = self.source.len();
        Previous::Operand
    }

    fn skip_regex(&mut self) -> bool {
        if self.at < self.no_regex_before {
            return false;
        }
        let (mut end, mut in_class) = (self.at, false);
        while let Some(&byte) = self.source.get(end).filter(|&&byte| byte != b'\n') {
            end += 1;
            match byte {
                b'\\' => end += 1,
                b'[' | b']' => in_class = byte == b'[',
                b'/' if !in_class => {
                    self.at = end;
                    return true;
                }
                _ => {}
            }
        }
        self.no_regex_before = end;
        false
    }
}
