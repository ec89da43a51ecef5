//! Splits a script into commands and words, and expands those.

use std::sync::LazyLock;

use regex::Regex;

use super::{Command, DEPTH_LIMIT, Shell, Word};
use crate::pattern;
use crate::recognise::action::{GAP, Traced, is_hole, source_of_text, source_of_variable};

/// Variables can double a word with each line, so what it holds has a limit.
const WORD_BYTES: usize = 1 << 14;
/// What reading one command is taken to cost.
const COMMAND_BYTES: usize = 128;
const SOURCE_LIMIT: usize = 32;

pub(super) fn add_new(known: &mut Vec<Traced>, more: Vec<Traced>) {
    for traced in more {
        if known.len() < SOURCE_LIMIT && !known.contains(&traced) {
            known.push(traced);
        }
    }
}

struct Cursor<'s> {
    rest: &'s str,
    /// The word that ends the here-document which starts on the next line.
    document_end: Option<String>,
}

impl<'s> Cursor<'s> {
    fn peek(&self) -> Option<char> {
        self.rest.chars().next()
    }

    fn next(&mut self) -> Option<char> {
        let character = self.peek()?;
        self.rest = &self.rest[character.len_utf8()..];
        Some(character)
    }

    fn eat(&mut self, text: &str) -> bool {
        let rest = self.rest.strip_prefix(text);
        self.rest = rest.unwrap_or(self.rest);
        rest.is_some()
    }

    fn take_while(&mut self, goes_on: impl Fn(char) -> bool) -> &'s str {
        let (taken, rest) = self
            .rest
            .split_at(self.rest.find(|it| !goes_on(it)).unwrap_or(self.rest.len()));
        self.rest = rest;
        taken
    }

    /// Up to the closing character, which is stepped over.
    fn until(&mut self, close: char) -> &'s str {
        let taken = self.take_while(|character| character != close);
        self.next();
        taken
    }

    /// Up to the bracket that closes the one which was just passed.
    fn bracketed(&mut self, [open, close]: [char; 2]) -> &'s str {
        let (start, mut depth) = (self.rest, 1);
        while let Some(character) = self.next() {
            match character {
                _ if character == open => depth += 1,
                _ if character != close => {}
                _ if depth == 1 => return &start[..start.len() - self.rest.len() - 1],
                _ => depth -= 1,
            }
        }
        start
    }

    /// The name and the body, if a function is defined here.
    fn function(&mut self) -> Option<(&'s str, &'s str)> {
        static HEAD: LazyLock<Regex> = pattern!(r"(?-u)^[ \t]*(?:function +)?([\w-]+) *\(\)\s*\{");
        let head = HEAD.captures(self.rest)?;
        self.rest = &self.rest[head[0].len()..];
        Some((head.get(1)?.as_str(), self.bracketed(['{', '}'])))
    }

    fn skip_spaces(&mut self) {
        while self.eat(" ") || self.eat("\t") || self.eat("\r") || self.eat("\\\n") {}
    }

    fn document(&mut self) -> &'s str {
        let (start, Some(end)) = (self.rest, self.document_end.take()) else {
            return "";
        };
        while !self.rest.is_empty() && self.until('\n').trim() != end {}
        &start[..start.len() - self.rest.len()]
    }
}

impl Shell {
    /// Returns the sources of its output.
    pub(super) fn script(&mut self, script: &str, input: Vec<Traced>) -> Vec<Traced> {
        if self.depth >= DEPTH_LIMIT {
            return Vec::new();
        }
        let counts_lines = self.depth == 0;
        self.spend(if counts_lines { 0 } else { script.len() });
        self.depth += 1;
        let mut cursor = Cursor {
            rest: script,
            document_end: None,
        };
        let mut output = Vec::new();
        let mut command = Command {
            input,
            ..Command::default()
        };
        while !cursor.rest.is_empty() && self.bytes_left > 0 {
            let start = cursor.rest;
            if let Some((name, body)) = cursor.function() {
                self.functions.insert(name.to_owned(), body.into());
            }
            let is_piped = self.read_command(&mut cursor, &mut command);
            self.spend(COMMAND_BYTES);
            let is_shell = command.is_shell();
            let own_output = self.run(std::mem::take(&mut command));
            if is_piped {
                (command.input, command.follows_shell) = (own_output, is_shell);
            } else {
                add_new(&mut output, own_output);
            }
            if counts_lines {
                let passed = &start[..start.len() - cursor.rest.len()];
                self.at.line += passed.matches('\n').count() as u32;
            }
        }
        self.depth -= 1;
        output
    }

