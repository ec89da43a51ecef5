//! Follows a command through its wrappers, down to what it would really run.
//!
//! Each command, flag and variable is followed, or is in a table of those that cannot change what
//! runs, or is noted as not followed.

pub(crate) mod arguments;
mod flags;
mod install;
mod launchers;
pub(crate) mod places;
pub(crate) mod shell;
mod started;
mod variables;
mod wrappers;

use std::cell::Cell;
use std::collections::BTreeMap;
use std::rc::Rc;

use arguments::Role;
pub(crate) use install::is_called_after;
use jiff::Timestamp;
pub(crate) use launchers::is_known;
use launchers::{Recognised, Starts};
use mcp_vet_engine::{PackageRef, Subject, UnfollowedKind};
use shell::{Dialect, Script};
pub(crate) use started::{Started, withhold};
use variables::Variables;

use crate::{repository_url, shown};

const WRAPPERS_FOLLOWED: usize = 8;
/// Each step reads the rest of the line again, and a wrapper's words can be tried in several ways.
const STEPS_TAKEN: usize = 200;
const VARIABLES_READ: usize = 500;

/// What the commands around a command have set up for it.
#[derive(Clone, Default)]
pub(crate) struct Surroundings {
    pub(crate) variables: Variables,
    /// The folder that commands run in, if one was named.
    pub(crate) folder: Option<String>,
    /// Whether the code in that folder is itself what is checked, as a clone's or a bundle's is.
    pub(crate) has_own_code: bool,
    /// The wrappers that are packages.
    companions: Vec<PackageRef>,
    extras: BTreeMap<String, Vec<String>>,
    registries: Vec<String>,
    published_before: Option<Timestamp>,
    /// The packages whose programs can be called.
    installed: Vec<PackageRef>,
    /// The revision that a clone was moved to.
    checked_out: Option<String>,
    depth: usize,
    /// Counted for all that one outermost command leads to.
    steps: Rc<Cell<usize>>,
}

impl Surroundings {
    pub(crate) fn around_own_code() -> Self {
        Self {
            has_own_code: true,
            ..Self::default()
        }
    }

    /// What the commands of a script run. Every one counts.
    pub(crate) fn script(&self, text: &str, dialect: Dialect) -> Started {
        let (script, mut inside) = (Script::parse(text, dialect), self.clone());
        let commands = script.commands.iter().map(|words| inside.command(words));
        let mut started = commands.collect::<Started>().and(script.unfollowed);
        inside.move_clones(&mut started.servers);
        shown::hide_pieces_of_values(&mut started.unfollowed, text);
        started
    }

    /// What one command runs. It may also prepare for later ones.
    pub(crate) fn command(&mut self, words: &[String]) -> Started {
        if self.depth == 0 {
            self.steps.set(0);
        }
        if !self.take_step() {
            return vec![shown::unfollowed_syntax()].into();
        }
        // PowerShell allows spaces around the sign.
        if let [name, sign, value] = words
            && sign == "="
        {
            return self.assign(&[format!("{name}={value}")]);
        }
        let is_assignment = |word: &&String| shell::assignment(word).is_some();
        let (assignments, words) = words.split_at(words.iter().take_while(is_assignment).count());
        let Some((first, words)) = words.split_first() else {
            return self.assign(assignments);
        };
        let path = self.variables.expand(first);
        let recognised = launchers::find(&shell::program(&path), words);
        let started = match recognised.filter(|_| !path.contains("://")) {
            Some(recognised) => {
                let is_stranger = !places::is_installed(&path) && path != ".";
                let stranger = is_stranger.then(|| self.local(&path));
                self.run(&recognised, assignments, words)
                    .and(stranger.unwrap_or_default())
            }
            None => self.unknown(&path, words),
        };
        started.showing(first, &shown::name(shown::file_name(&path)))
    }

    /// False once a line has asked for too much work.
    fn take_step(&self) -> bool {
        let is_too_much =
            self.depth >= WRAPPERS_FOLLOWED || self.variables.all().len() > VARIABLES_READ;
        let cost = if is_too_much { STEPS_TAKEN } else { 1 };
        self.steps.update(|steps| steps + cost);
        self.steps.get() <= STEPS_TAKEN
    }

    fn assign(&mut self, words: &[String]) -> Started {
        let mut started = Started::default();
        for word in words {
            if let Some((name, value)) = shell::assignment(word) {
                self.variables.set(name, value);
                started.variables.push((name.to_owned(), value.to_owned()));
                started = started.showing(word, &shown::assignment(name));
            }
        }
        started
    }

    /// Runs a command that a row describes, and keeps what it prepares for later ones.
    fn run(&mut self, known: &Recognised, assignments: &[String], words: &[String]) -> Started {
        let operands = &known.arguments.operands;
        let started = match known.starts {
            Starts::Variables => self.assign(operands),
            Starts::Folder => {
                self.enter(operands.last().map_or("~", String::as_str));
                Started::default()
            }
            Starts::Checkout => self.check_out(operands).and(known.unfollowed_flags()),
            _ => {
                let mut inside = self.clone();
                let mut started = inside.assign(assignments).and(inside.through(known, words));
                self.remember(&mut started, known.starts);
                started
            }
        };
        let subcommands = known.command.iter();
        subcommands.fold(started, |started, word| started.showing(word, word))
    }

