//! The interface of release 0.1, in the engine's released types. It holds no logic: each function
//! converts, calls its [internal](crate::internal) successor, and converts back.

use mcp_vet_engine::facts::{
    ArchiveReading, Attestation, Cause, Facts, Outage, Outcome, Source, Tool,
};
use mcp_vet_engine::internal::facts::Reading;
use mcp_vet_engine::internal::{self as engine, Ecosystem};
use mcp_vet_engine::report::ReportFile;
use mcp_vet_engine::{Message, Registry, Subject, say};

use crate::inspector::Material;
use crate::transport::{Response, Shareable, Task};
use crate::{Additions, ListingPage, Sources, internal};

/// What a text turned out to be.
#[derive(Debug)]
pub enum Input {
    /// Servers, including those that cannot be checked.
    Subjects(Vec<Subject>),
    /// A `tools/list` reply.
    Tools(Vec<Tool>),
    /// Reports that were saved earlier.
    Saved(ReportFile),
}

/// Reads a URL, a package, a launch command, a list of those, a `server.json`, a client
/// configuration, a `tools/list` reply or a saved report.
pub fn resolve(text: &str) -> Result<Input, Message> {
    Ok(match internal::resolve(text)? {
        internal::Input::Subjects(found) => Input::Subjects(subjects(&found)),
        internal::Input::Tools(tools) => Input::Tools(tools),
        internal::Input::Saved(file) => Input::Saved((&file).into()),
    })
}

fn subjects(current: &[engine::Subject]) -> Vec<Subject> {
    current.iter().map(subject).collect()
}

/// This interface has no place for a ref, another registry or a newer kind of package, so such a
/// part is named as unchecked rather than taken for something else.
fn subject(current: &engine::Subject) -> Subject {
    let mut subject = Subject::from(current);
    let (known, newer): (Vec<_>, Vec<_>) = subject
        .packages
        .into_iter()
        .partition(|package| Registry::of(package.ecosystem()).is_some());
    subject.packages = known;
    subject
        .unsupported
        .extend(newer.iter().map(|package| match package.ecosystem() {
            Ecosystem::Oci => say::unsupported_image(package.label()),
            other => say::unsupported_kind(other.key()),
        }));
    if !current.registries.is_empty() {
        subject.unsupported.push(say::unsupported_registry());
    }
    subject
}

impl Additions {
    /// Adds them to a subject.
    pub fn apply(&self, subject: &mut Subject) -> Result<(), Message> {
        let mut current = (&*subject).into();
        self.add_to(&mut current)?;
        *subject = Subject::from(&current);
        Ok(())
    }
}

/// The heavy work on downloads.
pub trait Inspector: Shareable {
    /// Checks an archive's digest and reads it.
    fn read_archive(
        &self,
        registry: Registry,
        bytes: Vec<u8>,
        digest: String,
    ) -> Task<'_, Result<ArchiveReading, Cause>>;

    /// Verifies a registry's attestation reply against the name and digest of a package's file.
    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: String,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>>;

    /// Called before an archive's download. A reading remembered from earlier spares the download.
    fn prepare(&self, registry: Registry, digest: &str) -> Option<ArchiveReading>;
}

struct ReleasedInspector<I>(I);

/// It knows npm's and PyPI's files. Of other kinds of package, the tools stay unread.
impl<I: Inspector> internal::Inspector for ReleasedInspector<I> {
    fn read(&self, material: Material) -> Task<'_, Result<Reading, Cause>> {
        Box::pin(async move {
            match material {
                Material::Archive {
                    ecosystem: Some(ecosystem),
                    bytes,
                    digest: Some(digest),
                } => {
                    let registry = Registry::of(ecosystem).ok_or(Cause::Reader)?;
                    Ok(self.0.read_archive(registry, bytes, digest).await?.into())
                }
                Material::Archive { .. } => Err(Cause::Reader),
                Material::Source(_) => Ok(Reading::default()),
            }
        })
    }

    fn verify_provenance(
        &self,
        reply: Vec<u8>,
        subject: Option<String>,
        digest: String,
    ) -> Task<'_, Result<Attestation, Cause>> {
        Box::pin(async move {
            self.0
                .verify_provenance(reply, subject.ok_or(Cause::Reader)?, digest)
                .await
        })
    }

    fn prepare(&self, ecosystem: Ecosystem, digest: &str) -> Option<Reading> {
        self.0
            .prepare(Registry::of(ecosystem)?, digest)
            .map(Reading::from)
    }
}

/// What a subject turned out to be.
#[derive(Debug)]
pub enum Collected {
    /// One server.
    Server(Box<Facts>),
    /// A monorepo with these servers.
    Several(Message, Vec<Subject>),
    /// A name that could mean any one of these.
    Ambiguous(Message, Vec<Subject>),
}

/// Collects facts. Checks that share one also share its look-ups and its limits per source.
pub struct Collector(internal::Collector);

impl Collector {
    /// Joins the sources with the code that reads their downloads.
    pub fn new(sources: Sources, inspector: impl Inspector + 'static) -> Self {
        Self(internal::Collector::new(
            sources,
            ReleasedInspector(inspector),
        ))
    }

    /// Its sources.
    pub fn sources(&self) -> &Sources {
        self.0.sources()
    }

    /// Collects all facts about a subject. `supplied` is what the user's own file holds;
    /// `observer` sees each step.
    pub async fn collect(
        &self,
        subject: &Subject,
        supplied: Option<Outcome<ArchiveReading>>,
        observer: impl Fn(&Facts) + Shareable,
    ) -> Collected {
        let given = engine::facts::Facts::from(&Facts {
            asked: subject.clone(),
            supplied,
            ..Facts::default()
        });
        let observe = |facts: &engine::facts::Facts| observer(&facts.into());
        match self
            .0
            .collect(&given.asked, Vec::from_iter(given.supplied), observe)
            .await
        {
            internal::Collected::Server(facts) => Collected::Server(Box::new((&*facts).into())),
            internal::Collected::Several(question, servers) => {
                Collected::Several(question, subjects(&servers))
            }
            internal::Collected::Ambiguous(question, choices) => {
                Collected::Ambiguous(question, subjects(&choices))
            }
        }
    }

    /// The subject's present [fingerprint](Facts::fingerprint). It usually takes no API call and
    /// no download.
    pub async fn fingerprint(&self, subject: &Subject) -> Option<String> {
        self.0.fingerprint(&subject.into()).await
    }
}

/// A collector that knows only the invented servers, and opens no connection.
pub fn demo_collector(inspector: impl Inspector + 'static) -> Result<Collector, Message> {
    crate::demo::invented_collector(ReleasedInspector(inspector)).map(Collector)
}

/// The source that a relay request is for, if the page uses this route of it.
pub fn relayed_source(key: &str, method: &str, path: &str) -> Option<Source> {
    crate::proxy_protocol::route_source(key, method, path).map(|source| Source::from(&source))
}

impl Sources {
    /// A page of at most `limit` servers of the MCP Registry whose names hold `search`. An empty
    /// search lists all.
    pub async fn listings(
        &self,
        search: &str,
        limit: u8,
        cursor: Option<&str>,
    ) -> Result<ListingPage, Outage> {
        self.listing_page(search, limit, cursor)
            .await
            .map_err(|outage| Outage::from(&outage))
    }

    /// Repeats a page's request. The route must have passed [`relayed_source`].
    pub async fn relay(
        &self,
        source: Source,
        path: &str,
        body: Option<String>,
    ) -> Result<Response, Cause> {
        self.relay_to((&source).into(), path, body).await
    }
}
