//! Finds what a server installs in its repository's lock and project files.

use futures_util::future::try_join_all;
use mcp_vet_engine::facts::{Basis, Cause, Outage};
use mcp_vet_engine::{PackageRef, is_beside_the_server};

use super::advisories::Listed;
use super::files::{Files, below, inside, split, upwards};
use crate::kinds::kind;
use crate::lock_files::{self, Format, Texts};
use crate::sources::Fetched;
use crate::sources::forge::{self, Tree};

const FILES_READ: usize = 12;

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
    let mut candidates: Vec<_> = tree
        .paths()
        .filter_map(|path| candidate(path, folder, language))
        .collect();
    let rank = |own: &Candidate<'_>| (own.distance.0, !own.format.is_complete, own.distance.1);
    candidates.sort_by_key(rank);
    candidates.truncate(FILES_READ);
    for equals in candidates.chunk_by(|one, other| rank(one) == rank(other)) {
        let lists = try_join_all(equals.iter().map(|own| read(files, &tree, folder, own))).await?;
        let listing = equals.iter().zip(&lists).filter(|(_, list)| list.is_some());
        let paths: Vec<_> = listing.map(|(own, _)| own.path.to_owned()).collect();
        if !paths.is_empty() {
            let basis = if equals[0].format.is_complete {
                Basis::LockFiles(paths)
            } else {
                Basis::ProjectFiles(paths)
            };
            return Ok(Listed {
                packages: lists.into_iter().flatten().flatten().collect(),
                basis,
            });
        }
    }
    Err(Outage::new(forge::source(&files.name), Cause::NoGraph))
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

async fn read(
    files: &Files<'_>,
    tree: &Tree,
    folder: Option<&str>,
    candidate: &Candidate<'_>,
) -> Fetched<Vec<PackageRef>> {
    let own_folder = split(candidate.path).0;
    let member = folder.and_then(|folder| below(own_folder, folder));
    let beside = candidate.format.beside.and_then(|file| {
        let mut paths = upwards(if member.is_some() { folder } else { own_folder })
            .map(|above| inside(above, file));
        paths.find(|path| tree.paths().any(|listed| listed == path))
    });
    let beside = async {
        match &beside {
            Some(path) => files.read(path).await,
            None => Ok(None),
        }
    };
    let (own, beside) = futures_util::try_join!(files.read(candidate.path), beside)?;
    let Some(own) = own else { return Ok(None) };
    let texts = Texts {
        own: &own,
        beside: &beside.unwrap_or_default(),
        member: member.unwrap_or_default(),
    };
    Ok(candidate.format.packages(&texts))
}
