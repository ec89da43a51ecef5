//! All text that can reach a model, gathered from the facts and scanned once.

use std::cell::OnceCell;
use std::fmt::Write;

use mcp_vet_detect::{Context, Finding, Severity, scan_readme, scan_tool_text};
use serde_json::{Map, Value};

use crate::internal::facts::{
    ArchiveReading, Cause, Facts, LocatedText, Location, Outage, Outcome, Probe, Source, Tool,
};
use crate::internal::report::Evidence;
use crate::{Message, say};

/// Past this many passages of one severity, more would tell nothing new.
const PASSAGES_KEPT: usize = 2000;

/// The texts of one endpoint, archive or supplied file.
#[derive(Default)]
pub(crate) struct Provider<'a> {
    pub(super) url: Option<&'a str>,
    tools: &'a [Tool],
    objects: Vec<&'a Map<String, Value>>,
    instructions: &'a [LocatedText],
}

struct Readme<'a> {
    title: String,
    path: &'a str,
    url: Option<String>,
    text: &'a str,
}

/// A finding and the text that it is in.
pub(crate) struct Passage<'a> {
    pub(crate) finding: Finding,
    pub(crate) tool: Option<&'a Tool>,
    pub(crate) pointer: Option<String>,
    pub(super) text: &'a str,
    pub(super) place: String,
    pub(super) location: Option<Location>,
    pub(super) url: Option<String>,
}

#[derive(Default)]
pub(crate) struct Texts<'a> {
    providers: Vec<Provider<'a>>,
    readmes: Vec<Readme<'a>>,
    /// Where tools were looked for, and how completely.
    pub(super) coverage: Vec<Evidence>,
    /// Why there may be more tools.
    pub(crate) tool_outages: Vec<Outage>,
    readme_outages: Vec<Outage>,
    passages: OnceCell<Vec<Passage<'a>>>,
}

impl<'a> Texts<'a> {
    pub(crate) fn gather(facts: &'a Facts) -> Self {
        let mut texts = Self::default();
        texts.tool_outages.extend(
            [&facts.unknown.packages, &facts.unknown.endpoints]
                .into_iter()
                .flatten()
                .cloned(),
        );
        texts.add_repository(facts);
        texts.add_packages(facts);
        if let Some(supplied) = &facts.supplied {
            texts.add_reading(supplied, None, None);
        }
        texts.add_endpoints(facts);
        texts
    }

    fn add_repository(&mut self, facts: &'a Facts) {
        let Some(repository) = &facts.repository else {
            return self.readme_outages.extend(facts.unknown.repository.clone());
        };
        self.readme_outages
            .extend(repository.readmes.outage().cloned());
        for readme in repository.readmes.found().into_iter().flatten() {
            let url = repository.current_name().file_url(&readme.path);
            self.add_readme(readme.path.clone(), &readme.path, Some(url), &readme.text);
        }
    }

    fn add_packages(&mut self, facts: &'a Facts) {
        for package in &facts.packages {
            self.tool_outages.extend(package.release.outage().cloned());
            for archive in &package.archives {
                self.add_reading(
                    &archive.reading,
                    Some(archive.package.label()),
                    archive.url.as_deref(),
                );
            }
            if let Some(release) = package.release.found()
                && let Some(readme) = &release.readme
            {
                let title = format!("{} README", release.package.label());
                self.add_readme(title, "README.md", Some(release.url.clone()), readme);
            }
        }
    }

    fn add_reading(
        &mut self,
        reading: &'a Outcome<ArchiveReading>,
        package: Option<String>,
        url: Option<&'a str>,
    ) {
        self.tool_outages.extend(reading.outage().cloned());
        let Some(ArchiveReading {
            tools,
            instructions,
            readme,
            coverage,
            ..
        }) = reading.found()
        else {
            return;
        };
        let mut note = |message: Message| self.coverage.push(Evidence::new(message, url));
        match &package {
            Some(package) => note(say::read_archive(tools.len(), package, coverage.files_read)),
            None if !tools.is_empty() => note(say::read_supplied(tools.len())),
            None => {}
        }
        if let Some(file) = coverage.unparsed.first() {
            note(say::archive_unparsed(coverage.unparsed.len(), file));
        }
        if coverage.partly_computed > 0 {
            note(say::archive_partly_computed(coverage.partly_computed));
        }
        self.providers.push(Provider {
            url,
            tools,
            instructions,
            objects: Vec::new(),
        });
        if let Some(readme) = readme {
            let title = package.map_or_else(
                || readme.path.clone(),
                |package| format!("{package} {}", readme.path),
            );
            self.add_readme(title, &readme.path, url.map(str::to_owned), &readme.text);
        }
    }

    fn add_readme(&mut self, title: String, path: &'a str, url: Option<String>, text: &'a str) {
        if !text.trim().is_empty()
            && !self
                .readmes
                .iter()
                .any(|readme| readme.text.trim() == text.trim())
        {
            self.readmes.push(Readme {
                title,
                path,
                url,
                text,
            });
        }
    }

