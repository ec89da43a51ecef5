//! All text that can reach a model, gathered from the facts.

use std::cell::OnceCell;

use serde_json::{Map, Value};

use super::passages::{self, Passage, Scanned};
use crate::facts::{
    Answer, Cause, Facts, LocatedText, Outage, PackageFacts, Probe, Reading, RepositoryFacts,
    SetAside, Source, Tool,
};
use crate::report::{Evidence, Warning};
use crate::{Message, say};

/// The texts of one endpoint, archive or supplied file.
#[derive(Default)]
pub(crate) struct Provider<'a> {
    pub(super) url: Option<String>,
    /// Whether these are a repository's definitions, of which an archive may hold the same.
    pub(crate) is_source: bool,
    pub(super) tools: &'a [Tool],
    pub(super) objects: Vec<&'a Map<String, Value>>,
    pub(super) instructions: &'a [LocatedText],
}

pub(super) struct Readme<'a> {
    pub(super) title: String,
    pub(super) path: &'a str,
    pub(super) url: Option<String>,
    pub(super) text: &'a str,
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
    /// Whether an endpoint is down. That is a finding and no outage, but its tools are not gone.
    pub(crate) has_silent_endpoint: bool,
    /// Each reading of files, with a link to them.
    pub(crate) readings: Vec<(&'a Reading, Option<String>)>,
    /// The revision, if tools were read from the repository.
    pub(super) source_revision: Option<&'a str>,
    pub(super) set_aside: &'a [SetAside],
    scanned: OnceCell<Scanned<'a>>,
}

/// Whose files a reading is of.
enum Files<'a> {
    Supplied,
    Package(String),
    Repository { revision: &'a str },
}

impl<'a> Texts<'a> {
    pub(crate) fn gather(facts: &'a Facts) -> Self {
        let mut texts = Self::empty(facts);
        texts.tool_outages.extend(
            [&facts.unknown.packages, &facts.unknown.endpoints]
                .into_iter()
                .flatten()
                .cloned(),
        );
        texts.add_readmes(facts);
        texts.add_packages(&facts.packages);
        facts
            .supplied
            .iter()
            .for_each(|file| texts.add_outcome(file, Files::Supplied, None));
        facts
            .repository
            .iter()
            .for_each(|repository| texts.add_code(repository));
        texts.add_endpoints(facts);
        texts
    }

    /// The texts of the packages that run beside the server.
    pub(crate) fn of_companions(facts: &'a Facts) -> Self {
        let mut texts = Self::empty(facts);
        texts.add_packages(&facts.companions);
        texts
    }

    fn empty(facts: &'a Facts) -> Self {
        Self {
            set_aside: &facts.set_aside,
            ..Self::default()
        }
    }

    fn add_code(&mut self, repository: &'a RepositoryFacts) {
        self.tool_outages.extend(repository.code.outage().cloned());
        if let Some(code) = repository.code.found() {
            self.tool_outages.extend(code.cut.clone());
            let url = repository.current_name().revision_url(&code.revision);
            let revision = code.revision.as_str();
            self.source_revision = (!code.reading.tools.is_empty()).then_some(revision);
            self.add_reading(&code.reading, Files::Repository { revision }, Some(url));
        }
    }

    fn add_readmes(&mut self, facts: &'a Facts) {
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

    fn add_packages(&mut self, packages: &'a [PackageFacts]) {
        for package in packages {
            self.tool_outages.extend(package.release.outage().cloned());
            for archive in &package.archives {
                let files = Files::Package(archive.package.label());
                self.add_outcome(&archive.reading, files, archive.url.clone());
            }
            if let Some(release) = package.release.found()
                && let Some(readme) = &release.readme
            {
                let title = format!("{} README", release.package.label());
                self.add_readme(title, "README.md", Some(release.url.clone()), readme);
            }
        }
    }

    fn add_outcome(&mut self, reading: &'a Answer<Reading>, files: Files<'_>, url: Option<String>) {
        self.tool_outages.extend(reading.outage().cloned());
        if let Some(reading) = reading.found() {
            self.add_reading(reading, files, url);
        }
    }

    fn add_reading(&mut self, reading: &'a Reading, files: Files<'_>, url: Option<String>) {
        let Reading {
            tools,
            instructions,
            readme,
            coverage,
            ..
        } = reading;
        let mut note =
            |message: Message| self.coverage.push(Evidence::new(message, url.as_deref()));
        match &files {
            Files::Package(package) => {
                note(say::read_archive(tools.len(), package, coverage.files_read))
            }
            Files::Repository { revision } => {
                note(say::read_source(tools.len(), revision, coverage.files_read))
            }
            Files::Supplied if tools.is_empty() => {}
            Files::Supplied => note(say::read_supplied(tools.len())),
        }
        if let Some(file) = coverage.unparsed.first() {
            note(say::archive_unparsed(coverage.unparsed.len(), file));
        }
        if coverage.partly_computed > 0 {
            note(say::archive_partly_computed(coverage.partly_computed));
        }
        self.providers.push(Provider {
            url: url.clone(),
            is_source: matches!(files, Files::Repository { .. }),
            tools,
            instructions,
            ..Provider::default()
        });
        self.readings.push((reading, url.clone()));
        if let Some(readme) = readme {
            let title = match files {
                Files::Package(package) => format!("{package} {}", readme.path),
                Files::Supplied | Files::Repository { .. } => readme.path.clone(),
            };
            self.add_readme(title, &readme.path, url, &readme.text);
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
                        url: url.map(str::to_owned),
                        tools,
                        objects,
                        ..Provider::default()
                    });
                    self.coverage.push(Evidence::new(
                        say::read_endpoint(tools.len(), &endpoint.url),
                        url,
                    ));
                    self.tool_outages.extend(handshake.cut.as_ref().map(outage));
                }
                // Behind a closed door, definitions from elsewhere stand in.
                Probe::Blocked(cause)
                    if matches!(cause, Cause::Status(401 | 403)) || cause.is_unreadable() =>
                {
                    blocked.push(outage(cause))
                }
                Probe::Blocked(cause) => self.tool_outages.push(outage(cause)),
                Probe::Silent | Probe::NotMcp(_) => self.has_silent_endpoint = true,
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

    /// The greetings, prompts, resources and instructions, each as an object.
    pub(crate) fn other_texts(&self) -> Vec<Map<String, Value>> {
        let listed = self
            .providers
            .iter()
            .flat_map(|provider| &provider.objects)
            .map(|object| (*object).clone());
        let in_code = self
            .providers
            .iter()
            .flat_map(|provider| provider.instructions);
        listed
            .chain(
                in_code.map(|it| {
                    Map::from_iter([("instructions".to_owned(), it.text.as_str().into())])
                }),
            )
            .collect()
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
        &self.scanned().passages
    }

    pub(super) fn set_aside_warnings(&self) -> &[Warning] {
        &self.scanned().set_aside
    }

    fn scanned(&self) -> &Scanned<'a> {
        self.scanned
            .get_or_init(|| passages::scan(&self.providers, &self.readmes, self.set_aside))
    }
}
