//! GitLab's API.

use std::collections::HashMap;

use jiff::Timestamp;
use mcp_vet_engine::facts::{Activity, Answer, Cause, ForgeLicense, Outage, Repository, Source};
use mcp_vet_engine::{RepositoryRef, encode_component};
use serde::Deserialize;
use serde_json::{Value, json};

use super::forge::Tree;
use super::http::{Allowance, SourceRequest};
use super::{Fetched, Sources};
use crate::together::join_all;

const TREE_PAGES: u32 = 10;
/// A query's paths count towards its complexity, which has a limit.
const FILES_IN_A_QUERY: usize = 50;
const FILES_QUERY: &str = "query($project: ID!, $ref: String, $paths: [String!]!) { \
    project(fullPath: $project) { repository { blobs(ref: $ref, paths: $paths) { \
    nodes { path rawTextBlob } } } } }";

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
        let root = pages(sources, record, revision, false).await?;
        tree.files.extend(root.files);
        tree.ids.extend(root.ids);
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
        tree.add(reply.json()?.unwrap_or_default());
        if tree.complete {
            break;
        }
    }
    Ok(tree)
}

/// By GraphQL, since the REST API takes a call for each file, and may allow 60 an hour.
pub(super) async fn files(
    sources: &Sources,
    record: &Repository,
    revision: Option<&str>,
    paths: &[&str],
) -> HashMap<String, String> {
    let revision = revision.or(record.default_branch.as_deref());
    let mut queries = Vec::new();
    for paths in paths.chunks(FILES_IN_A_QUERY) {
        let variables = json!({ "project": record.name.path(), "ref": revision, "paths": paths });
        let request = SourceRequest::new(Source::Gitlab, "api/graphql")
            .posting_json(&json!({ "query": FILES_QUERY, "variables": variables }))
            .allowing(Allowance::INDEX);
        queries.push(sources.send(request));
    }
    let replies = join_all(queries).await.into_iter().flatten();
    let mut texts = HashMap::new();
    for reply in replies.filter_map(|reply| reply.json::<Value>().ok()?) {
        let blobs = reply["data"]["project"]["repository"]["blobs"]["nodes"].as_array();
        // What GitLab takes for binary has no text here.
        texts.extend(blobs.into_iter().flatten().filter_map(|blob| {
            let (path, text) = (blob["path"].as_str()?, blob["rawTextBlob"].as_str()?);
            (!text.is_empty()).then(|| (path.to_owned(), text.to_owned()))
        }));
    }
    texts
}
