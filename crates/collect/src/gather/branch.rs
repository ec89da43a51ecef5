//! The branch, tag or commit that a repository's address names.

use mcp_vet_engine::facts::{Cause, Outage};
use mcp_vet_engine::{Subject, Unfollowed, UnfollowedKind};

use crate::sources::{Sources, forge};

/// In an address, a branch with slashes looks like a branch and a folder.
const SLASHES_TRIED: usize = 3;

/// Settles where the branch ends and the folder starts. The default branch needs no name.
pub(super) async fn settle(sources: &Sources, mut subject: Subject) -> Subject {
    let (Some(name), Some(named)) = (&subject.repository, subject.branch.clone()) else {
        return subject;
    };
    // Whatever is wrong with the repository, its own check will tell.
    let Ok(Some(record)) = forge::record(sources, name).await else {
        return subject;
    };
    let (mut branch, mut folder) = (named.clone(), subject.subfolder.clone());
    for _ in 0..=SLASHES_TRIED {
        let is_default = record.default_branch.as_ref() == Some(&branch);
        let is_missing = |outage: Outage| matches!(outage.cause, Cause::Status(404 | 422));
        if is_default
            || !forge::tree(sources, &record, Some(&branch))
                .await
                .is_err_and(is_missing)
        {
            (subject.branch, subject.subfolder) = ((!is_default).then_some(branch), folder);
            return subject;
        }
        let Some(path) = folder else { break };
        let (next, rest) = path.split_once('/').unzip();
        branch = format!("{branch}/{}", next.unwrap_or(&path));
        folder = rest.map(str::to_owned);
    }
    subject.branch = None;
    subject.unchecked_code.push(Unfollowed {
        kind: UnfollowedKind::Branch,
        name: named,
    });
    subject
}

/// A server of a monorepo is on the branch, and in the clone, that was named for the whole.
pub(super) fn hand_down(whole: &Subject, mut server: Subject) -> Subject {
    server.add_surroundings(whole.clone());
    Subject {
        branch: whole.branch.clone(),
        is_cloned: whole.is_cloned,
        ..server
    }
}
