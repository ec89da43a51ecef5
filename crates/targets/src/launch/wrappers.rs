//! What the programs start that fetch no package: shells, interpreters, bridges, Docker and Git.

use std::sync::LazyLock;

use mcp_vet_engine::{Ecosystem, Subject, UnfollowedKind, say};
use regex_lite::Regex;

use super::arguments::{Arguments, Role, lists};
use super::launchers::{self, Recognised, Starts};
use super::shell::{self, Dialect};
use super::{Started, Surroundings, is_known, places, variables};
use crate::{endpoint, names, pattern, repository_url, shown, word};

const CMD_SWITCHES: &str = "/d /s /q /a /u /e:* /v:*";
/// The commands that print nothing but the variables of a version manager.
static PRINTS_VARIABLES: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^\$\(\S*(fnm env|mise activate)[\w =-]*\)$"));

impl Surroundings {
    pub(super) fn wrapper(mut self, known: &Recognised, words: &[String]) -> Started {
        let (program, arguments) = (known.command[0], &known.arguments);
        let operands = arguments.operands.as_slice();
        let unknown = || Started::unfollowed(UnfollowedKind::Command, program);
        let scripts = arguments.values(Role::Script);
        let scripts: Started = scripts
            .map(|script| self.script(script, Dialect::Posix))
            .collect();
        scripts.and(match known.starts {
            // `command -v` only tells where a program is.
            Starts::Command(_) if program == "command" && words.starts_with(&["-v".into()]) => {
                Started::default()
            }
            Starts::Command(own) => self.command(operands.get(own..).unwrap_or_default()),
            Starts::CommandAfterDashes => {
                let start = words.iter().position(|word| word == "--");
                self.command(start.map_or(operands, |dashes| &words[dashes + 1..]))
            }
            Starts::Script(dialect) => self.shell(known, dialect),
            Starts::File => self.file(known),
            Starts::Bridge => self.bridged(known),
            Starts::Image => self.image(program, operands),
            Starts::Clone => self.clone_of(arguments).unwrap_or_else(unknown),
            Starts::Project => self.local(program),
            Starts::Source => match operands.first() {
                Some(file) if places::sets_up_shell(file) => Started::default(),
                file => self.local(file.map_or(program, String::as_str)),
            },
            Starts::Eval if PRINTS_VARIABLES.is_match(&operands.join(" ")) => Started::default(),
            Starts::Eval => unknown().and(self.script(&operands.join(" "), Dialect::Posix)),
            Starts::Files if is_harmless_write(operands, self.has_own_code) => Started::default(),
            _ => unknown(),
        })
    }

    fn shell(&self, known: &Recognised, dialect: Dialect) -> Started {
        let operands = known.arguments.operands.as_slice();
        let is_mark = |word: &String| lists("/c /k", &word.to_lowercase());
        let (switches, script) = match operands.iter().position(is_mark) {
            Some(mark) if dialect == Dialect::Cmd => operands.split_at(mark + 1),
            _ if known.arguments.has(Role::Inline) => (&[][..], operands),
            _ => return self.local(operands.first().map_or(known.command[0], String::as_str)),
        };
        let switch =
            |word: &String| match is_mark(word) || lists(CMD_SWITCHES, &word.to_lowercase()) {
                true => Started::default().showing(word, word),
                false => Started::unfollowed(UnfollowedKind::Flag, word),
            };
        let started = self.script(&shell::script_of(script, dialect), dialect);
        // `sh -c 'exec "$@"' name COMMAND…`
        let parameters = script
            .get(2..)
            .filter(|_| dialect == Dialect::Posix && script[0].contains("$@"));
        started
            .and(switches.iter().map(switch).collect::<Started>())
            .and(self.wrapped_in(parameters.unwrap_or_default()))
    }

