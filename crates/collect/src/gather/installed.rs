//! Finds what a server installs in the lock and project files of its repository, or of its bundle.

use std::collections::BTreeMap;

use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Basis, Cause, Outage, Reading};
use mcp_vet_engine::is_beside_the_server;

use super::advisories::Listed;
use super::files::{Files, below, split, upwards};
use super::identified;
use crate::kinds::kind;
use crate::lock_files::{self, Format, Installed, Project};
use crate::sources::Fetched;
use crate::sources::forge;
use crate::together::try_join_all;

const FILES_READ: usize = 12;
/// Of the manifests and included files that one lock file leads to.
const FURTHER_FILES_READ: usize = 100;
const ROUNDS: usize = 6;

struct Candidate<'t> {
    path: &'t str,
    format: &'static Format,
    /// The server's own folder and those above it come before those below it.
    distance: (bool, usize),
}

/// The nearest files of the server's language decide, lock files before project files.
pub(super) async fn by_repository(
    files: &Files<'_>,
    folder: Option<&str>,
    language: Option<&str>,
) -> Result<Listed, Outage> {
    let tree = files.tree().await?;
    let paths: Vec<_> = tree.paths().collect();
    // Ranges tell what would be installed today, and not what was built into an image.
    let pins =
        |path: &&str| lock_files::format_of(split(path).1).is_some_and(|it| !it.has_only_ranges);
    let ranked = ranked(&Vec::from_iter(tree.paths().filter(pins)), folder, language);
    for equals in ranked.chunk_by(|one, other| one.rank() == other.rank()) {
        let mut reads = Vec::new();
        for candidate in equals {
            reads.push(read(files, &paths, folder, candidate));
        }
        if let Some(listed) = joined(equals, try_join_all(reads).await?) {
            return Ok(listed);
        }
    }
    Err(Outage::new(forge::source(&files.name), Cause::NoGraph))
}

/// The packages inside a bundle. One that carries none has them installed, or compiled in.
pub(super) fn by_bundle(reading: &Reading) -> Listed {
    let texts = reading
        .lock_files
        .iter()
        .map(|it| (it.path.clone(), it.text.clone()));
    let texts = BTreeMap::from_iter(texts);
    let paths: Vec<_> = texts.keys().map(String::as_str).collect();
    let project = Project::new(&paths, &texts, "", "");
    let ranked = ranked(&paths, None, None);
    let mut groups = ranked.chunk_by(|one, other| one.rank() == other.rank());
    let declared = groups.find_map(|equals| {
        let lists = equals
            .iter()
            .map(|it| (it.format.read)(&texts[it.path], &project));
        joined(equals, lists.collect())
    });
    let mut listed = declared.unwrap_or(Listed {
        installed: Installed {
            is_unsound: !paths.is_empty(),
            ..Installed::default()
        },
        basis: Basis::Bundle,
    });
    let inside = reading.bundled.iter().filter_map(identified);
    listed.installed.packages.extend(inside);
    listed
}

fn ranked<'t>(
    paths: &[&'t str],
    folder: Option<&str>,
    language: Option<&str>,
) -> Vec<Candidate<'t>> {
    let candidates = paths
        .iter()
        .filter_map(|path| candidate(path, folder, language));
    let mut candidates: Vec<_> = candidates.collect();
    candidates.order_by_key(Candidate::rank);
    candidates.truncate(FILES_READ);
    candidates
}

impl Candidate<'_> {
    fn rank(&self) -> (bool, bool, usize) {
        (self.distance.0, !self.format.is_complete, self.distance.1)
    }
}

/// None if none of these files lists anything.
fn joined(equals: &[Candidate<'_>], lists: Vec<Option<Installed>>) -> Option<Listed> {
    let (mut installed, mut paths) = (Installed::default(), Vec::new());
    for (candidate, list) in equals.iter().zip(lists) {
        if let Some(list) = list {
            installed.extend(list);
            paths.push(candidate.path.to_owned());
        }
    }
    let basis = match equals[0].format.is_complete {
        _ if paths.is_empty() => return None,
        true => Basis::LockFiles(paths),
        false => Basis::ProjectFiles(paths),
    };
    Some(Listed { installed, basis })
}

fn candidate<'t>(
    path: &'t str,
    folder: Option<&str>,
    language: Option<&str>,
) -> Option<Candidate<'t>> {
    let (own_folder, file) = split(path);
    let format = lock_files::format_of(file)?;
    if language.is_some() && kind(format.ecosystem).language() != language {
        return None;
    }
    let distance = match upwards(folder).position(|above| above == own_folder) {
        Some(steps) => (false, steps),
        None => (
            true,
            below(folder, path)
                .filter(|rest| !is_beside_the_server(rest))?
                .matches('/')
                .count(),
        ),
    };
    Some(Candidate {
        path,
        format,
        distance,
    })
}

/// Runs the file's reader until it lacks no other file.
async fn read(
    files: &Files<'_>,
    paths: &[&str],
    folder: Option<&str>,
    candidate: &Candidate<'_>,
) -> Fetched<Installed> {
    let own_folder = split(candidate.path).0;
    let member = folder.and_then(|folder| below(own_folder, folder));
    let (mut texts, mut lacking) = (BTreeMap::new(), vec![candidate.path.to_owned()]);
    for _ in 0..ROUNDS {
        let mut reads = Vec::new();
        for path in &lacking {
            reads.push(files.read(path));
        }
        let read = try_join_all(reads).await?.into_iter();
        texts.extend(lacking.into_iter().zip(read.map(Option::unwrap_or_default)));
        let project = Project::new(
            paths,
            &texts,
            own_folder.unwrap_or_default(),
            member.unwrap_or_default(),
        );
        let installed = (candidate.format.read)(&texts[candidate.path], &project);
        lacking = Vec::from_iter(project.lacking());
        if lacking.is_empty() {
            return Ok(installed);
        } else if texts.len() + lacking.len() > FURTHER_FILES_READ {
            break;
        }
    }
    Err(Outage::new(forge::source(&files.name), Cause::TooLarge))
}
