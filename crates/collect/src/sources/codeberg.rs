//! Codeberg's API (Forgejo). Its replies mostly have GitHub's shape.

use mcp_vet_engine::RepositoryRef;
use mcp_vet_engine::facts::{Answer, Outage, Repository, Source};
use serde::Deserialize;

use super::forge::{Tree, TreeEntry};
use super::github;
use super::http::SourceRequest;
use super::{Fetched, Sources};

const TREE_PAGES: u32 = 10;

pub(super) fn route(name: &RepositoryRef) -> String {
    format!("api/v1/repos/{}", name.path())
}

/// The record has no licence: it stays pending until the file has been read.
pub(super) async fn record(sources: &Sources, name: &RepositoryRef) -> Fetched<Repository> {
    let record = github::read_record(
        sources
            .send(SourceRequest::new(Source::Codeberg, route(name)))
            .await?,
        name,
    )?;
    Ok(record.map(|record| Repository {
        license: Answer::pending(Source::Codeberg),
        ..record
    }))
}

pub(super) async fn tree(
    sources: &Sources,
    record: &Repository,
    revision: &str,
) -> Result<Tree, Outage> {
    #[derive(Default, Deserialize)]
    struct Listing {
        tree: Option<Vec<TreeEntry>>,
        total_count: usize,
    }
    let (mut tree, mut seen) = (Tree::default(), 0);
    for page in 1..=TREE_PAGES {
        let path = format!(
            "{}/git/trees/{revision}?recursive=true&page={page}",
            route(&record.name)
        );
        let reply = sources
            .send(SourceRequest::new(Source::Codeberg, path))
            .await?;
        // An empty repository has no such branch.
        let is_empty = matches!(reply.status, 400 | github::EMPTY_REPOSITORY);
        let listing: Listing = if is_empty { None } else { reply.json()? }.unwrap_or_default();
        let entries = listing.tree.unwrap_or_default();
        seen += entries.len();
        tree.add(entries);
        tree.complete = seen >= listing.total_count;
        if tree.complete {
            break;
        }
    }
    Ok(tree)
}
