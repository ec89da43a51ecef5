//! The packages that `npx`, `uvx` and their like would fetch: the server, and its companions.

use jiff::Timestamp;
use mcp_vet_engine::{PackageRef, Subject, UnfollowedKind, say};

use super::arguments::{Arguments, Role};
use super::launchers::{self, Installer, Recognised, Starts, Wanted};
use super::shell::Dialect;
use super::{Started, Surroundings, places, variables};
use crate::names::{self, Requested};
use crate::{endpoint, repository_url, shown, word};

const COMPANIONS_READ: usize = 24;
/// A shorter name would be found in any package's.
const SHORTEST_PROGRAM: usize = 4;

struct Install<'a> {
    surroundings: Surroundings,
    installer: &'a Installer,
    program: &'a str,
    arguments: &'a Arguments,
    /// All that it leads to besides its servers and companions.
    aside: Started,
}

pub(super) fn packages(
    surroundings: Surroundings,
    known: &Recognised,
    installer: &Installer,
    wanted: Wanted,
) -> Started {
    let mut install = Install {
        surroundings,
        installer,
        program: known.command[0],
        arguments: &known.arguments,
        aside: Started::default(),
    };
    let named = install.read_variables();
    let started = install.start(named, wanted);
    started.and(install.aside)
}

impl Install<'_> {
    fn note(&mut self, part: Started) {
        self.aside = std::mem::take(&mut self.aside).and(part);
    }

    /// Notes the registries that flags and variables name. Gives the packages that variables name.
    fn read_variables(&mut self) -> Vec<String> {
        let all = self.surroundings.variables.clone();
        let mut registries: Vec<_> = self.arguments.values(Role::Registry).collect();
        let mut packages = Vec::new();
        for (name, role, value) in all.of_installer(self.installer) {
            // Whether a script has exported a variable by now is not worked out.
            let chooses_release = matches!(
                role,
                Role::Package
                    | Role::Companion
                    | Role::Script
                    | Role::Tag
                    | Role::Before
                    | Role::Project
            );
            if chooses_release || !variables::is_harmless(role, value) {
                self.note(Started::unfollowed(UnfollowedKind::Variable, name));
            }
            packages.extend((role == Role::Package).then(|| value.to_owned()));
            registries.extend((role == Role::Registry).then_some(value));
        }
        for origin in registries.iter().flat_map(|it| origins(&all.expand(it))) {
            if !self.surroundings.registries.contains(&origin) {
                self.surroundings.registries.push(origin);
            }
        }
        packages
    }

    fn start(&mut self, mut specs: Vec<String>, wanted: Wanted) -> Started {
        let arguments = self.arguments;
        if let Some(address) = arguments.value(Role::Git) {
            let revision = arguments.value(Role::Revision).unwrap_or_default();
            return repository_url::parse_at_revision(&format!("{address}#{revision}"))
                .map_or_else(|| self.nothing_to_check(), Started::from);
        }
        for project in arguments.values(Role::Project) {
            self.note(self.surroundings.local(project));
        }
        let operands = arguments.operands.as_slice();
        specs.extend(arguments.values(Role::Package).map(str::to_owned));
        let is_named_by_flag = !specs.is_empty();
        match wanted {
            Wanted::EveryOperand => specs.extend_from_slice(operands),
            Wanted::OneToRun(_) if specs.is_empty() => specs.extend(operands.first().cloned()),
            _ => {}
        }
        let beside = arguments.values(Role::Companion).flat_map(split_list);
        let beside: Vec<_> = beside.filter_map(|spec| self.requested(spec)).collect();
        let named = specs.iter().filter_map(|spec| self.requested(spec));
        let mut named: Vec<_> = named.collect();

        if wanted == Wanted::EveryOperand {
            self.add_companions(beside);
            let project = specs
                .is_empty()
                .then(|| self.surroundings.local(self.program));
            let servers = named.into_iter().map(|it| self.surroundings.around(it));
            return servers.fold(project.unwrap_or_default(), Started::and);
        }
        let own_count = named.len();
        named.extend(beside);
        let server = server_among(&named, own_count, operands).map(|index| named.remove(index));
        self.add_companions(named);
        let brings_command = !is_named_by_flag && wanted != Wanted::ByFlagOnly;
        match server {
            Some(server) => self.started_by(server, brings_command),
            None if wanted == Wanted::ByFlagOnly => self.in_project(operands),
            None if specs.is_empty() => self
                .nothing_to_check()
                .and(self.scripts(&self.surroundings)),
            None => self
                .surroundings
                .wrapped_in(operands.get(1..).unwrap_or_default()),
        }
    }

    fn nothing_to_check(&self) -> Started {
        Started::nothing_to_check(self.program, say::unsupported_entry())
    }

    fn scripts(&self, surroundings: &Surroundings) -> Started {
        let scripts = self.arguments.values(Role::Script);
        let started = scripts.map(|script| surroundings.script(script, Dialect::Posix));
        started.collect()
    }

    fn in_project(&mut self, operands: &[String]) -> Started {
        match operands.first() {
            Some(first) if launchers::is_known(first) => self.surroundings.command(operands),
            Some(first) => {
                let name = shown::name(shown::file_name(first));
                self.surroundings.local(first).showing(first, &name)
            }
            None => self.nothing_to_check(),
        }
    }

    /// The server itself, unless it is a wrapper around another.
    fn started_by(&self, mut server: Subject, brings_command: bool) -> Started {
        let operands = self.arguments.operands.as_slice();
        let (command, words) = operands
            .split_first()
            .map_or(("", operands), |(first, rest)| (first.as_str(), rest));
        let mut inside = self.surroundings.clone();
        inside.companions.extend(server.packages.clone());
        inside.installed.extend(server.packages.clone());
        let name = server.packages.first().map_or("", PackageRef::name);
        let runs_other = !brings_command
            && (launchers::runs_code(command)
                || command.contains(['/', '\\', '$'])
                || places::is_source_file(command));

        let wrapper = launchers::find(name, words).filter(|_| !words.is_empty());
        let started = match wrapper.filter(|known| is_wrapper(known.starts)) {
            Some(Recognised {
                starts: Starts::OtherServer,
                ..
            }) => {
                let started = Started::unfollowed(UnfollowedKind::Command, name);
                server.unsupported.push(say::unsupported_launcher(name));
                started
            }
            Some(known)
                if brings_command
                    || !runs_other
                    || is_called_after(server.packages[0].name(), command) =>
            {
                let started = inside.through(&known, words);
                if !started.scripts.is_empty() && started.servers.is_empty() {
                    return started;
                }
                started
            }
            _ if runs_other => inside.command(operands),
            _ => inside.wrapped_in(words),
        };
        let started = started.and(self.scripts(&inside));
        match started.servers.is_empty() || server.packages.is_empty() {
            true => started.and(self.surroundings.around(server)),
            false => started,
        }
    }

    /// Those that are no packages of a registry need a result of their own.
    fn add_companions(&mut self, companions: Vec<Subject>) {
        for companion in companions {
            if companion.packages.is_empty() {
                self.note(companion.into());
            } else if self.surroundings.companions.len() < COMPANIONS_READ {
                self.surroundings
                    .installed
                    .extend(companion.packages.clone());
                self.surroundings.companions.extend(companion.packages);
            } else {
                self.note(vec![shown::unfollowed_syntax()].into());
            }
        }
    }

    /// None for what no registry and no forge has, which is noted as not followed.
    fn requested(&mut self, word: &str) -> Option<Subject> {
        let spec = match self.arguments.value(Role::Version) {
            Some(version) => format!("{word}@{version}"),
            None => word.to_owned(),
        };
        let spec = self.surroundings.variables.expand(&spec);
        let names = names::of(self.installer.ecosystem);
        let subject = match names.requested(&spec) {
            Requested::Package(package) => word::of_private_package(package).ok(),
            Requested::Git(address) => repository_url::parse_at_revision(address),
            Requested::Elsewhere => {
                self.note(self.surroundings.local(&spec));
                return None;
            }
        };
        let Some(mut subject) = subject else {
            self.note(self.nothing_to_check());
            return None;
        };
        let shown = match (subject.packages.first(), &subject.repository) {
            (Some(package), _) if variables::is_open(&spec) => {
                self.note(Started::unfollowed(UnfollowedKind::Version, package.name()));
                package.name().to_owned()
            }
            (None, Some(repository)) => {
                format!("{repository}#{}", subject.revision.as_deref()?)
            }
            _ => self.surroundings.variables.expand(word),
        };
        self.note(Started::default().showing(word, &shown));
        if let Some(package) = subject.packages.first_mut() {
            self.choose_release(package);
            let extras = names.extras(&spec);
            if !extras.is_empty() {
                let all = self.surroundings.extras.entry(package.name().to_owned());
                all.or_default().extend(extras);
            }
        }
        Some(subject)
    }

    /// Applies `--tag` and `--before`.
    fn choose_release(&mut self, package: &mut PackageRef) {
        let arguments = self.arguments;
        if let Some((flag, tag)) = arguments.named(Role::Tag).last() {
            let tagged = word::of_private_package(package.at(Some(tag))).ok();
            match tagged.and_then(|mut tagged| tagged.packages.pop()) {
                _ if tag == "latest" || package.version().is_some_and(is_one_version) => {}
                Some(tagged) if package.version().is_none() && tagged.version().is_some() => {
                    *package = tagged;
                }
                _ => self.note(Started::unfollowed(UnfollowedKind::Flag, flag)),
            }
        }
        if let Some((flag, date)) = arguments.named(Role::Before).last() {
            // npm takes the day's start, and uv its end.
            match time_of(date, flag != "--before") {
                Some(time) => self.surroundings.published_before = Some(time),
                None => self.note(Started::unfollowed(UnfollowedKind::Flag, flag)),
            }
        }
    }
}

