//! Follows a command through its wrappers, down to what it would really run.

use std::cell::Cell;
use std::collections::HashSet;
use std::rc::Rc;

use mcp_vet_engine::{Ecosystem, Subject};
use mcp_vet_engine::{Message, PackageRef, say};

use crate::arguments::{Arguments, OptionsEnd, lists};
use crate::install;
use crate::launchers::{LAUNCHERS, LOCAL_RUNNERS, Launcher, Starts, Wanted};
use crate::{endpoint, secrets, shell, word};

use crate::names;

const WRAPPERS_FOLLOWED: usize = 8;
/// Each step reads the rest of the line again, and a wrapper's words can be tried in several ways.
const STEPS_TAKEN: usize = 100;

/// What the commands around a command have set up for it.
#[derive(Clone, Default)]
pub(crate) struct Surroundings {
    pub(crate) variables: Vec<(String, String)>,
    /// The wrappers that are packages.
    pub(crate) companions: Vec<PackageRef>,
    pub(crate) registries: Vec<String>,
    depth: usize,
    /// Counted for all that one outermost command leads to.
    steps: Rc<Cell<usize>>,
}

pub(crate) fn unsupported(reason: Message) -> Subject {
    Subject {
        unsupported: vec![reason],
        ..Subject::default()
    }
}

pub(crate) fn local(program: &str) -> Subject {
    let file = program.rsplit(['/', '\\']).next().unwrap_or_default();
    let first_word = file.split_whitespace().next().unwrap_or_default();
    unsupported(say::unsupported_local(shell::program(&secrets::mask(
        first_word,
    ))))
}

/// Whether a line that starts with this word is a command.
pub(crate) fn is_known(word: &str) -> bool {
    // An address may end in a program's name, as in `/mcp`.
    if word.contains("://") {
        return false;
    }
    let program = shell::program(word);
    let mut commands = LAUNCHERS
        .iter()
        .flat_map(|launcher| launcher.commands.split(','));
    lists(LOCAL_RUNNERS, &program)
        || commands.any(|command| command.split_whitespace().next() == Some(&program))
}

/// The row for a program, with its arguments sorted by that row's rules.
pub(crate) fn find(program: &str, words: &[String]) -> Option<(&'static Launcher, Arguments)> {
    LAUNCHERS.iter().find_map(|launcher| {
        let end = match launcher.starts {
            Starts::Packages(_, Wanted::OneToRun(end)) => end,
            Starts::Packages(_, Wanted::EveryOperand) | Starts::Bridge | Starts::Clone => {
                OptionsEnd::AtDoubleDash
            }
            _ => OptionsEnd::AtFirstOperand,
        };
        let arguments = launcher.commands.split(',').find_map(|command| {
            let command: Vec<_> = command.split_whitespace().collect();
            let subcommands = command.strip_prefix(&[program])?;
            Arguments::parse(words, subcommands, launcher.switches, end)
        })?;
        Some((launcher, arguments))
    })
}

impl Surroundings {
    /// What the commands of a script run. Every one counts.
    pub(crate) fn script(&self, script: &str) -> Vec<Subject> {
        let mut surroundings = self.clone();
        let mut found = Vec::new();
        for words in shell::commands(script) {
            let started = surroundings.command(&words);
            if started.is_empty() {
                surroundings.set(&words);
            }
            let starts_what_was_installed = !shell::is_path(&words[0])
                && !is_known(&words[0])
                && found.iter().any(Subject::is_checkable)
                && !started.iter().any(Subject::is_checkable);
            if !starts_what_was_installed {
                found.extend(started);
            }
        }
        found
    }

    /// Notes the variables that these words assign.
    pub(crate) fn set(&mut self, words: &[String]) {
        let assigned = words.iter().filter_map(|word| shell::assignment(word));
        self.variables
            .extend(assigned.map(|(name, value)| (name.to_owned(), value.to_owned())));
        // PowerShell allows spaces around the sign.
        if let [name, sign, value] = words
            && sign == "="
        {
            self.set(&[format!("{name}={value}")]);
        }
    }

    /// What one command runs. What cannot be checked gives a subject that says why.
    pub(crate) fn command(&self, words: &[String]) -> Vec<Subject> {
        if self.depth > 0 {
            return self.follow(words);
        }
        self.steps.set(0);
        let mut found = self.follow(words);
        // The wrappers that were read say nothing about what they go on to start.
        if self.steps.get() > STEPS_TAKEN {
            found.push(unsupported(say::unsupported_entry()));
        }
        found
    }

