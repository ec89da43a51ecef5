//! What is known about a server, as plain serialisable data.
#![allow(missing_docs)]

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::{Subject, convert, converts};
use crate::internal::facts as current;
// The types that have not grown. Those defined below take the place of their namesakes.
pub use crate::internal::facts::*;
use crate::{Message, PackageRef, RepositoryRef};

/// Everything that a verdict rests on, the time and each source's outcome included.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub checked_at: Timestamp,
    pub asked: Subject,
    pub demo: bool,
    pub listing: Option<Outcome<String>>,
    pub unknown: Unknown,
    pub unsupported: Vec<Message>,
    pub repository: Option<RepositoryFacts>,
    pub packages: Vec<PackageFacts>,
    pub endpoints: Vec<EndpointFacts>,
    pub supplied: Option<Outcome<ArchiveReading>>,
}

/// Outages met while finding a server's parts: it may have more than are known.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Unknown {
    pub repository: Option<Outage>,
    pub packages: Option<Outage>,
    pub endpoints: Option<Outage>,
}

/// What asking a source gave. "There is none" and "we do not know" are different answers.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome<T> {
    Found(T),
    #[default]
    Absent,
    Failed(Outage),
}

/// Something that gets asked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Source {
    Github,
    GithubRaw,
    Gitlab,
    Codeberg,
    Npm,
    Pypi,
    DepsDev,
    Osv,
    Scorecard,
    McpRegistry,
    Endpoint,
    /// A file that the user gave, or a source that this type cannot name.
    #[serde(other)]
    File,
}

/// A source's failure.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outage {
    pub source: Source,
    pub cause: Cause,
}

/// What is known about one package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackageFacts {
    pub named: PackageRef,
    pub release: Outcome<Release>,
    pub provenance: Outcome<Provenance>,
    pub neighbours: Vec<Neighbour>,
    pub advisories: Advisories,
    pub archives: Vec<Archive>,
}

/// A package's attestation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    pub url: String,
    pub attestation: Outcome<Attestation>,
    pub vouched: Outcome<Build>,
    pub source: Option<RepositoryRef>,
}

/// A popular package with a similar name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Neighbour {
    pub package: PackageRef,
    pub owners: Outcome<Vec<String>>,
}

/// The search for advisories.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Advisories {
    pub dependencies: usize,
    pub found: Vec<Advisory>,
    pub outage: Option<Outage>,
}

/// A published archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Archive {
    pub package: PackageRef,
    pub url: Option<String>,
    pub reading: Outcome<ArchiveReading>,
}

/// What is known about a server's repository.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RepositoryFacts {
    pub named: RepositoryRef,
    pub subfolder: Option<String>,
    pub claimed: bool,
    pub record: Outcome<Repository>,
    pub own_license: Outcome<bool>,
    pub declarations: Outcome<Declarations>,
    pub readmes: Outcome<Vec<Document>>,
    pub last_commit: Outcome<Activity>,
    pub last_release: Outcome<Activity>,
    pub scorecard: Outcome<Scorecard>,
    pub other_names: Vec<OtherName>,
}

/// A forge's record of a public repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Repository {
    pub id: u64,
    pub name: RepositoryRef,
    pub default_branch: Option<String>,
    pub archived: bool,
    pub license: Outcome<ForgeLicense>,
}

/// A repository name, and what the forge calls that repository now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OtherName {
    pub name: RepositoryRef,
    pub current: Outcome<RepositoryRef>,
}

converts!(Facts, current::Facts);
converts!(Source, current::Source);
converts!(Outage, current::Outage);

impl Facts {
    /// The subject with all the parts that were found, under their present names and versions.
    pub fn subject(&self) -> Subject {
        Subject::from(&current::Facts::from(self).subject())
    }

    /// A digest of the repository's READMEs and the packages' versions; none if an outage hides
    /// one of them.
    pub fn fingerprint(&self) -> Option<String> {
        current::Facts::from(self).fingerprint()
    }
}

impl<T> Outcome<T> {
    /// A question that this source has yet to answer.
    pub fn pending(source: Source) -> Self {
        Self::Failed(Outage::new(source, Cause::Pending))
    }

    /// The answer, or the outage that hides it.
    pub fn known(&self) -> Result<Option<&T>, &Outage> {
        match self {
            Self::Found(value) => Ok(Some(value)),
            Self::Absent => Ok(None),
            Self::Failed(outage) => Err(outage),
        }
    }

    /// The value, if there is one.
    pub fn found(&self) -> Option<&T> {
        self.known().ok().flatten()
    }

    /// The outage, if there was one.
    pub fn outage(&self) -> Option<&Outage> {
        self.known().err()
    }
}

impl<T> From<Result<Option<T>, Outage>> for Outcome<T> {
    fn from(result: Result<Option<T>, Outage>) -> Self {
        result.map_or_else(Self::Failed, |found| {
            found.map_or(Self::Absent, Self::Found)
        })
    }
}

impl Source {
    /// Its name for people, the same in every language.
    pub fn title(self) -> &'static str {
        current::Source::from(&self).title()
    }
}

impl Outage {
    /// Pairs a source with how it failed.
    pub fn new(source: Source, cause: Cause) -> Self {
        Self { source, cause }
    }

    /// What happened.
    pub fn reason(&self) -> Message {
        current::Outage::from(self).reason()
    }
}

impl PackageFacts {
    /// The package at its exact version, where that is known.
    pub fn resolved(&self) -> &PackageRef {
        self.release
            .found()
            .map_or(&self.named, |release| &release.package)
    }
}

impl RepositoryFacts {
    /// Its name after any rename.
    pub fn current_name(&self) -> &RepositoryRef {
        self.record
            .found()
            .map_or(&self.named, |record| &record.name)
    }

    /// Whether this name is one of its spellings, so that no look-up is needed.
    pub fn is_called(&self, name: &RepositoryRef) -> bool {
        convert::<current::RepositoryFacts>(self).is_called(name)
    }
}