    /// Returns whether a pipe ends it.
    fn read_command(&mut self, cursor: &mut Cursor, command: &mut Command) -> bool {
        loop {
            cursor.skip_spaces();
            if cursor.eat("<<<") {
                let text = self.word(cursor);
                command.input.extend(self.content_of(&text));
            } else if cursor.eat("<<") {
                cursor.eat("-");
                cursor.document_end = Some(self.word(cursor).text);
            } else if ["&>>", "&>", ">>", ">&", ">"]
                .iter()
                .any(|it| cursor.eat(it))
            {
                command.written.push(self.word(cursor));
            } else if !cursor.rest.starts_with("<(")
                && ["<>", "<&", "<"].iter().any(|it| cursor.eat(it))
            {
                command.read.push(self.word(cursor));
            } else if cursor.eat("#") {
                cursor.take_while(|character| character != '\n');
            } else if cursor.eat("\n") {
                command
                    .input
                    .extend(source_of_text(cursor.document()).map(|it| self.traced(it)));
                return false;
            } else if cursor.rest.is_empty()
                || ["||", "&&", "&", ";", ")"].iter().any(|it| cursor.eat(it))
            {
                return false;
            } else if cursor.eat("|") {
                cursor.take_while(char::is_whitespace);
                return true;
            } else {
                let word = self.word(cursor);
                // As in `2>&1`.
                let is_descriptor = word.text.len() == 1
                    && word.text.parse::<u8>().is_ok()
                    && cursor.rest.starts_with(['<', '>']);
                if !is_descriptor {
                    command.words.push(word);
                }
            }
        }
    }

    fn word(&mut self, cursor: &mut Cursor) -> Word {
        cursor.skip_spaces();
        let (mut word, mut is_quoted) = (Word::default(), false);
        while let Some(character) = cursor.peek() {
            if !is_quoted && " \t\r\n;&|<>)".contains(character) && !cursor.rest.starts_with("<(") {
                break;
            }
            cursor.next();
            let part = match character {
                '"' => {
                    is_quoted = !is_quoted;
                    continue;
                }
                '\'' if !is_quoted => self.literal_word(cursor.until('\'')),
                '\\' if cursor.rest.starts_with(['"', '\'', '$', '`', ' ', '\\']) => {
                    word.text.extend(cursor.next());
                    continue;
                }
                '`' => self.substitution(cursor.until('`')),
                '$' | '<' if cursor.eat("(") => self.substitution(cursor.bracketed(['(', ')'])),
                '(' if !is_quoted => {
                    // A group, or in PowerShell an expression.
                    let mut group = self.substitution(cursor.bracketed(['(', ')']));
                    group.text = "(".into();
                    group
                }
                '$' => self.variable(cursor),
                _ if is_hole(character) => self.literal_word(&character.to_string()),
                _ => {
                    word.text.push(character);
                    continue;
                }
            };
            self.spend(part.text.len() + part.sources.len() * size_of::<Traced>());
            if self.bytes_left == 0 {
                cursor.rest = "";
            }
            if word.text.len() + part.text.len() <= WORD_BYTES {
                word.text += &part.text;
            }
            add_new(&mut word.sources, part.sources);
        }
        word
    }

    fn substitution(&mut self, script: &str) -> Word {
        Word {
            text: GAP.into(),
            sources: self.script(script, Vec::new()),
        }
    }

    fn variable(&mut self, cursor: &mut Cursor) -> Word {
        let (name, default) = match cursor.eat("{") {
            true => {
                let inside = cursor.until('}');
                inside.split_once(":-").unwrap_or((inside, ""))
            }
            false => {
                cursor.eat("env:");
                (
                    cursor.take_while(|it| it.is_ascii_alphanumeric() || it == '_'),
                    "",
                )
            }
        };
        if let Some(known) = self.variables.get(name) {
            return known.clone();
        }
        Word {
            text: match (name, default) {
                ("", _) => "$".into(),
                ("HOME" | "USERPROFILE", _) => "~".into(),
                (_, "") => GAP.into(),
                _ => default.into(),
            },
            sources: Vec::from_iter(source_of_variable(name).map(|it| self.traced(it))),
        }
    }
}