    fn follow(&self, words: &[String]) -> Vec<Subject> {
        if self.depth == WRAPPERS_FOLLOWED {
            self.steps.set(usize::MAX);
        }
        if self.steps.get() > STEPS_TAKEN {
            return Vec::new();
        }
        let mut inner = Self {
            depth: self.depth + 1,
            ..self.clone()
        };
        let assignments = words
            .iter()
            .take_while(|word| shell::assignment(word).is_some())
            .count();
        inner.set(&words[..assignments]);
        match &words[assignments..] {
            [] => Vec::new(),
            [_, sign, _] if sign == "=" => Vec::new(),
            [first, words @ ..] => {
                inner
                    .through(&shell::program(first), words)
                    .unwrap_or_else(|| {
                        // An unknown wrapper is itself local code, whatever it goes on to start.
                        let mut found = inner.wrapped_in(words).unwrap_or_default();
                        found.push(local(first));
                        found
                    })
            }
        }
    }

    /// What a launcher or a wrapper starts. None if it is neither, or if that is local code.
    pub(crate) fn through(&self, program: &str, words: &[String]) -> Option<Vec<Subject>> {
        let (launcher, arguments) = find(program, words)?;
        self.steps.update(|steps| steps.saturating_add(1));
        if self.steps.get() > STEPS_TAKEN {
            return Some(Vec::new());
        }
        let after = |is_mark: &dyn Fn(&str) -> bool| {
            words
                .iter()
                .position(|word| is_mark(word))
                .map(|mark| &words[mark + 1..])
        };
        match launcher.starts {
            Starts::Packages(installer, wanted) => {
                install::packages(self, installer, wanted, &arguments)
            }
            Starts::Command => Some(self.command(&arguments.operands)),
            Starts::CommandAfterDashes => match after(&|word| word == "--") {
                Some(command) => Some(self.command(command)),
                None => Some(self.command(&arguments.operands)),
            },
            Starts::Script(flag) => {
                let flag = secrets::pattern(flag);
                Some(self.script(&shell::script_of(after(&|word| flag.is_match(word))?)))
            }
            Starts::File => self.file(words),
            Starts::Module => {
                let command = after(&|word| word == "-m")?;
                is_known(command.first()?).then(|| self.command(command))
            }
            Starts::Bridge => self.bridged(&arguments, words),
            Starts::Image => self.image(&arguments.operands),
            Starts::Clone => Some(vec![word::of_repository(arguments.operands.first()?).ok()?]),
            Starts::Unknown => None,
            Starts::Nothing => Some(Vec::new()),
        }
    }

    /// The image, and whatever it is told to fetch and run inside.
    fn image(&self, operands: &[String]) -> Option<Vec<Subject>> {
        let (reference, command) = operands.split_first()?;
        let image = names::of(Ecosystem::Oci)
            .parse(reference)
            .filter(|image| !image.name().starts_with("localhost"));
        let server = image.and_then(|image| word::of_private_package(image).ok());
        let server =
            server.unwrap_or_else(|| unsupported(say::unsupported_image(secrets::mask(reference))));
        let mut found = self.wrapped_in(command).unwrap_or_default();
        found.push(self.around(server));
        Some(found)
    }

    /// Where an interpreter is given a launcher's code, or Deno an npm package.
    fn file(&self, words: &[String]) -> Option<Vec<Subject>> {
        let is_launcher = |word: &String| word.ends_with("-cli.js") && is_known(word);
        if let Some(start) = words.iter().position(is_launcher) {
            return Some(self.command(&words[start..]));
        }
        let start = words.iter().position(|word| word.starts_with("npm:"))?;
        self.through("npx", &words[start..])
    }

    fn bridged(&self, arguments: &Arguments, words: &[String]) -> Option<Vec<Subject>> {
        if let Some(script) = arguments.value("--stdio") {
            return Some(self.script(script));
        }
        let operands = &arguments.operands;
        if operands.first().is_some_and(|first| is_known(first)) {
            let start = words.iter().position(|word| *word == operands[0])?;
            return Some(self.command(&words[start..]));
        }
        let named = arguments.values("--sse --streamableHttp --url");
        let url = named
            .chain(operands.iter().map(String::as_str))
            .find_map(endpoint::clean_private)?;
        Some(vec![self.around(Subject {
            endpoints: vec![url],
            ..Subject::default()
        })])
    }

    /// What an unknown program goes on to start: a launch line as its arguments, or after `--`.
    pub(crate) fn wrapped_in(&self, words: &[String]) -> Option<Vec<Subject>> {
        let after_dashes = words
            .iter()
            .position(|word| word == "--")
            .map(|dashes| dashes + 1);
        [Some(0), after_dashes]
            .into_iter()
            .flatten()
            .find_map(|start| {
                let command = &words[start..];
                let found = is_known(command.first()?).then(|| self.command(command))?;
                found.iter().any(Subject::is_checkable).then_some(found)
            })
    }

    /// Adds the wrappers and registries that the way to a server has passed.
    pub(crate) fn around(&self, mut subject: Subject) -> Subject {
        let named = subject.packages.iter().chain(&subject.companions);
        let mut known: HashSet<_> = named.cloned().collect();
        let companions = self.companions.iter().cloned();
        let new = companions.filter(|companion| known.insert(companion.clone()));
        subject.companions.extend(new);
        subject.registries.clone_from(&self.registries);
        subject
    }
}
