//! Python's requirements.

use mcp_vet_engine::manifests::Requirement;
use mcp_vet_engine::{Ecosystem, PackageRef};
use url::Url;

use super::{Names, Requested, has_label};

pub(super) struct Pypi;

impl Names for Pypi {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        requirement(spec)
    }

    fn requested<'s>(&self, spec: &'s str) -> Requested<'s> {
        let is_file = [".whl", ".py", ".gz", ".zip", ".txt"]
            .iter()
            .any(|kind| spec.ends_with(kind));
        match spec.find("git+") {
            Some(start) => Requested::Git(spec[start..].trim()),
            None if is_file || spec.contains(['/', '\\']) => Requested::Elsewhere,
            None => self
                .parse(spec)
                .map_or(Requested::Elsewhere, Requested::Package),
        }
    }

    fn extras(&self, spec: &str) -> Vec<String> {
        let list = Requirement::parse(spec).map_or("", |it| it.extras);
        let extras = list
            .split(',')
            .filter_map(|extra| PackageRef::new(Ecosystem::Pypi, extra.trim(), None));
        extras.map(|extra| extra.name().to_owned()).collect()
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        let ["project" | "p" | "pypi" | "simple", name, rest @ ..] = segments else {
            return None;
        };
        let version = rest.first().copied().filter(|version| *version != "json");
        has_label(page, "pypi").then(|| PackageRef::new(Ecosystem::Pypi, name, version))
    }
}

/// Reads `name[extra]>=1.0; marker`, or uv's `name@1.0`. An exact version loses its `==`.
pub fn requirement(line: &str) -> Option<PackageRef> {
    let Requirement { name, wanted, .. } = Requirement::parse(line)?;
    let is_exact = !wanted.contains(['*', ',']);
    let version = if is_exact {
        wanted.trim_start_matches('=')
    } else {
        &wanted
    };
    PackageRef::new(Ecosystem::Pypi, name, Some(version))
}
