//! Collects what the sites yield. Packages ship the same code several times over, so repeats are
//! dropped.

use std::collections::{HashMap, HashSet};

use mcp_vet_engine::facts::{Hint, LocatedText, Location, Tool};
use serde_json::Value as Json;

use super::draft::HINTS;
use crate::program::Site;

/// How many earlier tools of the same name a new one is compared with. It keeps the work linear.
const COMPARISON_LIMIT: usize = 16;

pub(crate) struct Found {
    pub(crate) tools: Vec<Tool>,
    /// Each site that defines a tool, with its name.
    pub(crate) definitions: Vec<(String, Site)>,
    pub(crate) instructions: Vec<LocatedText>,
    pub(crate) partly_computed: u32,
    /// The registrations whose name or description is not known.
    pub(crate) unread: Vec<Location>,
}

pub(super) struct Entry {
    pub(super) tool: Tool,
    pub(super) partial: bool,
    pub(super) direct: bool,
    /// Little more than a name and a description, as in a help text. A full definition of that name
    /// replaces it.
    pub(super) is_mention: bool,
}

#[derive(Default)]
pub(super) struct Collector {
    entries: Vec<Option<Entry>>,
    by_name: HashMap<String, Vec<usize>>,
    texts: Vec<LocatedText>,
    pub(super) definitions: Vec<(String, Site)>,
    /// The tools that are given a description of which nothing, or too little, is known.
    undescribed: Vec<(String, Location)>,
    /// The calls of an SDK that register something of which not even the name is known.
    nameless: Vec<Location>,
}

/// Whether `whole` says all that `part` says.
fn covers(whole: &Json, part: &Json) -> bool {
    match (whole, part) {
        (Json::Object(whole), Json::Object(part)) => part
            .iter()
            .all(|(key, part)| whole.get(key).is_some_and(|whole| covers(whole, part))),
        _ => whole == part,
    }
}

/// The strings in a definition that are more than a keyword.
pub(crate) fn sentences(part: &Json) -> Vec<&str> {
    match part {
        Json::String(text) if text.contains(' ') || !text.is_ascii() => vec![text],
        Json::Array(items) => items.iter().flat_map(sentences).collect(),
        Json::Object(fields) => fields.values().flat_map(sentences).collect(),
        _ => Vec::new(),
    }
}

impl Entry {
    fn covers(&self, other: &Self) -> bool {
        other.tool.definition.iter().all(|(key, part)| {
            self.tool
                .definition
                .get(key)
                .is_some_and(|whole| covers(whole, part))
        })
    }

    fn take_absent_hints_as_computed(&mut self) {
        for [hint, _] in HINTS {
            if self.tool.hint(hint) == Hint::Absent {
                self.tool.computed_hints.push(hint.to_owned());
            }
        }
    }

    /// Another view of the same tool can know that a hint is computed.
    fn absorb(&mut self, other: &Self) {
        self.is_mention &= other.is_mention;
        if other.is_mention && !self.is_mention {
            return;
        }
        for hint in &other.tool.computed_hints {
            if self.tool.hint(hint) == Hint::Absent && !self.direct {
                self.tool.computed_hints.push(hint.clone());
            }
        }
    }
}

impl Collector {
    pub(super) fn add_nameless(&mut self, location: Location) {
        self.nameless.push(location);
    }

    pub(super) fn add_undescribed(&mut self, name: &str, location: Location) {
        self.undescribed.push((name.to_owned(), location));
    }

    pub(super) fn has_tools(&self) -> bool {
        !self.entries.is_empty()
    }

    pub(super) fn add_text(&mut self, text: &str, location: Location) {
        if !text.trim().is_empty() {
            self.texts.push(LocatedText {
                text: text.to_owned(),
                location,
            });
        }
    }

    pub(super) fn add_tool(&mut self, mut new: Entry) {
        let namesakes = self.by_name.entry(new.tool.name().to_owned()).or_default();
        for &index in namesakes.iter().rev().take(COMPARISON_LIMIT) {
            let Some(old) = &mut self.entries[index] else {
                continue;
            };
            if old.covers(&new) && (old.direct || !new.direct || !new.covers(old)) {
                return old.absorb(&new);
            }
            if new.covers(old) {
                new.absorb(old);
                self.entries[index] = None;
            }
        }
        namesakes.push(self.entries.len());
        self.entries.push(Some(new));
    }

    /// `computes_hints`: the package makes hints somewhere apart from its definitions, and may give
    /// them to any tool that passes through its own code.
    pub(super) fn finish(mut self, computes_hints: bool) -> Found {
        let mut entries = self.entries_without_repeats();
        for entry in entries
            .iter_mut()
            .filter(|entry| computes_hints && !entry.direct)
        {
            entry.take_absent_hints_as_computed();
        }
        let unread = self.unread(&entries);
        let in_tools = entries
            .iter()
            .flat_map(|entry| entry.tool.definition.values());
        let mut known: HashSet<String> = in_tools.flat_map(sentences).map(str::to_owned).collect();
        self.texts.retain(|text| known.insert(text.text.clone()));
        Found {
            partly_computed: entries.iter().filter(|entry| entry.partial).count() as u32,
            tools: entries.into_iter().map(|entry| entry.tool).collect(),
            definitions: self.definitions,
            instructions: self.texts,
            unread,
        }
    }

    /// A repeat is kept only as text: the mention of a tool that is defined in full, and a
    /// definition on its way to a registration that says as much.
    fn entries_without_repeats(&mut self) -> Vec<Entry> {
        let mut entries: Vec<_> = self.entries.drain(..).flatten().collect();
        let name = |entry: &Entry| entry.tool.name().to_owned();
        let wording = |entry: &Entry| (name(entry), entry.tool.description().to_owned());
        let full = entries.iter().filter(|entry| !entry.is_mention);
        let defined: HashSet<_> = full.map(name).collect();
        let direct = entries.iter().filter(|entry| entry.direct);
        let registered: HashMap<_, _> = direct.map(wording).collect();
        let is_repeat = |entry: &mut Entry| {
            let states_hints = entry.tool.definition.contains_key("annotations");
            let is_registered = registered
                .get(entry.tool.name())
                .is_some_and(|whole| whole.contains(entry.tool.description()));
            (entry.is_mention && defined.contains(entry.tool.name()))
                || (!entry.direct && !states_hints && is_registered)
        };
        for Entry { tool, .. } in entries.extract_if(.., is_repeat) {
            for text in tool.definition.values().flat_map(sentences) {
                self.add_text(text, tool.location.clone().unwrap_or_default());
            }
        }
        entries
    }

    /// A registration that only passes something on is explained by definitions that stand apart from any
    /// registration, since those must reach the SDK somehow.
    fn unread(&mut self, entries: &[Entry]) -> Vec<Location> {
        let is_whole = |entry: &&Entry| !entry.partial && !entry.tool.description().is_empty();
        let described: HashSet<_> = entries
            .iter()
            .filter(is_whole)
            .map(|entry| entry.tool.name())
            .collect();
        let undescribed = self
            .undescribed
            .drain(..)
            .filter(|(name, _)| !described.contains(name.as_str()));
        let mut unread: Vec<_> = undescribed.map(|(_, location)| location).collect();
        if entries.iter().all(|entry| entry.direct) {
            unread.append(&mut self.nameless);
        }
        unread.dedup();
        unread
    }
}
