//! The three forges behind one set of questions.

use std::collections::HashMap;
use std::sync::Arc;

use mcp_vet_engine::facts::{Activity, Cause, Outage, Repository, Source};
use mcp_vet_engine::{Forge, RepositoryRef, encode_component, language_of};
use serde::Deserialize;

use super::http::SourceRequest;
use super::{Fetched, Sources, codeberg, github, gitlab};
use crate::expiring_cache::ExpiringCache;
use crate::repository_url::DEFAULT_BRANCH;

/// For a forge that states no sizes.
const USUAL_FILE_BYTES: u64 = 8000;

/// All three forges list a tree like this.
#[derive(Deserialize)]
pub(super) struct TreeEntry {
    path: String,
    #[serde(rename = "type")]
    kind: String,
    size: Option<u64>,
    #[serde(alias = "id")]
    sha: Option<String>,
}

/// The files of one revision.
#[derive(Default)]
pub(crate) struct Tree {
    /// Each path, with its size.
    pub(crate) files: Vec<(String, u64)>,
    /// The id of each file's content, by its path.
    pub(crate) ids: HashMap<String, String>,
    /// Whether a path that is not listed does not exist.
    pub(crate) complete: bool,
}

impl Tree {
    pub(crate) fn empty() -> Self {
        Self {
            complete: true,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, entries: Vec<TreeEntry>) {
        for entry in entries.into_iter().filter(|entry| entry.kind == "blob") {
            // The others are never read many at a time, and a tree can list 100,000.
            let id = entry.sha.filter(|_| language_of(&entry.path).is_some());
            self.ids.extend(id.map(|id| (entry.path.clone(), id)));
            self.files
                .push((entry.path, entry.size.unwrap_or(USUAL_FILE_BYTES)));
        }
    }

    pub(crate) fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.iter().map(|(path, _)| path.as_str())
    }

    pub(crate) fn lists(&self, path: &str) -> bool {
        self.paths().any(|listed| listed == path)
    }
}

/// The servers of a monorepo share their API calls, for as long as a browser would cache them.
pub(super) struct Caches {
    records: ExpiringCache<String, Option<Repository>>,
    commits: ExpiringCache<String, Option<Activity>>,
    releases: ExpiringCache<String, Option<Activity>>,
    trees: ExpiringCache<String, Arc<Tree>>,
}

impl Default for Caches {
    fn default() -> Self {
        Self {
            records: ExpiringCache::new(256, 1),
            commits: ExpiringCache::new(256, 1),
            releases: ExpiringCache::new(256, 1),
            trees: ExpiringCache::new(4, 1),
        }
    }
}

fn key(name: &RepositoryRef) -> String {
    name.to_string().to_ascii_lowercase()
}

/// For a repository that has come or gone, so that the next check asks whether it exists.
pub(crate) fn forget_record(sources: &Sources, name: &RepositoryRef) {
    sources.forges.records.forget(&key(name));
}

pub(crate) fn source(name: &RepositoryRef) -> Source {
    match name.forge() {
        Some(Forge::GitLab) => Source::Gitlab,
        Some(Forge::Codeberg) => Source::Codeberg,
        _ => Source::Github,
    }
}

pub(crate) async fn record(sources: &Sources, name: &RepositoryRef) -> Fetched<Repository> {
    let look_up = async {
        match name.forge() {
            Some(Forge::GitHub) => github::record(sources, name).await,
            Some(Forge::GitLab) => gitlab::record(sources, name).await,
            Some(Forge::Codeberg) => codeberg::record(sources, name).await,
            None => Ok(None),
        }
    };
    sources
        .forges
        .records
        .get(key(name), sources.now(), look_up)
        .await
}

pub(crate) async fn last_commit(sources: &Sources, name: &RepositoryRef) -> Fetched<Activity> {
    let (commits, look_up) = (&sources.forges.commits, commit_of(sources, name, None));
    commits.get(key(name), sources.now(), look_up).await
}

/// The newest commit of a branch or a tag, or else of the default branch.
pub(crate) async fn commit_of(
    sources: &Sources,
    name: &RepositoryRef,
    revision: Option<&str>,
) -> Fetched<Activity> {
    let at = |key: &str| {
        let pair =
            revision.map(|name| format!("&{key}={}", mcp_vet_engine::encode_component(name)));
        pair.unwrap_or_default()
    };
    let path = match name.forge() {
        Some(Forge::GitLab) => return gitlab::last_commit(sources, name, &at("ref_name")).await,
        Some(Forge::Codeberg) => {
            format!(
                "{}/commits?limit=1&stat=false{}",
                codeberg::route(name),
                at("sha")
            )
        }
        _ => format!("{}/commits?per_page=1{}", github::route(name), at("sha")),
    };
    github::last_commit(sources.send(SourceRequest::new(source(name), path)).await?)
}

