//! GitLab's API.

use jiff::Timestamp;
use mcp_vet_engine::facts::{Activity, Answer, Cause, ForgeLicense, Outage, Repository, Source};
use mcp_vet_engine::{RepositoryRef, encode_component};
use serde::Deserialize;

use super::forge::Tree;
use super::http::SourceRequest;
use super::{Fetched, Sources, github};

const TREE_PAGES: u32 = 10;

pub(super) fn route(name: &RepositoryRef) -> String {
    format!("api/v4/projects/{}", encode_component(name.path()))
}

pub(super) async fn record(sources: &Sources, name: &RepositoryRef) -> Fetched<Repository> {
    #[derive(Deserialize)]
    struct Project {
        id: u64,
        path_with_namespace: String,
        default_branch: Option<String>,
        archived: Option<bool>,
        license: Option<License>,
    }
    #[derive(Deserialize)]
    struct License {
        key: Option<String>,
    }
    let Some(project) = sources
        .json::<Project>(Source::Gitlab, format!("{}?license=true", route(name)))
        .await?
    else {
        return Ok(None);
    };
    let license = project.license.map(|license| match license.key {
        Some(key) if key != "other" => ForgeLicense::Named(key),
        _ => ForgeLicense::Unnamed,
    });
    let name = RepositoryRef::new(name.host(), &project.path_with_namespace);
    Ok(Some(Repository {
        id: project.id,
        name: name.ok_or(Outage::new(Source::Gitlab, Cause::BadReply))?,
        default_branch: project.default_branch,
        archived: project.archived.unwrap_or_default(),
        license: license.map_or(Answer::Absent, Answer::Found),
    }))
}

pub(super) async fn last_commit(
    sources: &Sources,
    name: &RepositoryRef,
    more_query: &str,
) -> Fetched<Activity> {
    #[derive(Deserialize)]
    struct Commit {
        id: String,
        committed_date: Timestamp,
    }
    let commits = sources
        .json::<Vec<Commit>>(
            Source::Gitlab,
            format!("{}/repository/commits?per_page=1{more_query}", route(name)),
        )
        .await?;
    Ok(commits.into_iter().flatten().next().map(|commit| Activity {
        name: commit.id,
        date: commit.committed_date,
    }))
}

pub(super) async fn tree(
    sources: &Sources,
    record: &Repository,
    revision: &str,
) -> Result<Tree, Outage> {
    let mut tree = pages(sources, record, revision, true).await?;
    if !tree.complete {
        // GitLab lists all folders first, so a cut list can lack even the root's files.
        tree.files
            .extend(pages(sources, record, revision, false).await?.files);
    }
    Ok(tree)
}

async fn pages(
    sources: &Sources,
    record: &Repository,
    revision: &str,
    recursive: bool,
) -> Result<Tree, Outage> {
    let mut tree = Tree::default();
    for page in 1..=TREE_PAGES {
        let path = format!(
            "{}/repository/tree?ref={revision}&recursive={recursive}&per_page=100&page={page}",
            route(&record.name)
        );
        let reply = sources
            .send(SourceRequest::new(Source::Gitlab, path))
            .await?;
        tree.complete = reply.headers.get("x-next-page").is_none_or(str::is_empty);
        tree.files
            .extend(github::files(reply.json()?.unwrap_or_default()));
        if tree.complete {
            break;
        }
    }
    Ok(tree)
}
