//! The files of a repository that say what a build installs. What only its tests need is left out.

mod dotnet;
mod go;
mod graph;
mod java;
mod javascript;
mod python;
mod rust;
#[cfg(test)]
mod tests;

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;

/// A name and an exact version.
type Pin = (String, String);

/// One kind of such file.
pub(crate) struct Format {
    /// Its name, or with a leading dot the end of its name.
    file: &'static str,
    pub(crate) ecosystem: Ecosystem,
    /// False if it lists only the direct dependencies.
    pub(crate) is_complete: bool,
    /// A file that it needs, from the server's folder or the nearest one above.
    pub(crate) beside: Option<&'static str>,
    read: fn(&Texts<'_>) -> Option<Vec<Pin>>,
}

/// What a format's reader is given.
pub(crate) struct Texts<'a> {
    pub(crate) own: &'a str,
    /// Empty if there is no such file.
    pub(crate) beside: &'a str,
    /// The server's folder, below that of the file. Empty if they are the same.
    pub(crate) member: &'a str,
}

const fn lock(
    file: &'static str,
    ecosystem: Ecosystem,
    read: fn(&Texts<'_>) -> Option<Vec<Pin>>,
) -> Format {
    Format {
        file,
        ecosystem,
        is_complete: true,
        beside: None,
        read,
    }
}

const fn project(
    file: &'static str,
    ecosystem: Ecosystem,
    read: fn(&Texts<'_>) -> Option<Vec<Pin>>,
) -> Format {
    Format {
        is_complete: false,
        ..lock(file, ecosystem, read)
    }
}

const FORMATS: &[Format] = &[
    lock("go.mod", Ecosystem::Golang, go::module),
    Format {
        beside: Some("Cargo.toml"),
        ..lock("Cargo.lock", Ecosystem::Cargo, rust::lock)
    },
    lock("package-lock.json", Ecosystem::Npm, javascript::npm),
    lock("pnpm-lock.yaml", Ecosystem::Npm, javascript::pnpm),
    lock("bun.lock", Ecosystem::Npm, javascript::bun),
    Format {
        beside: Some("package.json"),
        ..lock("yarn.lock", Ecosystem::Npm, javascript::yarn)
    },
    lock("uv.lock", Ecosystem::Pypi, python::uv),
    lock("poetry.lock", Ecosystem::Pypi, python::poetry),
    project("requirements.txt", Ecosystem::Pypi, python::requirements),
    lock("packages.lock.json", Ecosystem::Nuget, dotnet::lock),
    Format {
        beside: Some("Directory.Packages.props"),
        ..project(".csproj", Ecosystem::Nuget, dotnet::project)
    },
    lock("gradle.lockfile", Ecosystem::Maven, java::gradle_lock),
    project("pom.xml", Ecosystem::Maven, java::pom),
    project("build.gradle", Ecosystem::Maven, java::gradle_script),
    project("build.gradle.kts", Ecosystem::Maven, java::gradle_script),
];

pub(crate) fn format_of(file: &str) -> Option<&'static Format> {
    FORMATS.iter().find(|format| {
        format.file == file || (format.file.starts_with('.') && file.ends_with(format.file))
    })
}

pub(crate) fn is_lock_file(file: &str) -> bool {
    format_of(file).is_some() || FORMATS.iter().any(|format| format.beside == Some(file))
}

impl Format {
    /// None if the file is damaged, or states no versions.
    pub(crate) fn packages(&self, texts: &Texts<'_>) -> Option<Vec<PackageRef>> {
        let is_exact = |version: &str| {
            version
                .trim_start_matches('v')
                .starts_with(|c: char| c.is_ascii_digit())
                && !version.contains(['*', ','])
        };
        let pins = (self.read)(texts)?
            .into_iter()
            .filter(|(_, version)| is_exact(version));
        Some(
            pins.filter_map(|(name, version)| {
                PackageRef::new(self.ecosystem, &name, Some(&version))
            })
            .collect(),
        )
    }
}

fn pin(name: &str, version: &str) -> Pin {
    (name.to_owned(), version.to_owned())
}

fn members(object: &serde_json::Value) -> impl Iterator<Item = (&String, &serde_json::Value)> {
    object.as_object().into_iter().flatten()
}

fn items(list: &serde_json::Value) -> impl Iterator<Item = &serde_json::Value> {
    list.as_array().into_iter().flatten()
}
