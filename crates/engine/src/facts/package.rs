use std::collections::BTreeMap;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use super::{Answer, Attestation, Baseline, Build, Earlier, Outage, Reading};
use crate::{PackageRef, RepositoryRef};

/// What is known about one package.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PackageFacts {
    /// The package as named.
    pub named: PackageRef,
    /// The registry's record. Absent if there is no such package or version.
    pub release: Answer<Release>,
    /// Its provenance. Absent if it has no attestation.
    pub provenance: Answer<Provenance>,
    /// The owners of the popular packages that its name resembles.
    pub neighbours: Vec<Neighbour>,
    /// Advisories about it and its dependencies.
    pub advisories: Advisories,
    /// Its own archive, then those of the dependencies that it hands over to.
    pub archives: Vec<Archive>,
    /// The digest of what gets installed, where its registry states one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub digest: Option<String>,
    /// Those of the version's other files, such as wheels for other platforms.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub other_digests: Vec<String>,
    /// What came before it. Absent if it is seasoned, or its age is not known.
    #[serde(default)]
    pub earlier: Answer<Earlier>,
}

impl PackageFacts {
    /// The seasoned version that it is compared with.
    pub fn baseline(&self) -> Option<&Baseline> {
        self.earlier.found()?.baseline.as_ref()
    }

    /// What its own archive holds.
    pub fn reading(&self) -> Option<&Reading> {
        self.archives.first()?.reading.found()
    }

    /// The package at its exact version, where that is known.
    pub fn resolved(&self) -> &PackageRef {
        self.release
            .found()
            .map_or(&self.named, |release| &release.package)
    }
}

/// A registry's record of one version.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Release {
    /// The package at its exact version.
    pub package: PackageRef,
    /// Where the record was read.
    pub url: String,
    /// The repository that it names.
    pub repository: Option<RepositoryRef>,
    /// Its folder in that repository.
    pub directory: Option<String>,
    /// Its licence field.
    pub license: Option<String>,
    /// The registry accounts that may publish it.
    pub owners: Vec<String>,
    /// The README that the registry shows.
    pub readme: Option<String>,
    /// Why it is deprecated.
    pub deprecated: Option<String>,
    /// Why it was yanked.
    pub yanked: Option<String>,
    /// The scripts that run when it is installed.
    pub install_scripts: Vec<String>,
    /// Whether installing it may install anything else.
    pub has_dependencies: bool,
    /// The newest earlier version with provenance, if this one has none.
    pub earlier_provenance: Option<String>,
    /// When it was published, where its registry says so.
    #[serde(default, deserialize_with = "crate::timestamp::optional")]
    pub published_at: Option<Timestamp>,
    /// Who published it, where its registry says so.
    #[serde(default)]
    pub publisher: Option<Publisher>,
}

impl Release {
    /// False if its age is not known.
    pub fn is_younger_than(&self, age: SignedDuration, now: Timestamp) -> bool {
        self.published_at
            .is_some_and(|date| now.duration_since(date) < age)
    }
}

/// The account that uploaded a release.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Publisher {
    /// Its name.
    pub name: String,
    /// A digest of its mail address, which changes when the account is taken over.
    mail: Option<String>,
}

impl Publisher {
    /// The address itself is not kept.
    pub fn new(name: &str, mail: Option<&str>) -> Self {
        Self {
            name: name.to_owned(),
            mail: mail.map(|address| crate::inventory::digest(&address.to_lowercase())),
        }
    }
}

/// A package's attestation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Provenance {
    /// Where the bundle is served.
    pub url: String,
    /// Our own verification.
    pub attestation: Answer<Attestation>,
    /// What deps.dev verified. Only asked for when we could not.
    pub vouched: Answer<Build>,
    /// The repository that the deciding one of the two names.
    pub source: Option<RepositoryRef>,
}

impl Provenance {
    /// Where the package was built, by our own verification or else by deps.dev's.
    pub fn build(&self) -> Option<&Build> {
        match &self.attestation {
            Answer::Found(Attestation::Verified(build)) => Some(build),
            _ => self.vouched.found(),
        }
    }
}

/// A popular package with a similar name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Neighbour {
    pub package: PackageRef,
    pub owners: Answer<Vec<String>>,
}

/// The search for advisories.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Advisories {
    /// How many resolved dependencies were asked about.
    pub dependencies: usize,
    /// What was found.
    pub found: Vec<Advisory>,
    /// Why there may be more.
    pub outage: Option<Outage>,
    /// Where the dependencies were taken from.
    pub basis: Basis,
    /// Every version that was asked about, so that a later look can ask again.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub asked: Vec<PackageRef>,
    /// Each id that OSV listed for them, with the time of its last edit.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub listed: BTreeMap<String, String>,
}

/// Where a package's dependencies are listed.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Basis {
    /// deps.dev's graph of this version.
    #[default]
    Graph,
    /// deps.dev's graph of this earlier version, which declares the same dependencies.
    EarlierGraph(String),
    /// The image's SBOM, without its system packages.
    Sbom,
    /// The packages inside the bundle.
    Bundle,
    /// These files of the repository, which list all that is installed.
    LockFiles(Vec<String>),
    /// These files of the repository, which list only the direct dependencies.
    ProjectFiles(Vec<String>),
}

/// One advisory about one package version.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Advisory {
    /// Its OSV id.
    pub id: String,
    /// Other ids of the same flaw.
    pub aliases: Vec<String>,
    /// Its summary.
    pub title: String,
    /// The database's rating, such as `CRITICAL`.
    pub label: Option<String>,
    /// Its CVSS vectors.
    pub vectors: Vec<String>,
    /// Whether it was taken back.
    pub withdrawn: bool,
    /// From the checked package down to the affected one, each as `name@version`.
    pub path: Vec<String>,
    /// The version that mends it.
    pub fixed: Option<String>,
}

/// A published archive.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Archive {
    /// Whose it is.
    pub package: PackageRef,
    /// Where it is served.
    pub url: Option<String>,
    /// What it holds.
    pub reading: Answer<Reading>,
}
