//! Servers in the folders of a repository.

use std::cmp::Reverse;

use mcp_vet_engine::Sort;
use mcp_vet_engine::facts::{Answer, Cause, Outage};
use mcp_vet_engine::{PackageRef, is_beside_the_server, is_listed, language_of};
use mcp_vet_engine::{Subject, images_built_from};

use super::files::{Files, below, inside, split, upwards};
use super::folder::{Folder, read_manifest};
use super::repository::Place;
use crate::kinds::{self, kind};
use crate::repository_url::subfolder;
use crate::sources::forge::{self, Tree};
use crate::sources::{Fetched, Sources};
use crate::together::join_all;
use crate::{manifest, server_json};

const MANIFESTS_READ: usize = 400;
const FOLDERS_GUESSED: usize = 12;
const NOT_SHIPPED: [&str; 7] = [
    "third_party",
    "fixtures",
    "samples",
    "template",
    "templates",
    "docs",
    "dist",
];
/// Endings of files that are no code in any language.
const NO_CODE: &str = "json md txt toml lock yaml yml png svg mod sum csproj tgz";
/// A package with one of these in its name serves the developers of a server, or uses one.
const HELPERS: [&str; 14] = [
    "test",
    "tests",
    "testing",
    "eval",
    "evals",
    "mock",
    "mocks",
    "example",
    "demo",
    "client",
    "inspector",
    "create",
    "template",
    "benchmark",
];

/// How much a folder's manifest looks like a server's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Likeness {
    /// Only its name speaks of MCP, and it installs nothing to run.
    Named,
    /// It builds on MCP, and installs nothing to run.
    Library,
    Program,
    /// It has a `server.json`.
    Listed,
}

/// The manifests below a folder, without those of tests, examples and vendored code.
fn manifests_below<'t>(tree: &'t Tree, folder: Option<&str>) -> Vec<&'t str> {
    let is_wanted = |path: &&str| {
        let Some(rest) = below(folder, path) else {
            return false;
        };
        let (Some(folders), file) = split(rest) else {
            return false;
        };
        let is_hidden = |name: &str| name.starts_with('.') || NOT_SHIPPED.contains(&name);
        manifest::is_declaration(file)
            && !is_beside_the_server(rest)
            && !folders.split('/').any(is_hidden)
    };
    tree.paths().filter(is_wanted).collect()
}

fn words(text: &str) -> Vec<String> {
    let lower = text.to_lowercase();
    lower
        .split(|c: char| !c.is_alphanumeric())
        .map(str::to_owned)
        .collect()
}

/// Whether a folder holds nothing but manifests and documents.
fn lacks_code(tree: &Tree, folder: Option<&str>) -> bool {
    let is_code = |path: &str| {
        let ending = split(path)
            .1
            .rsplit_once('.')
            .filter(|(stem, _)| !stem.is_empty());
        ending.is_some_and(|(_, ending)| !is_listed(NO_CODE, ending))
    };
    !tree
        .paths()
        .filter_map(|path| below(folder, path))
        .any(is_code)
}

/// The folder that holds a server's code. A repository's only listing may be filed apart, as in
/// `registry/server.json`, and then speaks for the nearest project above it.
pub(super) fn folder_of_code<'f>(tree: &Tree, folder: Option<&'f str>) -> Option<&'f str> {
    let listings = tree.paths().filter(|it| split(it).1 == server_json::FILE);
    if !listings.eq([&*inside(folder, server_json::FILE)]) {
        return folder;
    }
    let has_manifest = |above: Option<&str>| {
        let mut files = tree.paths().map(split);
        files.any(|(place, file)| place == above && manifest::kind_of(file).is_some())
    };
    let holds_code = |above: &Option<&str>| {
        (*above == folder || has_manifest(*above)) && !lacks_code(tree, *above)
    };
    upwards(folder).find(holds_code).unwrap_or(folder)
}

/// Whether the folder has source files that lie beside all of the manifests below it.
fn has_code_of_its_own(tree: &Tree, folder: Option<&str>, manifests: &[&str]) -> bool {
    let is_claimed = |path| {
        manifests
            .iter()
            .any(|it| below(split(it).0, path).is_some())
    };
    let is_source = |rest: &str| language_of(rest).is_some() && !is_beside_the_server(rest);
    tree.paths()
        .any(|path| below(folder, path).is_some_and(is_source) && !is_claimed(path))
}

/// `may_be_copy` is whether its code may as well be in the folder that is searched.
async fn likeness(
    sources: &Sources,
    files: &Files<'_>,
    path: &str,
    may_be_copy: bool,
) -> Fetched<Likeness> {
    if split(path).1 == server_json::FILE {
        let text = files.read(path).await?;
        let declared =
            text.and_then(|text| server_json::read(&mcp_vet_targets::parse_json(&text).ok()?));
        return Ok(declared.map(|_| Likeness::Listed));
    }
    let Some(manifest) = read_manifest(files, path).await? else {
        return Ok(None);
    };
    let Some(package) = &manifest.package else {
        return Ok(None);
    };
    let name = words(split(package.name()).1);
    let is_about_mcp = manifest.uses_mcp || name.iter().any(|word| word.contains("mcp"));
    let is_helper = name.iter().any(|word| HELPERS.contains(&word.as_str()));
    let likeness = match (manifest.is_program, manifest.uses_mcp) {
        (true, _) => Likeness::Program,
        (false, true) => Likeness::Library,
        (false, false) => Likeness::Named,
    };
    if !is_about_mcp || is_helper {
        return Ok(None);
    }
    // A copy of the manifest is often left where a package was put together.
    if may_be_copy && lacks_code(&*files.tree().await?, split(path).0) {
        match kinds::brief_release(sources, package).await {
            Ok(Some(published)) if published.is_registered => {}
            Err(outage) if outage.cause != Cause::NotIndexed => return Err(outage),
            _ => return Ok(None),
        }
    }
    Ok(Some(likeness))
}

