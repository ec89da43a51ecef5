//! Reads shell lines for what they do: those of install scripts, and the commands that code starts.
//!
//! It takes every branch, and knows no more of the syntax than Unix shells, `cmd` and PowerShell
//! have in common. A shell parser would refuse the other two, and lines with unknown parts.

mod network;
mod programs;
mod words;

use std::collections::HashMap;
use std::rc::Rc;

use mcp_vet_engine::facts::{FlowSource, Location};

use super::action::{Action, Traced, is_hole, source_of_file, source_of_text};
pub(crate) use programs::is_script;

/// How deep substitutions and `sh -c` are followed.
const DEPTH_LIMIT: u32 = 8;
const BYTE_LIMIT: usize = 4 << 20;

/// What a line did, and what its output is made of.
#[derive(Default)]
pub(crate) struct Ran {
    pub(crate) actions: Vec<Action>,
    pub(crate) output: Vec<Traced>,
}

impl Ran {
    pub(crate) fn extend(&mut self, other: Self) {
        self.actions.extend(other.actions);
        self.output.extend(other.output);
    }
}

/// A word after its expansions, and the sources of what was put into it.
#[derive(Clone, Default)]
struct Word {
    text: String,
    sources: Vec<Traced>,
}

impl Word {
    /// Whether all that it says comes from elsewhere.
    fn is_computed(&self) -> bool {
        self.text.trim().chars().all(is_hole)
    }
}

#[derive(Default)]
struct Command {
    words: Vec<Word>,
    /// What is piped or redirected into it.
    input: Vec<Traced>,
    /// Whether the command before it in a pipeline is a shell.
    follows_shell: bool,
    /// The files that it is redirected to, and from.
    written: Vec<Word>,
    read: Vec<Word>,
}

pub(crate) struct Shell {
    /// Where the current command stands.
    at: Location,
    /// The sources behind each placeholder in a line that code has put together.
    holes: HashMap<char, Vec<Traced>>,
    variables: HashMap<String, Word>,
    functions: HashMap<String, Rc<str>>,
    /// What earlier commands wrote to each path.
    files: HashMap<String, Vec<Traced>>,
    depth: u32,
    /// Functions and variables let a short script say much, so what is read and kept has a limit.
    bytes_left: usize,
    actions: Vec<(Action, Location)>,
}

impl Shell {
    pub(crate) fn at(at: Location, holes: HashMap<char, Vec<Traced>>) -> Self {
        Self {
            at,
            holes,
            variables: HashMap::new(),
            functions: HashMap::new(),
            files: HashMap::new(),
            depth: 0,
            bytes_left: BYTE_LIMIT,
            actions: Vec::new(),
        }
    }

    /// Reads a script whose first line stands where the shell is. Also returns where a limit ended
    /// the reading, if one did.
    pub(crate) fn run_script(
        mut self,
        script: &str,
    ) -> (Vec<(Action, Location)>, Option<Location>) {
        self.script(script, Vec::new());
        (self.actions, (self.bytes_left == 0).then_some(self.at))
    }

    /// Reads a program with its arguments, or one word that is a whole line.
    pub(crate) fn run_words(mut self, words: &[String], input: Vec<Traced>) -> Ran {
        // The line has no lines of its own in the file.
        self.depth = 1;
        let output = match words {
            [first, ..] if words.len() == 1 || first.contains(' ') => {
                self.script(&words.join(" "), input)
            }
            _ => {
                let words = words.iter().map(|text| self.literal_word(text)).collect();
                self.run(Command {
                    words,
                    input,
                    ..Command::default()
                })
            }
        };
        Ran {
            actions: self.actions.into_iter().map(|(action, _)| action).collect(),
            output,
        }
    }

    fn literal_word(&self, text: &str) -> Word {
        let behind = text
            .chars()
            .filter_map(|character| self.holes.get(&character));
        Word {
            text: text.to_owned(),
            sources: behind.flatten().cloned().collect(),
        }
    }

    fn traced(&self, source: FlowSource) -> Traced {
        Traced::new(source, self.at.clone())
    }

    fn act(&mut self, actions: impl IntoIterator<Item = Action>) {
        for action in actions {
            self.spend(action.bytes());
            self.actions.push((action, self.at.clone()));
        }
    }

    fn spend(&mut self, bytes: usize) {
        self.bytes_left = self.bytes_left.saturating_sub(bytes);
    }

    /// The sources of a word's own text, and of what was put into it.
    fn content_of(&self, word: &Word) -> Vec<Traced> {
        let own = source_of_text(&word.text).map(|source| self.traced(source));
        word.sources.iter().cloned().chain(own).collect()
    }

    fn content_of_file(&self, path: &str) -> Vec<Traced> {
        let private = source_of_file(path).map(|source| self.traced(source));
        let written = self.files.get(path).into_iter().flatten().cloned();
        written.chain(private).collect()
    }

    fn save(&mut self, path: &str, content: Vec<Traced>) {
        let known = self.files.entry(path.to_owned()).or_default();
        words::add_new(known, content.clone());
        self.act([Action::Saves(path.to_owned(), content)]);
    }
}
