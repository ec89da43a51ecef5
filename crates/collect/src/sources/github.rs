//! GitHub's API. A visitor has 60 calls an hour, so files come from the raw host instead.

use jiff::Timestamp;
use mcp_vet_engine::RepositoryRef;
use mcp_vet_engine::facts::{Activity, Answer, Cause, ForgeLicense, Outage, Repository, Source};
use serde::Deserialize;

use super::forge::{Tree, TreeEntry};
use super::http::{Allowance, Reply, SourceRequest};
use super::{Fetched, Sources};

/// The status for the commits and the tree of a repository that has none.
pub(super) const EMPTY_REPOSITORY: u16 = 409;

pub(super) fn route(name: &RepositoryRef) -> String {
    format!("repos/{}", name.path())
}

pub(super) async fn record(sources: &Sources, name: &RepositoryRef) -> Fetched<Repository> {
    read_record(
        sources
            .send(SourceRequest::new(Source::Github, route(name)))
            .await?,
        name,
    )
}

/// Forgejo's record has the same keys, but for the licence.
pub(super) fn read_record(reply: Reply, asked: &RepositoryRef) -> Fetched<Repository> {
    #[derive(Deserialize)]
    struct Record {
        id: u64,
        full_name: String,
        default_branch: Option<String>,
        #[serde(default)]
        archived: bool,
        #[serde(default)]
        disabled: bool,
        #[serde(default)]
        private: bool,
        license: Option<License>,
    }
    #[derive(Deserialize)]
    struct License {
        spdx_id: Option<String>,
    }
    let is_blocked = || {
        reply
            .parse::<serde_json::Value>()
            .is_ok_and(|body| body.get("block").is_some())
    };
    if reply.status == 451 || (reply.status == 403 && is_blocked()) {
        return Ok(None);
    }
    let bad_reply = reply.outage(Cause::BadReply);
    // With a token, a private repository answers like any other.
    let Some(record) = reply
        .json::<Record>()?
        .filter(|record| !record.private && !record.disabled)
    else {
        return Ok(None);
    };
    let license = record.license.map(|license| match license.spdx_id {
        Some(id) if id != "NOASSERTION" => ForgeLicense::Named(id),
        _ => ForgeLicense::Unnamed,
    });
    Ok(Some(Repository {
        id: record.id,
        name: RepositoryRef::new(asked.host(), &record.full_name).ok_or(bad_reply)?,
        default_branch: record.default_branch,
        archived: record.archived,
        license: license.map_or(Answer::Absent, Answer::Found),
    }))
}

/// Also reads Forgejo's reply.
pub(super) fn last_commit(reply: Reply) -> Fetched<Activity> {
    #[derive(Deserialize)]
    struct Entry {
        sha: String,
        commit: Commit,
    }
    #[derive(Deserialize)]
    struct Commit {
        committer: Committer,
    }
    #[derive(Deserialize)]
    struct Committer {
        date: Timestamp,
    }
    if reply.status == EMPTY_REPOSITORY {
        return Ok(None);
    }
    let newest = reply.required()?.parse::<Vec<Entry>>()?.into_iter().next();
    Ok(newest.map(|entry| Activity {
        name: entry.sha,
        date: entry.commit.committer.date,
    }))
}

pub(super) async fn tree(
    sources: &Sources,
    record: &Repository,
    revision: &str,
) -> Result<Tree, Outage> {
    #[derive(Deserialize)]
    struct Listing {
        tree: Vec<TreeEntry>,
        #[serde(default)]
        truncated: bool,
    }
    let path = format!("{}/git/trees/{revision}?recursive=1", route(&record.name));
    let reply = sources
        .send(SourceRequest::new(Source::Github, path).allowing(Allowance::INDEX))
        .await?;
    if reply.status == EMPTY_REPOSITORY {
        return Ok(Tree::empty());
    }
    let listing: Listing = reply.required()?.parse()?;
    let mut tree = Tree {
        complete: !listing.truncated,
        ..Tree::default()
    };
    tree.add(listing.tree);
    Ok(tree)
}
