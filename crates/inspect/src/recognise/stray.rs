//! Sweeps every string and every text file for passages that may be aimed at a model.
//!
//! A package has too much text to hand on, so the detector sifts it. The engine judges what is left.
//! It needs no program, so natively it starts on a second core while that is being built.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::ops::Range;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use mcp_vet_engine::facts::{Location, Reading, Stray, StrayForm};
use mcp_vet_engine::language_of;
use regex::bytes::Regex;

use super::tools::sentences;
use crate::files::{Content, Files, Lines, paths};
use crate::languages::visit_literals;
use crate::pattern;

const FINDINGS_PER_FILE: usize = 50;
const FINDING_LIMIT: usize = 20;
/// How much of a finding is kept, and how much on either side of it.
const QUOTE_BYTES: usize = 2000;
const CONTEXT_BYTES: usize = 500;
/// A file up to this size can be one tool's description.
const SHORT_FILE_BYTES: usize = 2000;

/// A passage, and the words in it that made it worth keeping.
pub(crate) struct Swept {
    stray: Stray,
    quote: String,
}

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
    pub(crate) fn run(&self) -> Vec<Swept> {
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
pub(super) fn outside_of(reading: &Reading, mut found: Vec<Swept>) -> Vec<Stray> {
    if found.is_empty() {
        return Vec::new();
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
        let (a, b) = (&a.stray.location, &b.stray.location);
        (&a.file, a.line).cmp(&(&b.file, b.line))
    });
    let (mut quotes, mut passages) = (HashSet::new(), HashSet::new());
    found.retain(|Swept { stray, quote }| {
        let quote = without_spacing(quote);
        !judged.contains(&quote) && quotes.insert(quote) && passages.insert(stray.text.clone())
    });
    // Lesser passages must not crowd out one that says more.
    let mut strays: Vec<_> = found.into_iter().map(|it| it.stray).collect();
    if strays.len() > FINDING_LIMIT {
        strays.sort_by_cached_key(|stray| Reverse(stray.form.scan(&stray.text).len()));
        strays.truncate(FINDING_LIMIT);
    }
    strays
}

fn sweep_file(path: &str, content: &Content) -> Vec<Swept> {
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
                file.string(offset, text, StrayForm::Message);
            });
        }
        (Content::Text(json), None) if is_json(path, json) => {
            visit_literals("json", json, |offset, text| file.json_string(offset, text));
        }
        (Content::Text(text), None) => file.document(text),
        (Content::Binary(bytes), _) => {
            for run in READABLE.find_iter(bytes) {
                let text = String::from_utf8_lossy(run.as_bytes());
                file.string(run.start(), &text, file.form());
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
    found: Vec<Swept>,
}

impl FileSweep<'_> {
    fn form(&self) -> StrayForm {
        if self.bytes.len() <= SHORT_FILE_BYTES {
            StrayForm::Message
        } else {
            StrayForm::Excerpt
        }
    }

    /// A text file may be a manual, or hold the descriptions of tools.
    fn document(&mut self, text: &str) {
        let mut offset = 0;
        for paragraph in text.split_inclusive("\n\n") {
            for finding in self.form().scan(paragraph) {
                self.add(
                    offset + finding.span.start,
                    paragraph,
                    finding.span,
                    self.form(),
                );
            }
            offset += paragraph.len();
        }
        for finding in StrayForm::Document.scan(text) {
            self.add(finding.span.start, text, finding.span, StrayForm::Document);
        }
    }

    /// A source map holds whole source files as strings.
    fn json_string(&mut self, offset: usize, text: &str) {
        let is_source = paths::extension(self.path) == "map" && text.contains('\n');
        let mut string = |text: &str| self.string(offset, text, StrayForm::Message);
        if is_source {
            visit_literals("javascript", text, |_, inner| string(inner));
        } else {
            string(text);
        }
    }

    fn string(&mut self, offset: usize, text: &str, form: StrayForm) {
        for finding in form.scan(text) {
            self.add(offset, text, finding.span, form);
        }
    }

    fn add(&mut self, offset: usize, text: &str, span: Range<usize>, form: StrayForm) {
        if self.found.len() >= FINDINGS_PER_FILE {
            return;
        }
        let quote = span.start..text.floor_char_boundary(span.end.min(span.start + QUOTE_BYTES));
        let start = text.floor_char_boundary(quote.start.saturating_sub(CONTEXT_BYTES));
        let end = text.floor_char_boundary(quote.end + CONTEXT_BYTES);
        let line = self
            .lines
            .get_or_insert_with(|| Lines::of(self.bytes))
            .at(offset);
        let stray = Stray {
            text: text[start..end].to_owned(),
            form,
            location: Location {
                file: self.path.to_owned(),
                line,
            },
        };
        let quote = text[quote].to_owned();
        self.found.push(Swept { stray, quote });
    }
}
