//! The clients' commands that add a marketplace or install a plugin.

use mcp_vet_engine::{Plugin, Subject, say};

use crate::{repository_url, shown};

/// The marketplace that Claude Code knows from the start, and its repository.
const OFFICIAL: (&str, &str) = (
    "claude-plugins-official",
    "anthropics/claude-plugins-official",
);
const FLAGS_WITH_VALUES: [&str; 4] = ["--ref", "--scope", "-s", "--sparse"];

/// What the commands so far have named. A later one says which plugin of a marketplace is meant.
#[derive(Default)]
pub(crate) struct Plugins {
    marketplaces: Vec<Subject>,
    installed: Vec<Subject>,
}

impl Plugins {
    /// False if it is no such command.
    pub(crate) fn read(&mut self, command: &[String]) -> bool {
        let before = [""].into_iter().chain(command.iter().map(String::as_str));
        let pairs = Vec::from_iter(before.zip(command.iter().map(String::as_str)));
        let operands = pairs
            .iter()
            .filter(|(before, word)| !word.starts_with('-') && !FLAGS_WITH_VALUES.contains(before));
        let revision = pairs.iter().find_map(|(before, word)| {
            word.strip_prefix("--ref=")
                .or((*before == "--ref").then_some(word))
        });
        match Vec::from_iter(operands.map(|(_, word)| *word)).as_slice() {
            ["/plugin", rest @ ..] | ["claude" | "codex" | "copilot", "plugin", rest @ ..] => {
                match rest {
                    ["marketplace", "add", address] => {
                        self.marketplaces
                            .push(at(address, revision, Plugin::Marketplace));
                    }
                    ["install" | "add", plugin] => self.install(plugin),
                    _ => return false,
                }
            }
            ["gemini", "extensions", "install", address] => {
                self.installed
                    .push(at(address, revision, Plugin::Extension));
            }
            ["/add-plugin", plugin] => self.install(plugin),
            _ => return false,
        }
        true
    }

    pub(crate) fn count(&self) -> usize {
        self.marketplaces.len() + self.installed.len()
    }

    fn install(&mut self, plugin: &str) {
        let (name, market) = plugin.split_once('@').unwrap_or((plugin, ""));
        let has_that_name = |added: &&Subject| {
            let mut repository = added.repository.iter();
            repository.any(|it| it.path().ends_with(&format!("/{market}")))
        };
        let added = self.marketplaces.iter().rfind(has_that_name).cloned();
        let official = (market == OFFICIAL.0).then(|| at(OFFICIAL.1, None, Plugin::Marketplace));
        let marketplace = added.or(official).or(self.marketplaces.last().cloned());
        let name = shown::name(name);
        self.installed.push(match marketplace {
            Some(market) if market.repository.is_some() => Subject {
                name: Some(name.clone()),
                plugin: Some(Plugin::Listed(name)),
                ..market
            },
            _ => Subject {
                name: Some(name),
                unsupported: vec![say::unsupported_marketplace_unnamed()],
                ..Subject::default()
            },
        });
    }

    /// Adding a marketplace installs nothing, so it only counts where no plugin is named.
    pub(crate) fn subjects(self) -> Vec<Subject> {
        match self.installed.is_empty() {
            true => self.marketplaces,
            false => self.installed,
        }
    }
}

/// An address may end in `#REF`, and `owner/name` also in `@REF`.
fn at(address: &str, revision: Option<&str>, plugin: Plugin) -> Subject {
    let signs: &[char] = if address.contains(':') {
        &['#']
    } else {
        &['#', '@']
    };
    let (address, named) = match address.split_once(signs) {
        Some((address, revision)) => (address, Some(revision)),
        None => (address, revision),
    };
    let is_readable =
        !address.starts_with(['.', '/', '~']) && named.is_none_or(repository_url::is_revision);
    match repository_url::parse(address).filter(|_| is_readable) {
        Some((repository, subfolder)) => Subject {
            repository: Some(repository),
            subfolder,
            revision: named.map(str::to_owned),
            plugin: Some(plugin),
            ..Subject::default()
        },
        None => Subject {
            name: Some("plugin".to_owned()),
            unsupported: vec![say::unsupported_plugin_source()],
            ..Subject::default()
        },
    }
}
