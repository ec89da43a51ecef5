//! Collects what the sites yield. Packages ship the same code several times over, so repeats are
//! dropped.

use std::collections::{HashMap, HashSet};

use mcp_vet_engine::facts::{Hint, LocatedText, Location, Tool};
use serde_json::Value as Json;

use super::draft::HINTS;
use crate::program::{FileId, Program, Site};

/// How many earlier tools of the same name a new one is compared with. It keeps the work linear.
const COMPARISON_LIMIT: usize = 16;

pub(crate) struct Found {
    pub(crate) tools: Vec<Tool>,
    pub(crate) instructions: Vec<LocatedText>,
    pub(crate) partly_computed: u32,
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
    line_ends: HashMap<FileId, Vec<usize>>,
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
pub(super) fn sentences(part: &Json) -> Vec<&str> {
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
    pub(super) fn locate(&mut self, program: &Program, site: Site) -> Location {
        let file = &program[site.file];
        let line_ends = self
            .line_ends
            .entry(site.file)
            .or_insert_with(|| memchr::memchr_iter(b'\n', file.source.as_bytes()).collect());
        Location {
            file: file.path.to_owned(),
            line: line_ends.partition_point(|&end| end < site.offset as usize) as u32 + 1,
        }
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
        let entries = self.entries;
        let defined: HashSet<_> = entries
            .iter()
            .flatten()
            .filter(|entry| !entry.is_mention)
            .map(|entry| entry.tool.name().to_owned())
            .collect();
        let (mentions, mut entries): (Vec<_>, Vec<_>) = entries
            .into_iter()
            .flatten()
            .partition(|entry| entry.is_mention && defined.contains(entry.tool.name()));
        for Entry { tool, .. } in mentions {
            let location = tool.location.clone().unwrap_or_default();
            self.texts
                .extend(
                    tool.definition
                        .values()
                        .flat_map(sentences)
                        .map(|text| LocatedText {
                            text: text.to_owned(),
                            location: location.clone(),
                        }),
                );
        }
        for Entry { tool, .. } in entries
            .iter_mut()
            .filter(|entry| computes_hints && !entry.direct)
        {
            let absent = HINTS
                .iter()
                .map(|[hint, _]| *hint)
                .filter(|hint| tool.hint(hint) == Hint::Absent);
            let absent: Vec<_> = absent.map(str::to_owned).collect();
            tool.computed_hints.extend(absent);
        }
        let mut known: HashSet<String> = entries
            .iter()
            .flat_map(|entry| entry.tool.definition.values())
            .flat_map(sentences)
            .map(str::to_owned)
            .collect();
        let instructions = self
            .texts
            .into_iter()
            .filter(|text| known.insert(text.text.clone()))
            .collect();
        let partly_computed = entries.iter().filter(|entry| entry.partial).count() as u32;
        Found {
            tools: entries.into_iter().map(|entry| entry.tool).collect(),
            instructions,
            partly_computed,
        }
    }
}
