//! Python's core metadata, in a wheel or an sdist.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{ArchiveProblem, Document, Identity};
use mcp_vet_engine::manifests::Requirement;
use regex::Regex;

use super::{Dependency, Manifest};
use crate::files::{Files, paths};
use crate::pattern;

pub(super) fn read(files: &Files) -> Result<Option<Manifest>, ArchiveProblem> {
    let in_wheel = files.paths().find(|path| paths::is_wheel_metadata(path));
    let path = in_wheel.unwrap_or("PKG-INFO");
    let (entry_points, entry_functions) = commands(files).unzip();
    let manifest = files.source(path)?.map(|text| Manifest {
        entry_points,
        entry_functions,
        ..parse(path, text)
    });
    Ok(manifest)
}

pub(super) fn parse(path: &str, text: &str) -> Manifest {
    let text = text.replace("\r\n", "\n");
    let (headers, body) = text.split_once("\n\n").unwrap_or((&text, ""));
    let required = values(headers, "Requires-Dist").filter_map(Requirement::parse);
    let readme = if body.trim().is_empty() {
        folded_description(headers)
    } else {
        Some(body.to_owned())
    };
    Manifest {
        path: path.to_owned(),
        identity: identity(headers),
        dependencies: required
            .filter(|it| !it.is_optional())
            .map(Dependency::from)
            .collect(),
        readme: readme.map(|text| Document {
            path: path.to_owned(),
            text,
        }),
        ..Manifest::default()
    }
}

fn values<'a>(headers: &'a str, key: &'a str) -> impl Iterator<Item = &'a str> {
    let value = move |line: &'a str| line.strip_prefix(key)?.strip_prefix(": ");
    headers.lines().filter_map(value).map(str::trim)
}

fn identity(headers: &str) -> Option<Identity> {
    static SOURCE_LINK: LazyLock<Regex> =
        pattern!(r"(?i)^(?:source(?: code)?|repository|code|github), *(\S+)");
    let first = |key| values(headers, key).next();
    let mut identity = Identity::new("pypi", first("Name")?, first("Version").unwrap_or_default());
    let link = values(headers, "Project-URL").find_map(|link| SOURCE_LINK.captures(link));
    identity.repository = link.map(|link| link[1].to_owned());
    identity.license = first("License-Expression").map(str::to_owned);
    Some(identity)
}

/// Before metadata 2.1 the README was a folded header.
fn folded_description(headers: &str) -> Option<String> {
    let (_, description) = headers.split_once("\nDescription: ")?;
    let mut lines = description.lines();
    let mut unfolded = vec![lines.next()?];
    let continued = lines.take_while(|line| line.starts_with(' '));
    unfolded.extend(continued.map(str::trim_start));
    Some(unfolded.join("\n"))
}

/// The module and the function that each of the package's commands starts in.
fn commands(files: &Files) -> impl Iterator<Item = (String, String)> {
    static TARGET: LazyLock<Regex> = pattern!(r"= *([\w.]+) *:? *(\w*)");
    let is_list = |(path, _): &(&str, &str)| path.ends_with("-info/entry_points.txt");
    let lists = files.texts().filter(is_list);
    let targets = lists.flat_map(|(_, text)| TARGET.captures_iter(text));
    targets.map(|target| (target[1].to_owned(), target[2].to_owned()))
}

impl From<Requirement<'_>> for Dependency {
    fn from(requirement: Requirement) -> Self {
        Self {
            name: requirement.name.to_owned(),
            versions: requirement.wanted,
        }
    }
}

/// The requirements with a version in a `pyproject.toml` or a `requirements.txt`.
pub(super) fn requirements_in(text: &str) -> impl Iterator<Item = Dependency> {
    let pieces = text
        .split(['\n', '"', '\'', '#'])
        .filter_map(Requirement::parse);
    let has_version =
        |it: &Requirement| it.wanted.starts_with(['<', '>', '~']) || it.wanted.starts_with("==");
    pieces.filter(has_version).map(Dependency::from)
}

/// Whether no upper bound among the versions keeps an installer below this release.
pub(super) fn allows_at_least(versions: &str, release: &[u32]) -> bool {
    static UPPER_BOUND: LazyLock<Regex> = pattern!(r"(<=|<|==|~=) *([\d.]+)");
    let reaches = |prefix: &[u32]| prefix >= &release[..prefix.len().min(release.len())];
    UPPER_BOUND.captures_iter(versions).all(|clause| {
        let parts = clause[2].split('.');
        let bound: Vec<u32> = parts.map_while(|part| part.parse().ok()).collect();
        match &clause[1] {
            "<" => bound.as_slice() > release,
            "~=" => reaches(&bound[..bound.len().saturating_sub(1)]),
            _ => reaches(&bound),
        }
    })
}
