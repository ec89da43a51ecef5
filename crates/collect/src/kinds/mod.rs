//! The kinds of package. Each is one module behind [`Kind`], and nothing else asks which it is.

pub(crate) mod npm;
pub(crate) mod pypi;

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::internal::Ecosystem;
use mcp_vet_engine::internal::facts::{Outage, Release};
use serde_json::Value;
use url::Url;

use crate::manifest::Manifest;
use crate::sources::{Answer, Sources};
use crate::transport::Task;

/// How one kind of package is named, described and fetched.
pub(crate) trait Kind: Sync {
    /// Reads a name, and perhaps a version, as this kind's own tools take them.
    fn parse(&self, spec: &str) -> Option<PackageRef>;

    /// Reads the address of a package's web page. The outer none means that it is no such page.
    fn parse_page(&self, host: &str, segments: &[&str]) -> Option<Option<PackageRef>>;

    /// The file in a repository that declares such a package.
    fn manifest_file(&self) -> &'static str;

    fn read_manifest(&self, text: &str) -> Option<Manifest>;

    /// A package that is certain to exist, to ask about when the service itself is in question.
    fn well_known_package(&self) -> Option<PackageRef>;

    /// The version that its installer would choose.
    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Answer<Published>>;

    /// The same, but it may leave out what is known of earlier versions, where that is costly.
    fn brief_release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Answer<Published>> {
        self.release(sources, package)
    }

    fn attestation<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        file: &'t File,
    ) -> Task<'t, Result<Attested, Outage>>;

    /// The `package` of a query to OSV.
    fn osv_package(&self, package: &PackageRef) -> Value;
}

pub(crate) fn kind(ecosystem: Ecosystem) -> &'static dyn Kind {
    match ecosystem {
        Ecosystem::Npm => &npm::Npm,
        Ecosystem::Pypi => &pypi::Pypi,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Kind> {
    Ecosystem::ALL.iter().copied().map(kind)
}

pub(crate) fn release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Answer<Published>> {
    kind(package.ecosystem()).release(sources, package)
}

pub(crate) fn brief_release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Answer<Published>> {
    kind(package.ecosystem()).brief_release(sources, package)
}

/// A version's record, and what is needed to fetch its files.
#[derive(Clone)]
pub(crate) struct Published {
    pub(crate) release: Release,
    pub(crate) file: Option<File>,
    /// Its direct dependencies, at the version or range that it asks for.
    pub(crate) dependencies: Vec<PackageRef>,
}

/// The file that gets installed.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) url: Url,
    /// `sha512-BASE64`, `sha256:HEX` or `sha1:HEX`.
    pub(crate) digest: String,
    /// What an attestation calls it.
    pub(crate) subject: String,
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
