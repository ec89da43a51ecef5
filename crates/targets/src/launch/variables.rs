//! The variables that a launch line sets. Only those that a launcher or a runtime reads matter.

use std::sync::LazyLock;

use mcp_vet_engine::{Unfollowed, UnfollowedKind};
use regex_lite::{Captures, Regex};

use super::arguments::{Arguments, OptionsEnd, Role, lists, role_of};
use super::launchers::Installer;
use super::{flags, places, shell};
use crate::{pattern, shown};

/// With these, a runtime loads code besides the server's.
const LOAD_CODE: &str = "ld_preload ld_audit dyld_insert_libraries bash_env bash_func_* zdotdir \
    pythonpath pythonhome pythonuserbase pythonpycacheprefix node_repl_external_module \
    bun_options java_tool_options _java_options jdk_java_options dotnet_startup_hooks \
    dotnet_additional_deps git_ssh git_ssh_command git_config* git_template_dir git_exec_path";
/// These list the folders that programs and libraries are found in.
const SEARCH_PATHS: &str = "path node_path ld_library_path dyld_library_path";
/// An installer's variables that only sign in to a registry.
const CREDENTIALS: &str = "*token *_auth *password *username *_key";
const LONGEST_EXPANSION: usize = 1000;

/// `$NAME`, `${NAME}`, `${NAME:-default}` or `%NAME%`.
static REFERENCE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"\$(?:(\w+)|\{(\w+)(?::?[-=]([^{}]*))?\})|%([A-Za-z_]\w{2,})%"));

#[derive(Clone, Default)]
pub(crate) struct Variables(Vec<(String, String)>);

impl Variables {
    pub(crate) fn set(&mut self, name: &str, value: &str) {
        self.0.push((name.to_owned(), value.to_owned()));
    }

    /// Notes the variables that these words assign.
    pub(crate) fn assign<'w>(&mut self, words: impl IntoIterator<Item = &'w str>) {
        for (name, value) in words.into_iter().filter_map(shell::assignment) {
            self.set(name, value);
        }
    }

    pub(crate) fn all(&self) -> &[(String, String)] {
        &self.0
    }

    /// Fills in the variables that have one value, and the defaults of those that have none.
    pub(super) fn expand(&self, word: &str) -> String {
        let value = |found: &Captures<'_>| {
            let name = found.get(1).or(found.get(2)).or(found.get(4))?.as_str();
            let mut values = self.0.iter().filter(|(it, _)| it == name);
            match values.next() {
                Some((_, first)) => (first.len() <= LONGEST_EXPANSION
                    && values.all(|(_, other)| other == first))
                .then(|| Self::default().expand(first)),
                None => Some(found.get(3)?.as_str().to_owned()),
            }
        };
        if word.len() > LONGEST_EXPANSION {
            return word.to_owned();
        }
        let filled = |found: &Captures<'_>| value(found).unwrap_or_else(|| found[0].to_owned());
        REFERENCE.replace_all(word, filled).into_owned()
    }

    /// Those with which any program would run other code than its own.
    pub(super) fn unfollowed(&self) -> impl Iterator<Item = Unfollowed> {
        let is_harmless = |name: &str, value: &str| match name {
            "node_options" => is_harmless(Role::NodeOptions, value),
            _ if lists(SEARCH_PATHS, name) => places::are_installed(value),
            _ => value.is_empty() || !lists(LOAD_CODE, name),
        };
        self.0
            .iter()
            .filter(move |(name, value)| !is_harmless(&name.to_lowercase(), &self.expand(value)))
            .map(|(name, _)| shown::unfollowed(UnfollowedKind::Variable, name))
    }

    /// Those that an installer reads as it would a flag: the name, that flag's role, and the value.
    pub(super) fn of_installer<'v>(
        &'v self,
        installer: &'v Installer,
    ) -> impl Iterator<Item = (&'v str, Role, &'v str)> {
        self.0.iter().filter_map(|(name, value)| {
            let lower = name.to_lowercase();
            let mut listed = installer.variables.split_whitespace();
            let flag = listed.find_map(|it| match it.strip_suffix('*') {
                Some(start) => lower.strip_prefix(start),
                None => (it == lower).then_some(it),
            })?;
            let role = role_of(&format!("--{}", flag.replace('_', "-")), installer.flags);
            let matters = !value.is_empty() && !lists(CREDENTIALS, &lower);
            matters.then_some((name.as_str(), role, value.as_str()))
        })
    }
}

/// Whether the word still refers to a variable, or to a command's output.
pub(super) fn is_open(word: &str) -> bool {
    word.contains(['$', '`'])
        || word.contains("{{")
        || word.contains("{env:")
        || REFERENCE.is_match(word)
}

/// False if a flag with this role and value changes what runs, in a way that nothing follows.
pub(super) fn is_harmless(role: Role, value: &str) -> bool {
    match role {
        Role::Unfollowed | Role::UnfollowedSwitch => false,
        Role::Interpreter => places::is_installed(value),
        Role::Mount => !places::covers_code(value),
        Role::NodeOptions => {
            let (words, end) = (shell::words(value), OptionsEnd::AtDoubleDash);
            Arguments::parse(&words, &[], flags::NODE, end).is_some_and(|options| {
                options.operands.is_empty() && options.unfollowed(is_harmless).is_empty()
            })
        }
        _ => true,
    }
}