fn is_one_version(version: &str) -> bool {
    version.starts_with(|c: char| c.is_ascii_digit())
        && version.matches('.').count() >= 2
        && !version.contains([' ', '*', 'x', '|'])
}

fn time_of(text: &str, includes_day: bool) -> Option<Timestamp> {
    let hour = if includes_day { "23:59:59" } else { "00:00:00" };
    let of_day = || format!("{text}T{hour}Z").parse().ok();
    text.parse().ok().or_else(of_day)
}

/// A package may well share its name with a program that wraps nothing.
fn is_wrapper(starts: Starts) -> bool {
    matches!(
        starts,
        Starts::Packages(..)
            | Starts::Command(_)
            | Starts::CommandAfterDashes
            | Starts::Script(_)
            | Starts::File
            | Starts::Bridge
            | Starts::OtherServer
    )
}

/// The package that brings the command. The first `own_count` are those that were asked for to run.
fn server_among(packages: &[Subject], own_count: usize, operands: &[String]) -> Option<usize> {
    let command = match operands {
        [_python, flag, module, ..] if flag == "-m" => module.split('.').next().unwrap_or_default(),
        _ => operands.first().map_or("", String::as_str),
    };
    let has_command = |subject: &Subject| {
        let mut names = subject
            .packages
            .iter()
            .map(|it| shown::file_name(it.name()));
        names.any(|name| name == command.replace('_', "-"))
    };
    let own = &packages[..own_count];
    let candidates = if own.is_empty() { packages } else { own };
    // Where nothing says which it is, a server usually has MCP in its name.
    let says_mcp = || own.iter().position(|it| it.title().contains("mcp"));
    let position = candidates.iter().position(has_command).or_else(says_mcp);
    position.or((!own.is_empty()).then_some(0))
}

