//! Reads many files of a repository, over as many checks as its forge's rate limit makes it take.

use std::collections::HashMap;

use mcp_vet_engine::facts::{Cause, Document, Outage};
use mcp_vet_engine::sha256;

use super::Run;
use super::files::Files;
use crate::sources::forge;
use crate::transport::Shareable;

/// Keeps what a check had read when a rate limit stopped it. Losing any of it only costs requests.
pub trait UnfinishedReads: Shareable {
    /// What was kept under this key, which is a digest in hex.
    fn find(&self, key: &str) -> Option<String>;
    /// Keeps this in place of what was there. None forgets the key.
    fn keep(&self, key: &str, kept: Option<String>);
}

/// Those of the listed files that could be read, and why the others could not.
pub(super) async fn read_all(
    run: &Run<'_>,
    files: &Files<'_>,
    paths: &[String],
) -> Result<(Vec<Document>, Option<Outage>), Outage> {
    let tree = files.tree().await?;
    let forge = run.sources.base(forge::source(&files.name)).await?;
    let place = format!(
        "{forge} {} {:?} {:?}",
        files.name,
        files.revision,
        paths.first()
    );
    let key = sha256(&place);
    // By the id of its content, so that a file that has changed is read again.
    let id_of = |path: &String| Some(format!("{} {path}", tree.ids.get(path)?));
    let kept = run.unfinished_reads.and_then(|store| store.find(&key));
    let was_stopped = kept.is_some();
    let kept = kept.and_then(|json| serde_json::from_str(&json).ok());
    let mut kept: HashMap<String, String> = kept.unwrap_or_default();
    let known = Vec::from_iter(paths.iter().map(|path| kept.remove(&id_of(path)?)));

    let unread = paths.iter().zip(&known).filter(|(_, text)| text.is_none());
    let unread = Vec::from_iter(unread.map(|(path, _)| path.as_str()));
    let mut fetched = files.read_listed(&unread).await.into_iter();
    let (mut documents, mut cut) = (Vec::new(), None);
    for (path, known) in paths.iter().cloned().zip(known) {
        match known.map(Ok).or_else(|| fetched.next()) {
            Some(Ok(text)) => documents.push(Document { path, text }),
            other => cut = cut.or(other.and_then(Result::err)),
        }
    }

    let is_limited = matches!(
        &cut,
        Some(Outage {
            cause: Cause::RateLimited(_),
            ..
        })
    );
    if let Some(store) = run.unfinished_reads {
        let read = documents.iter();
        let read = read.filter_map(|file| Some((id_of(&file.path)?, file.text.clone())));
        if is_limited && !documents.is_empty() {
            store.keep(
                &key,
                serde_json::to_string(&HashMap::<_, _>::from_iter(read)).ok(),
            );
        } else if was_stopped && cut.is_none() {
            store.keep(&key, None);
        }
    }
    Ok((documents, cut))
}
