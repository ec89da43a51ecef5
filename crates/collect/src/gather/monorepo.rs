//! Servers in the folders of a repository.

use std::cmp::Reverse;

use futures_util::future::join_all;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::facts::{Cause, Outage, Outcome};

use super::files::{Files, Folder, read_server_json, split};
use super::repository::Place;
use crate::manifest::{self, Manifest};
use crate::sources::Answer;
use crate::sources::forge;

const MANIFESTS_READ: usize = 400;
const FOLDERS_GUESSED: usize = 12;
const NOT_SHIPPED: [&str; 16] = [
    "node_modules",
    "vendor",
    "third_party",
    "test",
    "tests",
    "__tests__",
    "testdata",
    "fixtures",
    "e2e",
    "example",
    "examples",
    "samples",
    "template",
    "templates",
    "docs",
    "dist",
];

/// The manifests below a folder, without those of tests, examples and vendored code.
fn manifests_below<'t>(paths: &'t [String], folder: Option<&str>) -> Vec<&'t str> {
    let is_wanted = |path: &&str| {
        let below = folder.map_or(Some(*path), |folder| {
            path.strip_prefix(folder)?.strip_prefix('/')
        });
        let Some((Some(folders), file)) = below.map(split) else {
            return false;
        };
        manifest::is_declaration(file)
            && !folders
                .split('/')
                .any(|name| name.starts_with('.') || NOT_SHIPPED.contains(&name))
    };
    paths.iter().map(String::as_str).filter(is_wanted).collect()
}

async fn read_manifest(files: &Files<'_>, path: &str) -> Answer<Manifest> {
    let Some(kind) = manifest::kind_of(split(path).1) else {
        return Ok(None);
    };
    Ok(files
        .read(path)
        .await?
        .and_then(|text| kind.read_manifest(&text)))
}

async fn is_server(files: &Files<'_>, path: &str) -> Result<bool, Outage> {
    if split(path).1 == "server.json" {
        return Ok(files
            .read(path)
            .await?
            .is_some_and(|text| read_server_json(&text).is_some()));
    }
    let Some(Manifest {
        package: Some(package),
        uses_mcp,
        ..
    }) = read_manifest(files, path).await?
    else {
        return Ok(false);
    };
    Ok(uses_mcp
        || package
            .name()
            .rsplit('/')
            .next()
            .is_some_and(|name| name.contains("mcp")))
}

/// The MCP servers in the folders below this one.
pub(super) async fn servers(
    files: &Files<'_>,
    folder: Option<&str>,
) -> Result<Vec<Subject>, Outage> {
    let tree = files.tree().await?;
    let mut paths = manifests_below(&tree.paths, folder);
    if paths.len() > MANIFESTS_READ {
        paths.retain(|path| path.contains("mcp") || path.ends_with("server.json"));
    }
    if paths.len() > MANIFESTS_READ {
        return Err(Outage::new(forge::source(&files.name), Cause::TooLarge));
    }
    let answers = join_all(paths.iter().map(|path| is_server(files, path))).await;
    let mut folders = Vec::new();
    for (path, is_server) in paths.iter().zip(answers) {
        folders.extend(
            is_server?
                .then(|| split(path).0.and_then(crate::repository_url::subfolder))
                .flatten(),
        );
    }
    folders.sort();
    folders.dedup();
    let subject = |folder| Subject {
        repository: Some(files.name.clone()),
        subfolder: Some(folder),
        ..Subject::default()
    };
    Ok(folders.into_iter().map(subject).collect())
}

/// Reads the server's folder. Many packages of a monorepo name no folder, so one that does not
/// confirm them is searched for before the repository is called unconfirmed.
pub(super) async fn locate(files: &Files<'_>, place: &Place, packages: &[PackageRef]) -> Folder {
    let mut named = files.folder(place.subfolder.as_deref()).await;
    let is_unconfirmed = |declared: Vec<PackageRef>| {
        !packages
            .iter()
            .any(|package| declared.contains(&package.at(None)))
    };
    let wanted = packages.first().filter(|_| {
        place.claimed
            && named
                .declarations()
                .is_ok_and(|own| is_unconfirmed(own.packages))
    });
    let Some(package) = wanted else { return named };
    match search(files, &package.at(None)).await {
        Ok(Some(folder)) => return files.folder(folder.as_deref()).await,
        Ok(None) => {}
        Err(outage) => named.manifests[0] = Outcome::Failed(outage),
    }
    named
}

/// Tries the folders whose names share the most words with the package's.
async fn search(files: &Files<'_>, package: &PackageRef) -> Answer<Option<String>> {
    let tree = files.tree().await?;
    let kind = crate::kinds::kind(package.ecosystem()).manifest_file();
    let mut paths = manifests_below(&tree.paths, None);
    paths.extend(
        tree.paths
            .iter()
            .map(String::as_str)
            .filter(|path| *path == kind),
    );
    paths.retain(|path| split(path).1 == kind);
    let words = |text: &str| {
        text.to_lowercase()
            .split(|c: char| !c.is_alphanumeric())
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let wanted = words(package.name());
    paths.sort_by_cached_key(|path| {
        let own = words(split(path).0.unwrap_or_default());
        (
            Reverse(own.iter().filter(|word| wanted.contains(word)).count()),
            own.len(),
        )
    });
    paths.truncate(FOLDERS_GUESSED);
    let mut outage = None;
    for (path, manifest) in paths
        .iter()
        .zip(join_all(paths.iter().map(|path| read_manifest(files, path))).await)
    {
        match manifest {
            Ok(Some(manifest)) if manifest.package.as_ref() == Some(package) => {
                return Ok(Some(
                    split(path).0.and_then(crate::repository_url::subfolder),
                ));
            }
            other => outage = outage.or(other.err()),
        }
    }
    outage.map_or(Ok(None), Err)
}