/// Whether a program's or a module's name is made of words of the package's.
pub(crate) fn is_called_after(package: &str, program: &str) -> bool {
    let words = |name: &str| {
        let words = name.split(|c: char| !c.is_alphanumeric());
        words.map(str::to_lowercase).collect::<Vec<_>>()
    };
    let (own, wanted) = (words(package), words(program));
    let is_generic = |word: &String| matches!(word.as_str(), "mcp" | "server" | "cli");
    program.len() >= SHORTEST_PROGRAM
        && !wanted.iter().all(is_generic)
        && wanted
            .iter()
            .all(|word| own.contains(word) || is_generic(word))
}

/// `a,b` are two packages, but `a>=1,<2` and `a[x,y]` are one.
fn split_list(list: &str) -> Vec<&str> {
    let (mut specs, mut start, mut in_brackets) = (Vec::new(), 0, false);
    for (index, c) in list.char_indices() {
        let starts_name = || {
            list[index + 1..]
                .trim_start()
                .starts_with(char::is_alphanumeric)
        };
        match c {
            '[' | ']' => in_brackets = c == '[',
            ',' if !in_brackets && starts_name() => {
                specs.push(&list[start..index]);
                start = index + 1;
            }
            _ => {}
        }
    }
    specs.push(&list[start..]);
    specs
}

/// A value may list several, each perhaps as `name=URL`. One that is no URL is still not ours.
fn origins(value: &str) -> Vec<String> {
    let origin = |word: &str| endpoint::origin(&word[word.find("http")?..]);
    let found: Vec<_> = value.split_whitespace().filter_map(origin).collect();
    if found.is_empty() {
        vec![shown::LEFT_OUT.to_owned()]
    } else {
        found
    }
}
