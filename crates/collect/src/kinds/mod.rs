//! The kinds of package. Each is one module behind [`Kind`], and nothing else asks which it is.

mod cargo;
mod described;
mod golang;
mod maven;
mod mcpb;
pub(crate) mod npm;
mod nuget;
pub(crate) mod oci;
pub(crate) mod pypi;

use futures_util::future::ready;
use jiff::{SignedDuration, Timestamp};
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Cause, Outage, Release};
use mcp_vet_engine::{Message, PackageRef};
use mcp_vet_targets::names::{self, Requested};
use serde_json::Value;
use url::Url;

use crate::manifest::Manifest;
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

/// How one kind of package is described and fetched.
pub(crate) trait Kind: Sync {
    /// What to look for when a repository's file names this package, in order. The version there
    /// is often stale.
    fn current(&self, declared: &PackageRef) -> Vec<PackageRef> {
        vec![declared.at(None)]
    }

    /// The language of its packages' code, where there is just one.
    fn language(&self) -> Option<&'static str>;

    /// The file in a repository that declares such a package. One that starts with a dot is the
    /// end of a name.
    fn manifest_file(&self) -> Option<&'static str>;

    /// `stem` is the file's name without its extension.
    fn read_manifest(&self, _stem: &str, _text: &str) -> Option<Manifest> {
        None
    }

    /// A package that is certain to exist, to ask about when the service itself is in question.
    fn well_known_package(&self) -> Option<PackageRef> {
        None
    }

    /// The version that its installer would choose.
    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>>;

    /// The same, but it may leave out what is known of earlier versions, where that is costly.
    fn brief_release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        self.release(sources, package)
    }

    /// The version that its installer would have chosen at that time.
    fn chosen_at<'t>(
        &self,
        _sources: &'t Sources,
        package: &'t PackageRef,
        _time: Timestamp,
    ) -> Task<'t, Fetched<PackageRef>> {
        Box::pin(ready(Ok(Some(package.clone()))))
    }

    /// What came before a release that is not seasoned yet.
    fn predecessors<'t>(
        &self,
        _sources: &'t Sources,
        published: &'t Published,
    ) -> Task<'t, Result<Predecessors, Outage>> {
        Box::pin(ready(Ok(published.predecessors.clone())))
    }

    /// The accounts that may publish it.
    fn owners<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Vec<String>>> {
        Box::pin(async move {
            match brief_release(sources, package)
                .await?
                .map(|found| found.release.owners)
            {
                // Every package has an owner, so this reply does not tell them.
                Some(owners) if owners.is_empty() => {
                    Err(Outage::new(package.ecosystem().source(), Cause::BadReply))
                }
                owners => Ok(owners),
            }
        })
    }

    fn attestation<'t>(
        &self,
        _sources: &'t Sources,
        _package: &'t PackageRef,
        _file: &'t File,
    ) -> Task<'t, Result<Attested, Outage>> {
        Box::pin(ready(Ok(Attested::default())))
    }

    /// The `package` of a query to OSV. None if OSV has nothing on this kind.
    fn osv_package(&self, package: &PackageRef) -> Option<Value>;
}

pub(crate) fn kind(ecosystem: Ecosystem) -> &'static dyn Kind {
    match ecosystem {
        Ecosystem::Npm => &npm::Npm,
        Ecosystem::Pypi => &pypi::Pypi,
        Ecosystem::Oci => &oci::Oci,
        Ecosystem::Mcpb => &mcpb::Mcpb,
        Ecosystem::Golang => &golang::Golang,
        Ecosystem::Cargo => &cargo::Cargo,
        Ecosystem::Nuget => &nuget::Nuget,
        Ecosystem::Maven => &maven::Maven,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Kind> {
    Ecosystem::ALL.iter().copied().map(kind)
}

pub(crate) fn release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Fetched<Published>> {
    kind(package.ecosystem()).release(sources, package)
}

pub(crate) fn brief_release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Fetched<Published>> {
    kind(package.ecosystem()).brief_release(sources, package)
}

/// A version's record, and what is needed to fetch its files.
#[derive(Clone)]
pub(crate) struct Published {
    pub(crate) release: Release,
    pub(crate) file: Option<File>,
    /// Those that this computer may get in its place.
    pub(crate) other_files: Vec<File>,
    /// The digests of all its files but the first, for whatever platform.
    pub(crate) other_digests: Vec<String>,
    /// Names the files for other platforms.
    pub(crate) unread_files: Option<Message>,
    /// What it installs only for an extra, with that extra's name. None if that is not known.
    pub(crate) optional: Option<Vec<(String, Wanted)>>,
    /// Its direct dependencies, at the version or range that it asks for.
    pub(crate) dependencies: Vec<PackageRef>,
    pub(crate) installs: Installs,
    pub(crate) code: Code,
    /// What the revision that it was built from may be called, besides the usual tags.
    pub(crate) revisions: Vec<String>,
    /// The version whose tag is looked for, where its own is only a digest.
    pub(crate) tagged_version: Option<String>,
    /// False where anything that could be installed counts as published.
    pub(crate) is_registered: bool,
    /// Whether its record says that it has an attestation.
    pub(crate) is_listed_as_attested: bool,
    /// As far as the reply with its record told them.
    pub(crate) predecessors: Predecessors,
}

/// The versions that stand in for a young release.
#[derive(Clone, Default)]
pub(crate) struct Predecessors {
    /// The highest that is no longer fresh.
    pub(crate) settled: Option<PackageRef>,
    /// The highest that is seasoned.
    pub(crate) baseline: Option<Box<Published>>,
}

/// Of the versions below a release, each with its date: the highest that has reached this age.
fn highest_aged<V: Ord + Clone>(
    earlier: &[(V, Timestamp)],
    age: SignedDuration,
    now: Timestamp,
) -> Option<V> {
    let aged = earlier
        .iter()
        .filter(|(_, date)| now.duration_since(*date) >= age);
    aged.map(|(version, _)| version).max().cloned()
}

/// A requirement, which the installer settles.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Wanted {
    /// None if it names no package of the registry.
    pub(crate) package: Option<PackageRef>,
    pub(crate) extras: Vec<String>,
}