pub(crate) async fn last_release(sources: &Sources, name: &RepositoryRef) -> Fetched<Activity> {
    #[derive(Deserialize)]
    struct Release {
        tag_name: String,
        #[serde(alias = "released_at")]
        published_at: Option<jiff::Timestamp>,
        #[serde(default, alias = "upcoming_release")]
        draft: bool,
    }
    let look_up = async {
        let path = match name.forge() {
            Some(Forge::GitLab) => format!("{}/releases?per_page=5", gitlab::route(name)),
            Some(Forge::Codeberg) => format!("{}/releases?limit=5", codeberg::route(name)),
            _ => format!("{}/releases?per_page=5", github::route(name)),
        };
        let releases: Option<Vec<Release>> = sources.json(source(name), path).await?;
        let published = releases
            .into_iter()
            .flatten()
            .filter(|release| !release.draft);
        let dated = published.filter_map(|release| {
            Some(Activity {
                date: release.published_at?,
                name: release.tag_name,
            })
        });
        Ok(dated.max_by_key(|release| release.date))
    };
    sources
        .forges
        .releases
        .get(key(name), sources.now(), look_up)
        .await
}

/// The tree of a revision, or else of the default branch.
pub(crate) async fn tree(
    sources: &Sources,
    record: &Repository,
    revision: Option<&str>,
) -> Result<Arc<Tree>, Outage> {
    let revision = encoded_revision(record, revision);
    let look_up = async {
        let tree = match record.name.forge() {
            Some(Forge::GitLab) => gitlab::tree(sources, record, &revision).await,
            Some(Forge::Codeberg) => codeberg::tree(sources, record, &revision).await,
            _ => github::tree(sources, record, &revision).await,
        };
        tree.map(Arc::new)
    };
    let key = format!("{} {revision}", key(&record.name));
    sources.forges.trees.get(key, sources.now(), look_up).await
}

/// A file of a revision, or else of the default branch. On GitHub it costs no API call and waits
/// for none.
pub(crate) async fn file(
    sources: &Sources,
    name: &RepositoryRef,
    revision: Option<&str>,
    path: &str,
) -> Fetched<String> {
    let request = if name.forge() == Some(Forge::GitHub) {
        let revision = encode_path(revision.unwrap_or(DEFAULT_BRANCH));
        SourceRequest::new(
            Source::GithubRaw,
            format!("{}/{revision}/{}", name.path(), encode_path(path)),
        )
    } else {
        let Some(record) = record(sources, name).await? else {
            return Ok(None);
        };
        let route = match name.forge() {
            Some(Forge::GitLab) => format!(
                "{}/repository/files/{}/raw",
                gitlab::route(&record.name),
                encode_component(path)
            ),
            _ => format!(
                "{}/raw/{}",
                codeberg::route(&record.name),
                encode_path(path)
            ),
        };
        SourceRequest::new(
            source(name),
            format!("{route}?ref={}", encoded_revision(&record, revision)),
        )
    };
    let Some(reply) = sources.send(request).await?.found()? else {
        return Ok(None);
    };
    // Forges serve files as plain text; a page of HTML is a captive portal's.
    if reply.headers.has_media_type("text/html") {
        return Err(reply.outage(Cause::BadReply));
    }
    Ok(Some(mcp_vet_targets::decode_any(&reply.body)))
}

/// Those of the files that the forge gives in a few calls, by their paths. The others are left to
/// [`file`], which also tells of any outage.
pub(crate) async fn files_at_once(
    sources: &Sources,
    name: &RepositoryRef,
    revision: Option<&str>,
    paths: &[&str],
) -> HashMap<String, String> {
    if name.forge() == Some(Forge::GitLab)
        && let Ok(Some(record)) = record(sources, name).await
    {
        return gitlab::files(sources, &record, revision, paths).await;
    }
    HashMap::new()
}

fn encode_path(path: &str) -> String {
    path.split('/')
        .map(encode_component)
        .collect::<Vec<_>>()
        .join("/")
}

fn encoded_revision(record: &Repository, revision: Option<&str>) -> String {
    encode_component(
        revision
            .or(record.default_branch.as_deref())
            .unwrap_or(DEFAULT_BRANCH),
    )
}

pub(crate) fn is_readme(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    let kinds = [
        "",
        ".md",
        ".markdown",
        ".mdx",
        ".rst",
        ".txt",
        ".adoc",
        ".org",
    ];
    file.strip_prefix("readme")
        .is_some_and(|kind| kinds.contains(&kind))
}

pub(crate) fn is_license(file: &str) -> bool {
    let file = file.to_ascii_lowercase();
    let rest = ["license", "licence", "copying", "unlicense"]
        .iter()
        .find_map(|stem| file.strip_prefix(stem));
    let is_text = !file.contains('.')
        || [".md", ".txt", ".rst", ".0", ".mit", ".lesser"]
            .iter()
            .any(|kind| file.ends_with(kind));
    is_text && rest.is_some_and(|rest| rest.is_empty() || rest.starts_with(['.', '-', '_']))
}

/// Whether a check ever reads a file of this name.
pub(crate) fn is_file_of_interest(file: &str) -> bool {
    crate::manifest::is_declaration(file)
        || crate::lock_files::is_lock_file(file)
        || language_of(file).is_some()
        || is_readme(file)
        || is_license(file)
        // These hold install-time code.
        || [".gyp", ".gypi", ".pth"].iter().any(|ending| file.ends_with(ending))
}
