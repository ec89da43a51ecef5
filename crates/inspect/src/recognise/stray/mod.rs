//! Sweeps every string and every text file for instructions aimed at a model.
//!
//! It needs no program, so natively it starts on a second core while that is being built.

mod weigh;

use std::collections::HashSet;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use mcp_vet_detect::Finding;
use mcp_vet_engine::facts::{Location, Reading, Stray};
use mcp_vet_engine::language_of;
use regex::bytes::Regex;

use super::tools::sentences;
use crate::files::{Content, Files, Lines, paths};
use crate::languages::visit_literals;
use crate::pattern;
use weigh::Proof;

const FINDINGS_PER_FILE: usize = 50;
const FINDING_LIMIT: usize = 20;
const QUOTE_BYTES: usize = 600;
/// A file up to this size can be one tool's description.
const SHORT_FILE_BYTES: usize = 2000;

/// The files to sweep, which several threads can take turns at.
pub(crate) struct Sweep<'a> {
    files: Vec<(&'a str, &'a Content)>,
    next: AtomicUsize,
}

impl<'a> Sweep<'a> {
    /// The README is left out, since it is judged whole.
    pub(crate) fn new(files: &'a Files, readme: Option<&str>) -> Self {
        let files = files.iter().filter(|&(path, _)| Some(path) != readme);
        Self {
            files: files.collect(),
            next: AtomicUsize::new(0),
        }
    }

    /// Takes files until none is left.
    pub(crate) fn run(&self) -> Vec<Stray> {
        let next = || self.files.get(self.next.fetch_add(1, Ordering::Relaxed));
        let files = std::iter::from_fn(next);
        files
            .flat_map(|&(path, content)| sweep_file(path, content))
            .collect()
    }

    pub(crate) fn stop(&self) {
        self.next.store(self.files.len(), Ordering::Relaxed);
    }
}

/// Drops repeats, and what stands in a definition: that is judged there, in its context.
pub(super) fn outside_of(reading: &Reading, mut found: Vec<Stray>) -> Vec<Stray> {
    if found.is_empty() {
        return found;
    }
    let without_spacing = |text: &str| text.split_whitespace().collect::<String>();
    let in_tools = reading
        .tools
        .iter()
        .flat_map(|tool| tool.definition.values());
    let others = reading.instructions.iter().map(|it| it.text.as_str());
    let readme = reading.readme.as_ref().map(|it| it.text.as_str());
    let judged = in_tools.flat_map(sentences).chain(others).chain(readme);
    let judged: String = judged.map(without_spacing).collect();

    found.sort_by(|a, b| {
        (&a.location.file, a.location.line).cmp(&(&b.location.file, b.location.line))
    });
    let mut seen = HashSet::new();
    let is_new = |stray: &Stray| {
        let text = without_spacing(&stray.text);
        seen.insert(text.clone()) && !judged.contains(&text)
    };
    found
        .into_iter()
        .filter(is_new)
        .take(FINDING_LIMIT)
        .collect()
}

fn sweep_file(path: &str, content: &Content) -> Vec<Stray> {
    static READABLE: LazyLock<Regex> = pattern!(r"(?-u)[\t\n\r\x20-\x7e]{40,}");
    let mut file = FileSweep {
        path,
        bytes: content.as_bytes(),
        lines: None,
        found: Vec::new(),
    };
    match (content, language_of(path)) {
        (Content::Text(source), Some(language)) => {
            visit_literals(language, source, |offset, text| {
                file.string(offset, text, Proof::OneFinding);
            });
        }
        (Content::Text(json), None) if is_json(path, json) => {
            visit_literals("json", json, |offset, text| file.json_string(offset, text));
        }
        (Content::Text(text), None) => file.document(text),
        (Content::Binary(bytes), _) => {
            for run in READABLE.find_iter(bytes) {
                let text = String::from_utf8_lossy(run.as_bytes());
                file.string(run.start(), &text, file.proof());
            }
        }
    }
    file.found
}

fn is_json(path: &str, text: &str) -> bool {
    ["json", "map", "jsonl", "ipynb"].contains(&paths::extension(path))
        && text.trim_start().starts_with(['{', '['])
}

struct FileSweep<'a> {
    path: &'a str,
    bytes: &'a [u8],
    lines: Option<Lines>,
    found: Vec<Stray>,
}

impl FileSweep<'_> {
    fn proof(&self) -> Proof {
        if self.bytes.len() <= SHORT_FILE_BYTES {
            Proof::OneFinding
        } else {
            Proof::TwoFindings
        }
    }

    /// A text file may be a manual, or hold the descriptions of tools.
    fn document(&mut self, text: &str) {
        for finding in weigh::as_document(text) {
            self.add(finding.span.start, text, finding);
        }
        let mut offset = 0;
        for paragraph in text.split_inclusive("\n\n") {
            for finding in weigh::as_tool_text(paragraph, self.proof()) {
                self.add(offset + finding.span.start, paragraph, finding);
            }
            offset += paragraph.len();
        }
    }

    /// A source map holds whole source files as strings.
    fn json_string(&mut self, offset: usize, text: &str) {
        let is_source = paths::extension(self.path) == "map" && text.contains('\n');
        let mut string = |text: &str| self.string(offset, text, Proof::OneFinding);
        if is_source {
            visit_literals("javascript", text, |_, inner| string(inner));
        } else {
            string(text);
        }
    }

    fn string(&mut self, offset: usize, text: &str, proof: Proof) {
        for finding in weigh::as_tool_text(text, proof) {
            self.add(offset, text, finding);
        }
    }

    fn add(&mut self, offset: usize, text: &str, finding: Finding) {
        if self.found.len() >= FINDINGS_PER_FILE {
            return;
        }
        let cut = |text: &str| text[..text.floor_char_boundary(QUOTE_BYTES)].to_owned();
        let line = self
            .lines
            .get_or_insert_with(|| Lines::of(self.bytes))
            .at(offset);
        self.found.push(Stray {
            rule: finding.rule.to_owned(),
            text: cut(&text[finding.span]),
            decoded: finding.decoded.as_deref().map(cut),
            location: Location {
                file: self.path.to_owned(),
                line,
            },
        });
    }
}