    fn add_endpoints(&mut self, facts: &'a Facts) {
        let mut blocked = Vec::new();
        for endpoint in &facts.endpoints {
            let outage = |cause: &Cause| Outage::new(Source::Endpoint, cause.clone());
            match &endpoint.probe {
                Probe::Answered(handshake) => {
                    let (url, tools) = (Some(endpoint.url.as_str()), &handshake.tools);
                    let objects = [&handshake.greeting]
                        .into_iter()
                        .chain(&handshake.other_items)
                        .collect();
                    self.providers.push(Provider {
                        url,
                        tools,
                        objects,
                        instructions: &[],
                    });
                    self.coverage.push(Evidence::new(
                        say::read_endpoint(tools.len(), &endpoint.url),
                        url,
                    ));
                    self.tool_outages.extend(handshake.cut.as_ref().map(outage));
                }
                // Unlike a closed door, these may have been text that went unread.
                Probe::Blocked(cause @ (Cause::Pending | Cause::TooLarge)) => {
                    self.tool_outages.push(outage(cause))
                }
                Probe::Blocked(cause) => blocked.push(outage(cause)),
                _ => {}
            }
        }
        if !self.has_tools() {
            self.tool_outages.append(&mut blocked);
        }
    }

    pub(crate) fn outages(&self) -> impl Iterator<Item = &Outage> {
        self.readme_outages.iter().chain(&self.tool_outages)
    }

    pub(crate) fn tools(&self) -> impl Iterator<Item = (&Provider<'a>, &'a Tool)> {
        self.providers
            .iter()
            .flat_map(|provider| provider.tools.iter().map(move |tool| (provider, tool)))
    }

    pub(super) fn has_tools(&self) -> bool {
        self.tools().next().is_some()
    }

    /// Whether a live endpoint showed its lists, even if they were empty.
    pub(super) fn has_listing(&self) -> bool {
        self.providers
            .iter()
            .any(|provider| !provider.objects.is_empty())
    }

    pub(super) fn is_empty(&self) -> bool {
        let has_instructions = self
            .providers
            .iter()
            .any(|provider| !provider.instructions.is_empty());
        self.readmes.is_empty() && !self.has_tools() && !self.has_listing() && !has_instructions
    }

    pub(super) fn readme_evidence(&self) -> impl Iterator<Item = Evidence> {
        self.readmes
            .iter()
            .map(|readme| Evidence::new(say::read_document(&readme.title), readme.url.as_deref()))
    }

    /// Every finding, the serious ones first.
    pub(crate) fn passages(&self) -> &[Passage<'a>] {
        self.passages.get_or_init(|| {
            let (mut serious, mut suspicious) = (Vec::new(), Vec::new());
            let mut keep = |passage: Passage<'a>| {
                let list = if passage.finding.severity == Severity::Serious {
                    &mut serious
                } else {
                    &mut suspicious
                };
                if list.len() < PASSAGES_KEPT {
                    list.push(passage);
                }
            };
            self.providers
                .iter()
                .for_each(|provider| provider.scan(&mut keep));
            self.readmes
                .iter()
                .for_each(|readme| readme.scan(&mut keep));
            serious.append(&mut suspicious);
            serious
        })
    }
}

impl<'a> Provider<'a> {
    fn scan(&self, keep: &mut dyn FnMut(Passage<'a>)) {
        let mut siblings: Vec<_> = self.tools.iter().map(Tool::name).collect();
        siblings.sort_unstable();
        let url = || self.url.map(str::to_owned);
        let tools = self.tools.iter().map(|tool| (&tool.definition, Some(tool)));
        for (object, tool) in tools.chain(self.objects.iter().map(|object| (*object, None))) {
            let field = |key| object.get(key).and_then(Value::as_str).unwrap_or_default();
            let context = Context {
                name: field("name"),
                description: field("description"),
                siblings: &siblings,
            };
            visit_values(object, &mut |pointer, key, value| {
                for text in key.into_iter().chain(value.as_str()) {
                    for finding in scan_tool_text(text, context) {
                        let place = format!("{} {}", context.name, &pointer[1..])
                            .trim_start()
                            .to_owned();
                        let location = tool.and_then(|tool| tool.location.clone());
                        keep(Passage {
                            finding,
                            tool,
                            pointer: Some(pointer.to_owned()),
                            text,
                            place,
                            location,
                            url: url(),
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
                });
            }
        }
    }
}

impl<'a> Readme<'a> {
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

type Visitor<'v, 'a> = dyn FnMut(&str, Option<&'a str>, &'a Value) + 'v;

/// Calls `visit` with the JSON pointer, the key if there is one, and the value, at every depth.
pub(crate) fn visit_values<'a>(object: &'a Map<String, Value>, visit: &mut Visitor<'_, 'a>) {
    fn descend<'a>(
        pointer: &mut String,
        key: Option<&'a str>,
        value: &'a Value,
        visit: &mut Visitor<'_, 'a>,
    ) {
        let parent = pointer.len();
        if let Some(key) = key {
            pointer.push('/');
            // A huge key would be copied for each value below it.
            let short = &key[..key.floor_char_boundary(200)];
            match short.contains(['~', '/']) {
                true => pointer.push_str(&short.replace('~', "~0").replace('/', "~1")),
                false => pointer.push_str(short),
            }
        }
        visit(pointer, key, value);
        match value {
            Value::Object(fields) => fields
                .iter()
                .for_each(|(key, value)| descend(pointer, Some(key), value, visit)),
            Value::Array(items) => {
                let array = pointer.len();
                for (index, item) in items.iter().enumerate() {
                    let _ = write!(pointer, "/{index}");
                    descend(pointer, None, item, visit);
                    pointer.truncate(array);
                }
            }
            _ => {}
        }
        pointer.truncate(parent);
    }
    let mut pointer = String::new();
    object
        .iter()
        .for_each(|(key, value)| descend(&mut pointer, Some(key), value, visit));
}