    /// An interpreter's file or module, which may be another launcher or an installed package.
    fn file(&mut self, known: &Recognised) -> Started {
        let operands = known.arguments.operands.as_slice();
        let Some((file, rest)) = operands.split_first() else {
            return self.local(known.command[0]);
        };
        let path = self.variables.expand(file);
        let is_module = known.arguments.has(Role::Inline);
        if is_known(&path) && (is_module || path.ends_with("-cli.js")) {
            return self.command(operands);
        }
        if path.starts_with("npm:") {
            return self.command(&[&["npx".to_owned()], operands].concat());
        }
        let module = path.split('.').next().unwrap_or_default();
        let started = match is_module && (module == "venv" || self.is_installed(module)) {
            true => self.variables.unfollowed().collect::<Vec<_>>().into(),
            false => self.local(&path),
        };
        let name = shown::name(shown::file_name(&path));
        started.and(self.wrapped_in(rest)).showing(file, &name)
    }

    fn bridged(&mut self, known: &Recognised) -> Started {
        let operands = known.arguments.operands.as_slice();
        let address = |word: &str| {
            let server = endpoint::subject(&self.variables.expand(word))?;
            let shown = server.endpoints[0].clone();
            Some(Started::from(self.around(server)).showing(word, &shown))
        };
        let named = known.arguments.values(Role::Endpoint);
        let no_address = || Started::nothing_to_check(known.command[0], say::unsupported_entry());
        let started: Started = named
            .map(|word| address(word).unwrap_or_else(no_address))
            .collect();
        match operands.first().map(|first| address(first)) {
            Some(Some(endpoint)) => started.and(endpoint),
            Some(None) => started.and(self.command(operands)),
            None => started,
        }
    }

    /// The image, and whatever it is told to fetch and run inside.
    fn image(&mut self, program: &str, operands: &[String]) -> Started {
        let Some((word, command)) = operands.split_first() else {
            return Started::nothing_to_check(program, say::unsupported_entry());
        };
        let reference = self.variables.expand(word);
        let image = names::of(Ecosystem::Oci).parse(&reference);
        let image = image.filter(|image| !image.name().starts_with("localhost"));
        let Some(server) = image.and_then(|image| word::of_private_package(image).ok()) else {
            let reason = say::unsupported_image(shown::name(&reference));
            return Started::nothing_to_check(program, reason);
        };
        let bridge = launchers::find(shown::file_name(server.packages[0].name()), command)
            .filter(|known| matches!(known.starts, Starts::Bridge));
        self.has_own_code = false;
        let mut inside = match (bridge, command.first()) {
            (Some(bridge), _) => self.through(&bridge, command),
            (None, Some(first)) if launchers::runs_code(first) => self.command(command),
            (None, _) => self.wrapped_in(command),
        };
        // These are paths inside the container.
        inside.scripts.clear();
        let own = match variables::is_open(&reference) {
            true => Started::unfollowed(UnfollowedKind::Version, server.packages[0].name())
                .showing(word, server.packages[0].name()),
            false => Started::default().showing(word, &reference),
        };
        inside.and(self.around(server)).and(own)
    }

    fn clone_of(&self, arguments: &Arguments) -> Option<Started> {
        let address = arguments.operands.first()?;
        let repository = word::of_repository(&self.variables.expand(address)).ok()?;
        let branch = arguments.value(Role::Revision);
        let branch = branch.map(|branch| self.variables.expand(branch));
        let shown = repository.repository.as_ref()?.to_string();
        let is_clear = branch.as_deref().is_none_or(repository_url::is_revision);
        let server = Subject {
            branch,
            is_cloned: true,
            ..repository
        };
        is_clear.then(|| Started::from(server).showing(address, &shown))
    }
}

fn is_harmless_write(files: &[String], has_own_code: bool) -> bool {
    let is_harmless = |file: &String| {
        places::is_log(file) || has_own_code && !places::is_absolute(file) && !file.contains("..")
    };
    files.iter().all(is_harmless)
}