impl Wanted {
    pub(crate) fn parse(ecosystem: Ecosystem, spec: &str) -> Self {
        let names = names::of(ecosystem);
        Self {
            package: match names.requested(spec.split(';').next().unwrap_or(spec).trim()) {
                Requested::Package(package) => Some(package),
                Requested::Git(_) | Requested::Elsewhere => None,
            },
            extras: names.extras(spec),
        }
    }
}

impl Published {
    /// What these extras add.
    pub(crate) fn installed_for(&self, extras: &[String]) -> Vec<Wanted> {
        let own = &self.release.package;
        let Some(optional) = &self.optional else {
            let unknown = Wanted {
                package: None,
                extras: Vec::new(),
            };
            return Vec::from_iter((!extras.is_empty()).then_some(unknown));
        };
        let added = optional.iter().filter(|(extra, _)| extras.contains(extra));
        // An extra can ask for others of the same package, which is then this very version.
        let at_own_version = |(_, wanted): &(String, Wanted)| match &wanted.package {
            Some(package) if package.is_same_package(own) => Wanted {
                package: Some(own.clone()),
                extras: wanted.extras.clone(),
            },
            _ => wanted.clone(),
        };
        added.map(at_own_version).collect()
    }

    /// A release of which nothing is known but its name. Each kind fills in the rest.
    fn bare(package: PackageRef, installs: Installs, code: Code) -> Self {
        let release = Release {
            url: package.page(),
            package,
            repository: None,
            directory: None,
            license: None,
            owners: Vec::new(),
            readme: None,
            deprecated: None,
            yanked: None,
            install_scripts: Vec::new(),
            has_dependencies: true,
            earlier_provenance: None,
            published_at: None,
            publisher: None,
        };
        Self::of(release, installs, code)
    }

    fn of(release: Release, installs: Installs, code: Code) -> Self {
        Self {
            release,
            file: None,
            other_files: Vec::new(),
            other_digests: Vec::new(),
            unread_files: None,
            optional: None,
            dependencies: Vec::new(),
            installs,
            code,
            revisions: Vec::new(),
            tagged_version: None,
            is_registered: true,
            is_listed_as_attested: false,
            predecessors: Predecessors::default(),
        }
    }
}

/// Where all that a package installs is listed.
#[derive(Clone, PartialEq)]
pub(crate) enum Installs {
    Graph,
    /// The repository's lock file stands in where deps.dev has no graph.
    GraphOrRepository,
    /// In the image's blob of this digest.
    Sbom(String),
    Archive,
    Repository,
}

/// Where a package's tools are read.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Code {
    Archive,
    Repository,
}

/// The file that gets installed.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) url: Url,
    /// `sha512-BASE64`, `sha256:HEX` or `sha1:HEX`. A bundle's address alone comes with none.
    pub(crate) digest: Option<String>,
    /// What an attestation calls it. None where the digest alone decides.
    pub(crate) subject: Option<String>,
    /// False where the record rules out an attestation.
    pub(crate) may_be_attested: bool,
}

/// What the search for an attestation gave.
#[derive(Default)]
pub(crate) struct Attested {
    /// Where the bundle is, and its bytes.
    pub(crate) bundle: Option<(String, Result<Vec<u8>, Outage>)>,
    /// An earlier version with provenance, where this one has none.
    pub(crate) earlier: Option<String>,
}
