//! Turns what the user gave into the list of checks to run, for the CLI and the page alike.

use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Answer, Document, Outage, Reading, Source, Tool};
use mcp_vet_engine::report::SavedFile;
use mcp_vet_engine::{Message, PackageRef, say};

use crate::gather::{Collected, Collector, identified};
use crate::inspector::Material;
use crate::{kinds, manifest, repository_url, server_json};
use mcp_vet_targets::{Additions, Input, decode, is_archive, tools_in};

/// One thing that the user gave.
pub enum Given {
    /// A target, or a pasted configuration.
    Text(String),
    /// A file of any kind, by its name.
    File(String, Vec<u8>),
    /// A file that is said to hold the one server's tools.
    ToolsFile(String, Vec<u8>),
    /// A server's working copy.
    Folder {
        /// What the user called it.
        name: String,
        /// Its source and manifests, by their paths within it.
        files: Vec<Document>,
        /// The address that it was cloned from, and its path within that repository.
        clone: Option<(String, String)>,
    },
}

/// All that the user asks for at once.
#[derive(Default)]
pub struct CheckRequest {
    /// What they gave, in order.
    pub given: Vec<Given>,
    /// Text that stood in the box while files were given. It counts unless they name servers.
    pub draft: Option<String>,
    /// The parts that they add to the one server.
    pub additions: Additions,
}

/// What is to be done.
pub enum Plan {
    /// These checks.
    Checks(Vec<Check>),
    /// Judge these saved reports again.
    Replay(SavedFile),
}

/// One row of the result.
#[derive(Clone, Default)]
pub struct Check {
    /// The server. For a file that is judged alone, it has only a name.
    pub subject: Subject,
    /// What the user's own files hold.
    pub supplied: Vec<Answer<Reading>>,
    /// The position of what named it, among the things given.
    pub named_in: Option<usize>,
}

impl From<Subject> for Check {
    fn from(subject: Subject) -> Self {
        Self {
            subject,
            ..Self::default()
        }
    }
}

impl Check {
    /// False for an entry that is only listed, with the reason why it is not checked.
    pub fn can_run(&self) -> bool {
        self.subject.is_checkable() || !self.supplied.is_empty()
    }
}

/// Why there is no plan.
#[derive(Debug)]
pub struct Refusal {
    /// The file that is at fault, if one is.
    pub file: Option<String>,
    /// What is wrong.
    pub reason: Message,
}

impl From<Message> for Refusal {
    fn from(reason: Message) -> Self {
        Self { file: None, reason }
    }
}

/// A file that names no server.
struct Loose {
    alone: Check,
    /// Only an archive can say whose it is. Any other file belongs to the one server.
    must_match: bool,
}

#[derive(Default)]
struct Sorted {
    servers: Vec<Check>,
    loose: Vec<Loose>,
    saved: Option<SavedFile>,
}

impl Sorted {
    fn add_input(&mut self, input: Input, name: Option<&str>, named_in: Option<usize>) {
        match input {
            Input::Subjects(subjects) => {
                self.servers
                    .extend(subjects.into_iter().map(|subject| Check {
                        subject,
                        supplied: Vec::new(),
                        named_in,
                    }));
            }
            Input::Tools(tools) => self.add_loose(listed(tools), name, named_in, false),
            Input::Saved(file) => self.saved = Some(file),
        }
    }

    fn add_loose(
        &mut self,
        content: Answer<Reading>,
        name: Option<&str>,
        named_in: Option<usize>,
        must_match: bool,
    ) {
        let subject = Subject {
            name: name.map(shown_name),
            ..Subject::default()
        };
        self.loose.push(Loose {
            alone: Check {
                subject,
                supplied: vec![content],
                named_in,
            },
            must_match,
        });
    }
}

fn listed(tools: Vec<Tool>) -> Answer<Reading> {
    Answer::Found(Reading {
        tools,
        ..Reading::default()
    })
}

fn shown_name(path: &str) -> String {
    mcp_vet_targets::title(
        path.trim_end_matches(['/', '\\'])
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or(path),
    )
}

impl Collector {
    /// Reads archives and folders, and asks the network only to tell whose they are.
    pub async fn plan(
        &self,
        CheckRequest {
            given,
            draft,
            additions,
        }: CheckRequest,
    ) -> Result<Plan, Refusal> {
        let (count, mut sorted) = (given.len(), Sorted::default());
        for (index, given) in given.into_iter().enumerate() {
            self.sort(given, index, &mut sorted).await?;
        }
        if let Some(draft) = draft.filter(|text| {
            sorted.servers.is_empty() && sorted.saved.is_none() && !text.trim().is_empty()
        }) {
            sorted.add_input(mcp_vet_targets::resolve(&draft)?, None, None);
        }
        let Sorted {
            mut servers,
            loose,
            saved,
        } = sorted;
        if let Some(file) = saved {
            return if count > 1 {
                Err(say::input_saved_among_others().into())
            } else {
                Ok(Plan::Replay(file))
            };
        }
        if servers.is_empty() && !additions.is_empty() {
            servers.push(Check::default());
        }
        let belongs_to_one = !additions.is_empty() || loose.iter().any(|file| !file.must_match);
        match servers.as_mut_slice() {
            [only] => additions.apply(&mut only.subject)?,
            [] if loose.is_empty() => return Err(say::input_empty().into()),
            [_, _, ..] if belongs_to_one => return Err(say::input_one_server(servers.len()).into()),
            _ => {}
        }
        let mut alone = Vec::new();
        for mut file in loose {
            match self.owner_of(&file, &servers).await {
                Some(index) => servers[index].supplied.append(&mut file.alone.supplied),
                None => alone.push(file.alone),
            }
        }
        let mut checks = Vec::new();
        for check in servers.into_iter().chain(alone) {
            let named_in = check.named_in;
            let row = |subject: Subject| Check {
                named_in,
                ..Check::from(subject)
            };
            match self.started_by_plugin(&check.subject).await {
                Some(parts) if check.supplied.is_empty() => {
                    checks.extend(parts.into_iter().map(row))
                }
                _ => checks.push(check),
            }
        }
        Ok(Plan::Checks(checks))
    }

