//! The files of a project that say what a build installs. What only its tests need is left out.
//!
//! An edge that leads nowhere is never dropped: it makes the result unsound.

mod bun;
mod dotnet;
mod go;
mod graph;
mod java;
mod node;
mod npm;
mod pnpm;
mod project;
mod python;
mod rust;
#[cfg(test)]
mod tests;
mod yarn;

use mcp_vet_engine::{Ecosystem, PackageRef};
pub(crate) use project::Project;
use serde_json::Value;

use crate::kinds::Wanted;

/// What a file says is installed.
#[derive(Default)]
pub(crate) struct Installed {
    /// Those at an exact version.
    pub(crate) packages: Vec<PackageRef>,
    /// Those that the installer settles, with all that they install in turn.
    pub(crate) requirements: Vec<Wanted>,
    /// Whether something else is installed too, which could not be worked out.
    pub(crate) is_unsound: bool,
}

impl Installed {
    fn add(&mut self, ecosystem: Ecosystem, name: &str, version: Option<&str>) {
        let is_exact = |version: &&str| {
            let mut digits = version.trim_start_matches('v').chars();
            digits.next().is_some_and(|c| c.is_ascii_digit()) && !version.contains(['*', ','])
        };
        match PackageRef::new(ecosystem, name, version.filter(is_exact)) {
            Some(package) if package.version().is_some() => self.packages.push(package),
            _ => self.is_unsound = true,
        }
    }

    pub(crate) fn extend(&mut self, other: Self) {
        self.packages.extend(other.packages);
        self.requirements.extend(other.requirements);
        self.is_unsound |= other.is_unsound;
    }

    /// A project file that lists nothing may keep its list somewhere else.
    fn unless_empty(self) -> Option<Self> {
        (self.is_unsound || !self.packages.is_empty() || !self.requirements.is_empty())
            .then_some(self)
    }
}

/// None if the file is damaged, or is not about this server.
type Reader = fn(&str, &Project<'_>) -> Option<Installed>;

/// One kind of such file.
pub(crate) struct Format {
    /// Its name, or with a leading dot the end of its name.
    file: &'static str,
    pub(crate) ecosystem: Ecosystem,
    /// False if it lists only the direct dependencies.
    pub(crate) is_complete: bool,
    pub(crate) has_only_ranges: bool,
    pub(crate) read: Reader,
}

const fn lock(file: &'static str, ecosystem: Ecosystem, read: Reader) -> Format {
    Format {
        file,
        ecosystem,
        is_complete: true,
        has_only_ranges: false,
        read,
    }
}

const fn direct(file: &'static str, ecosystem: Ecosystem, read: Reader) -> Format {
    Format {
        is_complete: false,
        ..lock(file, ecosystem, read)
    }
}

const fn manifest(file: &'static str, ecosystem: Ecosystem, read: Reader) -> Format {
    Format {
        has_only_ranges: true,
        ..direct(file, ecosystem, read)
    }
}

const FORMATS: &[Format] = &[
    lock("go.mod", Ecosystem::Golang, go::module),
    lock("Cargo.lock", Ecosystem::Cargo, rust::lock),
    lock("package-lock.json", Ecosystem::Npm, npm::lock),
    lock("npm-shrinkwrap.json", Ecosystem::Npm, npm::lock),
    lock("pnpm-lock.yaml", Ecosystem::Npm, pnpm::lock),
    lock("bun.lock", Ecosystem::Npm, bun::lock),
    lock("yarn.lock", Ecosystem::Npm, yarn::lock),
    manifest("package.json", Ecosystem::Npm, node::project),
    lock("uv.lock", Ecosystem::Pypi, python::uv),
    lock("poetry.lock", Ecosystem::Pypi, python::poetry),
    direct("requirements.txt", Ecosystem::Pypi, python::requirements),
    manifest("pyproject.toml", Ecosystem::Pypi, python::project),
    lock("packages.lock.json", Ecosystem::Nuget, dotnet::lock),
    direct(".csproj", Ecosystem::Nuget, dotnet::project),
    lock("gradle.lockfile", Ecosystem::Maven, java::gradle_lock),
    direct("pom.xml", Ecosystem::Maven, java::pom),
    direct("build.gradle", Ecosystem::Maven, java::gradle_script),
    direct("build.gradle.kts", Ecosystem::Maven, java::gradle_script),
];

pub(crate) fn format_of(file: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| {
        format.file == file || (format.file.starts_with('.') && file.ends_with(format.file))
    })
}

/// Whether a reader may ask for a file of this name, besides the manifests.
pub(crate) fn is_lock_file(file: &str) -> bool {
    format_of(file).is_some()
        || file == "go.work"
        || [".props", ".txt", ".in"]
            .iter()
            .any(|end| file.ends_with(end))
}

fn members(object: &Value) -> impl Iterator<Item = (&String, &Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
