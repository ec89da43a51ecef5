//! What someone who installs a server grants it.

use super::overview::has_word;
use crate::Sort;
use crate::facts::{Capability, CapabilityId};
use crate::message::one_line;
use crate::report::Report;
use crate::{Language, Message, reveal, say};

const NAMES_SHOWN: usize = 8;
const PLACES_SHOWN: usize = 3;

/// One line of what a server is granted.
pub struct Grant {
    /// The capability's id, or `needs_secrets`.
    pub key: &'static str,
    /// What it is, with the hosts or the variables that the code names.
    pub text: String,
    /// The tools that reach it, and where it stands in the code.
    pub grounds: Vec<String>,
}

/// Its capabilities, then the secrets that it needs.
pub fn grants(report: &Report, language: Language) -> Vec<Grant> {
    let capabilities = report.capabilities.iter();
    let secrets = some_of(&report.needs_secrets, NAMES_SHOWN).map(|names| Grant {
        key: "needs_secrets",
        text: format!(
            "{}: {names}",
            language.pick("Reads secrets", "Liest Geheimnisse")
        ),
        grounds: Vec::new(),
    });
    capabilities
        .map(|it| grant(it, language))
        .chain(secrets)
        .collect()
}

fn grant(capability: &Capability, language: Language) -> Grant {
    let title = capability.id.title(language);
    // Where every tool reaches it through some helper, those that are there for it must show.
    let mut tools = capability.tools.clone();
    tools.order_by_key(|name| !has_word(name, capability.id.telling_words()));
    let tools = some_of(&tools, NAMES_SHOWN).map(|names| {
        format!(
            "{} {names}",
            language.pick("Through the tools", "Über die Werkzeuge")
        )
    });
    let places = some_of(&capability.locations, PLACES_SHOWN).map(|places| {
        match capability.dependency.as_deref().map(reveal) {
            Some(name) => language.pick(
                format!("In its dependency {name}: {places}"),
                format!("In seiner Abhängigkeit {name}: {places}"),
            ),
            None => places,
        }
    });
    Grant {
        key: capability.id.key(),
        text: some_of(&capability.hosts, NAMES_SHOWN)
            .map_or(title.to_owned(), |hosts| format!("{title}: {hosts}")),
        grounds: tools.into_iter().chain(places).collect(),
    }
}

fn some_of(items: &[impl ToString], at_most: usize) -> Option<String> {
    let named = items
        .iter()
        .take(at_most)
        .map(|item| one_line(&item.to_string()));
    let more = (items.len() > at_most).then(|| "…".to_owned());
    (!items.is_empty()).then(|| Vec::from_iter(named.chain(more)).join(", "))
}

impl CapabilityId {
    /// Its id in JSON.
    pub fn key(self) -> &'static str {
        self.into()
    }

    /// Its name for people.
    pub fn title(self, language: Language) -> &'static str {
        match self {
            Self::RunsCommands => language.pick("Runs commands", "Führt Befehle aus"),
            Self::WritesFiles => language.pick("Writes files", "Schreibt Dateien"),
            Self::Network => language.pick("Uses the network", "Nutzt das Netz"),
        }
    }

    fn telling_words(self) -> &'static [&'static str] {
        match self {
            Self::RunsCommands => &["command", "exec", "execute", "process", "run", "shell"],
            Self::WritesFiles => &["delete", "edit", "move", "remove", "save", "write"],
            Self::Network => &["download", "fetch", "request", "send", "upload", "url"],
        }
    }

    fn word(self, language: Language) -> &'static str {
        match self {
            Self::RunsCommands => language.pick("commands", "Befehle"),
            Self::WritesFiles => language.pick("writes", "schreibt"),
            Self::Network => language.pick("network", "Netz"),
        }
    }
}

/// What the list of capabilities does not tell.
pub fn capabilities_note(report: &Report) -> Message {
    match (report.code_read, report.capabilities.is_empty()) {
        (false, _) => say::capabilities_unknown(),
        (true, true) => say::capabilities_none_seen(),
        (true, false) if report.capabilities.iter().any(|it| it.dependency.is_some()) => {
            say::capabilities_of_dependency()
        }
        (true, false) => say::capabilities_limits(),
    }
}

/// Its capabilities in a few words, for a row of a table.
pub fn capabilities_in_brief(report: &Report, language: Language) -> String {
    let words = report.capabilities.iter();
    let secrets =
        (!report.needs_secrets.is_empty()).then(|| language.pick("secrets", "Geheimnisse"));
    let words: Vec<_> = words
        .map(|found| found.id.word(language))
        .chain(secrets)
        .collect();
    match (report.code_read, words.is_empty()) {
        (false, true) => language.pick("not known", "nicht bekannt").to_owned(),
        (true, true) => language.pick("none seen", "nichts gesehen").to_owned(),
        (_, false) => words.join(", "),
    }
}
