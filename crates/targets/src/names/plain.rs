//! Crates, NuGet packages and Maven artifacts, which have just a name and a version.

use mcp_vet_engine::{Ecosystem, PackageRef};
use url::Url;

use super::{Names, has_label, name_at_version};

pub(super) struct Cargo;

impl Names for Cargo {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        name_at_version(Ecosystem::Cargo, spec)
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        let ["crates", name, rest @ ..] = segments else {
            return None;
        };
        let version = rest
            .first()
            .copied()
            .filter(|version| version.contains('.'));
        has_label(page, "crates").then(|| PackageRef::new(Ecosystem::Cargo, name, version))
    }
}

pub(super) struct Nuget;

impl Names for Nuget {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        name_at_version(Ecosystem::Nuget, spec)
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        let ["packages", name, rest @ ..] = segments else {
            return None;
        };
        has_label(page, "nuget")
            .then(|| PackageRef::new(Ecosystem::Nuget, name, rest.first().copied()))
    }
}

pub(super) struct Maven;

impl Names for Maven {
    /// `group:artifact`, or that with `:version` or `@version`.
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        name_at_version(
            Ecosystem::Maven,
            &spec.replacen(':', "/", 1).replacen(':', "@", 1),
        )
    }
}
