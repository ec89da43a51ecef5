//! Scans a server's texts, and says where each finding is.

use std::collections::HashSet;
use std::ops::Range;

use mcp_vet_detect::{Context, Finding, Severity, scan_readme, scan_tool_text};
use serde_json::Value;

use super::set_aside::instead_of;
use super::texts::{Provider, Readme};
use crate::facts::{LocatedText, Location, SetAside, Tool};
use crate::json_values::visit_values;
use crate::lists::add_new;
use crate::report::Warning;
use crate::{Sort, sha256};

/// Past this many passages of one severity, more would tell nothing new.
const PASSAGES_KEPT: usize = 2000;

/// A finding and the text that it is in.
pub(crate) struct Passage<'a> {
    pub(crate) finding: Finding,
    pub(crate) tool: Option<&'a Tool>,
    pub(crate) pointer: Option<String>,
    pub(super) text: &'a str,
    pub(super) place: String,
    pub(super) location: Option<Location>,
    pub(crate) url: Option<String>,
    /// That of a tool's whole text, since the words around a passage decide what it means. In a
    /// README, whose rest changes often, that of the paragraph.
    pub(super) digest: String,
}

impl Passage<'_> {
    pub(crate) fn quoted(&self) -> &str {
        self.text
            .get(self.finding.span.clone())
            .unwrap_or(self.text)
    }
}

pub(super) struct Scanned<'a> {
    /// The serious ones first.
    pub(super) passages: Vec<Passage<'a>>,
    /// A warning for each finding that was set aside.
    pub(super) set_aside: Vec<Warning>,
}

pub(super) fn scan<'a>(
    providers: &[Provider<'a>],
    readmes: &[Readme<'a>],
    set_aside: &[SetAside],
) -> Scanned<'a> {
    let (mut serious, mut suspicious, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    // A tool that is defined twice, as in two builds, says the same thing once.
    let mut seen = HashSet::new();
    let mut keep = |passage: Passage<'a>| {
        if let Some(warning) = instead_of(set_aside, &passage.digest, &passage.place) {
            return add_new(&mut warnings, [warning]);
        }
        let list = match passage.finding.severity {
            Severity::Serious => &mut serious,
            Severity::Suspicious => &mut suspicious,
        };
        let span = passage.finding.span.clone();
        if list.len() < PASSAGES_KEPT && seen.insert((passage.place.clone(), span, passage.text)) {
            list.push(passage);
        }
    };
    for provider in providers {
        provider.scan(&mut keep);
    }
    for readme in readmes {
        readme.scan(&mut keep);
    }
    serious.append(&mut suspicious);
    Scanned {
        passages: serious,
        set_aside: warnings,
    }
}

impl<'a> Provider<'a> {
    fn scan(&self, keep: &mut dyn FnMut(Passage<'a>)) {
        let mut siblings: Vec<_> = self.tools.iter().map(Tool::name).collect();
        siblings.order();
        let url = || self.url.clone();
        let tools = self.tools.iter().map(|tool| (&tool.definition, Some(tool)));
        for (object, tool) in tools.chain(self.objects.iter().map(|object| (*object, None))) {
            let field = |key| object.get(key).and_then(Value::as_str).unwrap_or_default();
            let context = Context {
                name: field("name"),
                description: field("description"),
                siblings: &siblings,
                is_switch: false,
            };
            visit_values(object, &mut |pointer, value| {
                let context = Context {
                    is_switch: pointer.describes_boolean(),
                    ..context
                };
                for text in pointer.key().into_iter().chain(value.as_str()) {
                    for finding in scan_tool_text(text, context) {
                        let place = format!("{} {}", context.name, pointer.path())
                            .trim_start()
                            .to_owned();
                        let location = tool.and_then(|tool| tool.location.clone());
                        keep(Passage {
                            finding,
                            tool,
                            pointer: Some(pointer.to_string()),
                            text,
                            place,
                            location,
                            url: url(),
                            digest: sha256(text),
                        });
                    }
                }
            });
        }
        for LocatedText { text, location } in self.instructions {
            for finding in scan_tool_text(
                text,
                Context {
                    siblings: &siblings,
                    ..Context::default()
                },
            ) {
                let (place, location) = (location.to_string(), Some(location.clone()));
                keep(Passage {
                    finding,
                    tool: None,
                    pointer: None,
                    text,
                    place,
                    location,
                    url: url(),
                    digest: sha256(text),
                });
            }
        }
    }
}

impl<'a> Readme<'a> {
    fn paragraph_around(&self, span: &Range<usize>) -> String {
        let (before, rest) = self
            .text
            .split_at(self.text.floor_char_boundary(span.start));
        let (passage, after) = rest.split_at(rest.ceil_char_boundary(span.len()));
        let breaks = ["\n\n", "\n\r\n"];
        let start = breaks.iter().filter_map(|it| before.rfind(it)).max();
        let end = breaks.iter().filter_map(|it| after.find(it)).min();
        let (before, after) = (
            &before[start.unwrap_or(0)..],
            &after[..end.unwrap_or(after.len())],
        );
        [before, passage, after].concat().trim().to_owned()
    }

    fn scan(&self, keep: &mut dyn FnMut(Passage<'a>)) {
        for finding in scan_readme(self.text) {
            let line = 1 + self
                .text
                .bytes()
                .take(finding.span.start)
                .filter(|byte| *byte == b'\n')
                .count() as u32;
            let location = Some(Location {
                file: self.path.to_owned(),
                line,
            });
            let place = format!("{}:{line}", self.title);
            keep(Passage {
                digest: sha256(&self.paragraph_around(&finding.span)),
                finding,
                tool: None,
                pointer: None,
                text: self.text,
                place,
                location,
                url: self.url.clone(),
            });
        }
    }
}