    async fn sort(&self, given: Given, index: usize, sorted: &mut Sorted) -> Result<(), Refusal> {
        let named_in = Some(index);
        let (name, bytes, holds_tools) = match given {
            Given::Text(text) => {
                sorted.add_input(mcp_vet_targets::resolve(&text)?, None, named_in);
                return Ok(());
            }
            Given::Folder { name, files, clone } => {
                return self
                    .working_copy(&name, files, clone)
                    .await
                    .map(|check| sorted.servers.push(Check { named_in, ..check }));
            }
            Given::File(name, bytes) => (name, bytes, false),
            Given::ToolsFile(name, bytes) => (name, bytes, true),
        };
        if is_archive(&bytes) {
            let content = self
                .read_own(Material::Archive {
                    ecosystem: None,
                    bytes,
                    digest: None,
                })
                .await;
            sorted.add_loose(content, Some(&name), named_in, !holds_tools);
            return Ok(());
        }
        let in_file = |reason| Refusal {
            file: Some(name.clone()),
            reason,
        };
        let text = decode(&bytes).map_err(in_file)?;
        if text.trim().is_empty() {
            return Err(say::input_file_empty(&name).into());
        }
        let input = if holds_tools {
            tools_in(&text).map(Input::Tools)
        } else {
            mcp_vet_targets::resolve(&text)
        };
        sorted.add_input(input.map_err(in_file)?, Some(&name), named_in);
        Ok(())
    }

    /// Reads files of the user's own.
    pub async fn read_own(&self, material: Material) -> Answer<Reading> {
        let reading = self.inspector.read(material).await;
        reading
            .map(Some)
            .map_err(|cause| Outage::new(Source::File, cause))
            .into()
    }

    /// The server that a file belongs to. An unrelated archive could clear a server, or accuse it.
    async fn owner_of(&self, file: &Loose, servers: &[Check]) -> Option<usize> {
        if !file.must_match {
            return (!servers.is_empty()).then_some(0);
        }
        let own = identified(file.alone.supplied.first()?.found()?.identity.as_ref()?)?;
        let has_it =
            |packages: &[PackageRef]| packages.iter().any(|package| package.is_same_package(&own));
        match servers {
            [only] if only.subject.packages.is_empty() => match self.parts(&only.subject).await {
                Collected::Server(facts) => has_it(&facts.subject().packages).then_some(0),
                Collected::Several(..) | Collected::Ambiguous(..) => None,
            },
            _ => servers
                .iter()
                .position(|server| has_it(&server.subject.packages)),
        }
    }

    /// The code in a folder, and the repository or else the published packages that it names.
    async fn working_copy(
        &self,
        name: &str,
        files: Vec<Document>,
        clone: Option<(String, String)>,
    ) -> Result<Check, Refusal> {
        let at_top = || files.iter().filter(|file| !file.path.contains('/'));
        let manifests: Vec<_> = at_top()
            .filter_map(|file| manifest::read(&file.path, &file.text))
            .collect();
        let listing = at_top().find(|file| file.path == server_json::FILE);
        let listing = listing
            .and_then(|file| server_json::read(&mcp_vet_targets::parse_json(&file.text).ok()?));
        let has_code = files
            .iter()
            .any(|file| mcp_vet_engine::language_of(&file.path).is_some());
        if manifests.is_empty() && listing.is_none() && !has_code {
            return Err(say::input_folder_without_server(name).into());
        }
        let cloned = clone.and_then(|(address, path)| {
            Some((
                repository_url::parse(&address)?.0,
                repository_url::subfolder(&path),
            ))
        });
        let listed = listing
            .as_ref()
            .and_then(|it| Some((it.repository.clone()?, it.subfolder.clone())));
        let place = cloned
            .or(listed)
            .or(manifests.iter().find_map(|it| it.repository.clone()));

        let mut subject = Subject {
            name: Some(shown_name(name)),
            ..Subject::default()
        };
        if let Some((repository, subfolder)) = place {
            (subject.repository, subject.subfolder) = (Some(repository), subfolder);
        }
        for package in manifests.into_iter().filter_map(|it| it.package) {
            // A name that is not published is no package.
            if !matches!(
                kinds::brief_release(self.sources(), &package).await,
                Ok(None)
            ) {
                subject.packages.push(package);
            }
        }
        subject.endpoints = listing.map(|it| it.endpoints).unwrap_or_default();
        let supplied = vec![self.read_own(Material::Source(files)).await];
        Ok(Check {
            subject,
            supplied,
            named_in: None,
        })
    }
}