/// The MCP servers in the folders below this one.
pub(super) async fn servers(
    sources: &Sources,
    files: &Files<'_>,
    searched: &Folder,
) -> Result<Vec<Subject>, Outage> {
    let folder = searched.path.as_deref();
    let tree = files.tree().await?;
    let mut paths = manifests_below(&tree, folder);
    if paths.len() > MANIFESTS_READ {
        paths.retain(|path| {
            path.to_lowercase().contains("mcp") || path.ends_with(server_json::FILE)
        });
    }
    if paths.len() > MANIFESTS_READ {
        return Err(Outage::new(forge::source(&files.name), Cause::TooLarge));
    }
    let has_own_code = has_code_of_its_own(&tree, folder, &paths);
    let answers = join_all(
        paths
            .iter()
            .map(|path| likeness(sources, files, path, has_own_code)),
    )
    .await;
    let mut found = Vec::new();
    for (path, likeness) in paths.iter().zip(answers) {
        found.extend(split(path).0.and_then(subfolder).zip(likeness?));
    }
    // Not every server declares its program, so libraries only go where there are better finds.
    if found
        .iter()
        .any(|(_, likeness)| *likeness > Likeness::Library)
    {
        found.retain(|(_, likeness)| *likeness > Likeness::Library);
    }
    if has_own_code && searched.declares_mcp_package() {
        found.retain(|(_, likeness)| *likeness > Likeness::Named);
    }
    found.order();
    // A listing speaks for the folders below it too.
    found.dedup_by(|(later, _), (earlier, likeness)| {
        later == earlier || (*likeness == Likeness::Listed && below(Some(earlier), later).is_some())
    });
    let subject = |(folder, _)| Subject {
        repository: Some(files.name.clone()),
        subfolder: Some(folder),
        ..Subject::default()
    };
    Ok(found.into_iter().map(subject).collect())
}

/// Reads the server's folder. Many packages of a monorepo name no folder, so one that does not
/// confirm them is searched for before the repository is called unconfirmed.
pub(super) async fn locate(files: &Files<'_>, place: &Place, packages: &[PackageRef]) -> Folder {
    let mut named = Folder::read(files, place.subfolder.as_deref()).await;
    let declared = named.packages();
    let is_confirmed = packages
        .iter()
        .any(|package| declared.iter().any(|it| it.is_same_package(package)));
    let needs_search = place.claimed && named.outage().is_none() && !is_confirmed;
    let Some(package) = packages.first().filter(|_| needs_search) else {
        return named;
    };
    match search(files, package, named.path.as_deref()).await {
        Ok(Some(folder)) => return folder,
        Ok(None) => {}
        Err(outage) => named.manifests.push(Answer::Failed(outage)),
    }
    named
}

/// Tries the manifests whose paths share the most words with the package's name.
async fn search(files: &Files<'_>, package: &PackageRef, named: Option<&str>) -> Fetched<Folder> {
    let Some(file) = kind(package.ecosystem()).manifest_file() else {
        return search_known_images(files, package, named).await;
    };
    let tree = files.tree().await?;
    let mut paths = manifests_below(&tree, None);
    paths.extend(tree.paths().filter(|path| !path.contains('/')));
    paths.retain(|path| path.ends_with(file));
    let wanted = words(package.name());
    paths.order_by_key(|path| {
        let own = words(path);
        (
            Reverse(own.iter().filter(|word| wanted.contains(word)).count()),
            own.len(),
        )
    });
    paths.truncate(FOLDERS_GUESSED);

    let mut outage = None;
    let manifests = join_all(paths.iter().map(|path| read_manifest(files, path))).await;
    for (path, manifest) in paths.iter().zip(manifests) {
        match manifest {
            Ok(Some(manifest))
                if manifest
                    .package
                    .as_ref()
                    .is_some_and(|it| it.is_same_package(package)) =>
            {
                let mut folder =
                    Folder::read(files, split(path).0.and_then(subfolder).as_deref()).await;
                folder.manifests.push(Answer::Found(manifest));
                return Ok(Some(folder));
            }
            other => outage = outage.or(other.err()),
        }
    }
    outage.map_or(Ok(None), Err)
}

/// A well-known image out of a monorepo is called after its folder.
async fn search_known_images(
    files: &Files<'_>,
    image: &PackageRef,
    named: Option<&str>,
) -> Fetched<Folder> {
    let is_built_from = |folder| images_built_from(&files.name, folder).contains(&image.at(None));
    let name = split(image.name()).1;
    if is_built_from(named) || !is_built_from(Some(name)) {
        return Ok(None);
    }
    let tree = files.tree().await?;
    let mut folders = manifests_below(&tree, None)
        .into_iter()
        .filter_map(|path| split(path).0);
    match folders.find(|folder| split(folder).1 == name) {
        Some(folder) => Ok(Some(Folder::read(files, Some(folder)).await)),
        None => Ok(None),
    }
}