    fn remember(&mut self, started: &mut Started, starts: Starts) {
        self.has_own_code |= started.servers.iter().any(|server| server.is_cloned);
        if !matches!(starts, Starts::Packages(_, launchers::Wanted::OneToRun(_))) {
            for server in &mut started.servers {
                server.private.installs |= matches!(starts, Starts::Packages(..));
                self.installed.extend(server.packages.iter().cloned());
            }
        }
    }

    fn enter(&mut self, folder: &str) {
        let folder = self.variables.expand(folder);
        self.folder = Some(places::joined(self.folder.as_deref(), &folder));
    }

    /// What a launcher or a wrapper starts.
    fn through(&self, known: &Recognised, words: &[String]) -> Started {
        if !self.take_step() {
            return vec![shown::unfollowed_syntax()].into();
        }
        let arguments = &known.arguments;
        let mut inside = Self {
            depth: self.depth + 1,
            ..self.clone()
        };
        let assigned = [Role::Variable, Role::VariableInTwo].map(|role| arguments.values(role));
        let assigned: Vec<_> = assigned.into_iter().flatten().map(str::to_owned).collect();
        let assigned = inside.assign(&assigned);
        if let Some(folder) = arguments.value(Role::Folder) {
            inside.enter(folder);
        }
        let loaded: Vec<_> = inside.variables.unfollowed().collect();
        let started = match known.starts {
            Starts::Packages(installer, wanted) => {
                install::packages(inside, known, installer, wanted)
            }
            Starts::Nothing | Starts::Variables | Starts::Folder | Starts::Checkout => {
                return Started::default();
            }
            _ => inside.wrapper(known, words),
        };
        let started = started.and(known.unfollowed_flags()).and(assigned);
        // Local code is no more unchecked for what it loads.
        match started.servers.is_empty() {
            true => started,
            false => started.and(loaded),
        }
    }

    /// A program that no row describes.
    fn unknown(&self, path: &str, words: &[String]) -> Started {
        if path.contains(['/', '\\']) || places::is_source_file(path) {
            return self.local(path).and(self.wrapped_in(words));
        }
        let program = shell::program(path);
        let stranger = match self.is_installed(&program) {
            true => Started::default(),
            false => Started::unfollowed(UnfollowedKind::Command, &program),
        };
        let loaded = Vec::from_iter(self.variables.unfollowed());
        stranger.and(loaded).and(self.wrapped_in(words))
    }

    /// Whether a program or a module is called after a package that was installed for it.
    pub(crate) fn is_installed(&self, program: &str) -> bool {
        let mut packages = self.installed.iter();
        packages.any(|package| is_called_after(package.name(), program))
    }

    /// A script, a program or a project on this computer.
    fn local(&self, path: &str) -> Started {
        let whole = places::joined(self.folder.as_deref(), path);
        let leaves_folder =
            places::is_absolute(path) || whole.contains("://") || whole.contains("..");
        let companions = self.companions.clone();
        if self.has_own_code && !leaves_folder {
            return Started {
                companions,
                ..Started::default()
            };
        }
        let name = shown::file_name(path).split_whitespace().next();
        let is_readable = mcp_vet_engine::language_of(path).is_some() && !path.contains("://");
        Started {
            scripts: Vec::from_iter(is_readable.then_some(whole)),
            companions,
            ..Started::unfollowed(UnfollowedKind::LocalCode, name.unwrap_or("."))
        }
    }

    /// What a program goes on to start: a launch line as its arguments, or after `--`.
    fn wrapped_in(&self, words: &[String]) -> Started {
        let dashes = words.iter().position(|word| word == "--");
        let starts = [Some(0), dashes.map(|dashes| dashes + 1)].into_iter();
        let commands = starts.flatten().map(|start| &words[start..]);
        let mut inside = Self {
            depth: self.depth + 1,
            ..self.clone()
        };
        let is_something = |started: &Started| {
            !started.servers.is_empty()
                || !started.scripts.is_empty()
                || started.unfollowed.contains(&shown::unfollowed_syntax())
        };
        commands
            .filter(|command| command.first().is_some_and(|first| is_known(first)))
            .map(|command| inside.command(command))
            .find(is_something)
            .unwrap_or_default()
    }

    /// Adds the wrappers and registries that the way to a server has passed.
    fn around(&self, mut server: Subject) -> Subject {
        for companion in &self.companions {
            if !server.packages.contains(companion) && !server.companions.contains(companion) {
                server.companions.push(companion.clone());
            }
        }
        server.extras.extend(self.extras.clone());
        server.registries.clone_from(&self.registries);
        server.published_before = self.published_before;
        server
    }

    fn check_out(&mut self, operands: &[String]) -> Started {
        match operands {
            [revision] if self.has_own_code && repository_url::is_revision(revision) => {
                let is_first = self.checked_out.replace(revision.clone()).is_none();
                let unclear =
                    (!is_first).then(|| Started::unfollowed(UnfollowedKind::Command, "git"));
                unclear.unwrap_or_default().showing(revision, revision)
            }
            _ => Started::unfollowed(UnfollowedKind::Command, "git"),
        }
    }

    /// Puts the clones among these servers on the revision that was checked out.
    pub(crate) fn move_clones(&self, servers: &mut [Subject]) {
        for clone in servers.iter_mut().filter(|server| server.is_cloned) {
            clone.branch = self.checked_out.clone().or(clone.branch.take());
        }
    }
}

impl Recognised {
    fn unfollowed_flags(&self) -> Started {
        self.arguments.unfollowed(variables::is_harmless).into()
    }
}
