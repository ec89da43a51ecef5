//! How people, commands and listings write the name of each kind of package.

mod golang;
pub mod mcpb;
mod npm;
pub(crate) mod oci;
mod plain;
pub mod pypi;

use mcp_vet_engine::{Ecosystem, PackageRef};
use serde_json::Value;
use url::Url;

/// The spellings of one kind of package.
pub trait Names: Sync {
    /// Reads a name, and perhaps a version, as this kind's own tools take them.
    fn parse(&self, spec: &str) -> Option<PackageRef>;

    /// What its installer would fetch for this word of a command.
    fn requested<'s>(&self, spec: &'s str) -> Requested<'s> {
        self.parse(spec)
            .map_or(Requested::Elsewhere, Requested::Package)
    }

    /// The optional parts that this word asks for.
    fn extras(&self, _spec: &str) -> Vec<String> {
        Vec::new()
    }

    /// Reads the address of a package's web page. The outer none means that it is no such page.
    fn parse_page(&self, _page: &Url, _segments: &[&str]) -> Option<Option<PackageRef>> {
        None
    }

    /// Reads an entry of a `server.json`'s packages.
    fn listed(
        &self,
        identifier: &str,
        version: Option<&str>,
        _entry: &Value,
    ) -> Option<PackageRef> {
        Some(self.parse(identifier)?.at(version))
    }
}

/// What an installer is asked for.
pub enum Requested<'s> {
    /// A package of its registry.
    Package(PackageRef),
    /// A repository's address, perhaps with a ref.
    Git(&'s str),
    /// A file, a folder or a download, about which no registry knows anything.
    Elsewhere,
}

/// The spellings of this kind.
pub fn of(ecosystem: Ecosystem) -> &'static dyn Names {
    match ecosystem {
        Ecosystem::Npm => &npm::Npm,
        Ecosystem::Pypi => &pypi::Pypi,
        Ecosystem::Oci => &oci::Oci,
        Ecosystem::Mcpb => &mcpb::Mcpb,
        Ecosystem::Golang => &golang::Golang,
        Ecosystem::Cargo => &plain::Cargo,
        Ecosystem::Nuget => &plain::Nuget,
        Ecosystem::Maven => &plain::Maven,
    }
}

pub(crate) fn all() -> impl Iterator<Item = &'static dyn Names> {
    Ecosystem::ALL.iter().copied().map(of)
}

/// `name` or `name@version`.
fn name_at_version(ecosystem: Ecosystem, spec: &str) -> Option<PackageRef> {
    match spec.rsplit_once('@') {
        Some((name, version)) if !name.is_empty() => {
            PackageRef::new(ecosystem, name, Some(version))
        }
        _ => PackageRef::new(ecosystem, spec, None),
    }
}

/// Registries are known by one label of their host, as their mirrors are.
fn has_label(page: &Url, label: &str) -> bool {
    page.host_str()
        .unwrap_or_default()
        .split('.')
        .any(|it| it == label)
}
