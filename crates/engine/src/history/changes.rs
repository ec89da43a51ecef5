use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use crate::internal::report::{ListedTool, Report, Status};
use crate::rules::CheckId;
use crate::{Message, PackageRef, say};

/// One difference between two results.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// What changed.
    pub message: Message,
    /// For a new or reworded tool: its text, word by word.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diff: Vec<Edit>,
}

/// A stretch of a diff.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Edit {
    Kept(String),
    Removed(String),
    Added(String),
}

/// What differs between two results of one server. What an outage hid on either side is not
/// compared.
pub fn changes(before: &Report, after: &Report) -> Vec<Change> {
    let mut messages = Vec::new();
    for is in &after.checks {
        let Some(was) = before.check(is.id) else {
            continue;
        };
        // A failure is news even if an outage hid the check before.
        let is_hidden =
            is.status != Status::Fail && [was.status, is.status].contains(&Status::Unavailable);
        if was.status != is.status && !is_hidden {
            messages.push(say::changed_status(
                is.id.key(),
                was.status.key(),
                is.status.key(),
            ));
        }
        if is.id == CheckId::Provenance
            && was.status == Status::Pass
            && matches!(is.status, Status::Fail | Status::Skipped)
        {
            messages.push(say::provenance_lost());
        }
    }
    let (old, new) = (&before.observed, &after.observed);
    if old.fingerprint.is_some()
        && new.fingerprint.is_some()
        && before.subject.packages != after.subject.packages
    {
        messages.push(say::changed_packages(
            labels(&before.subject.packages),
            labels(&after.subject.packages),
        ));
    }
    if old.readme.is_some() && new.readme.is_some() && old.readme != new.readme {
        messages.push(say::changed_readme());
    }
    messages.extend(added(&old.owners, &new.owners).map(say::owner_added));
    messages.extend(added(&old.advisories, &new.advisories).map(say::advisory_added));

    if before.code_read && after.code_read {
        messages.extend(new_capabilities(before, after).map(say::capability_added));
    }
    let mut changes: Vec<_> = messages
        .into_iter()
        .map(|message| Change {
            message,
            diff: Vec::new(),
        })
        .collect();
    if old.tools.is_some() && new.tools.is_some() && old.tools != new.tools {
        changes.extend(tool_changes(&before.tools, &after.tools));
    }
    changes
}

/// The [`changes`] between two versions, and also what is no longer there.
pub fn differences(old: &Report, new: &Report) -> Vec<Change> {
    let (was, is) = (&old.observed, &new.observed);
    let lost = new_capabilities(new, old)
        .filter(|_| new.code_read)
        .map(say::capability_removed);
    let gone = lost
        .chain(added(&is.owners, &was.owners).map(say::owner_removed))
        .chain(added(&is.advisories, &was.advisories).map(say::advisory_removed));
    let mut all: Vec<_> = gone
        .map(|message| Change {
            message,
            diff: Vec::new(),
        })
        .collect();
    all.splice(..0, changes(old, new));
    all
}

fn new_capabilities<'a>(
    before: &'a Report,
    after: &'a Report,
) -> impl Iterator<Item = &'static str> + 'a {
    let ids = after.capabilities.iter().map(|capability| capability.id);
    ids.filter(|id| before.capabilities.iter().all(|known| known.id != *id))
        .map(|id| id.key())
}

fn labels(packages: &[PackageRef]) -> String {
    match packages {
        [] => "–".to_owned(),
        _ => packages
            .iter()
            .map(PackageRef::label)
            .collect::<Vec<_>>()
            .join(", "),
    }
}

fn added<'a>(
    old: &'a Option<Vec<String>>,
    new: &'a Option<Vec<String>>,
) -> impl Iterator<Item = &'a String> {
    new.iter()
        .flatten()
        .filter(|item| old.as_ref().is_some_and(|old| !old.contains(item)))
}

fn tool_changes(before: &[ListedTool], after: &[ListedTool]) -> Vec<Change> {
    let known: BTreeSet<_> = before.iter().map(|tool| &tool.digest).collect();
    let names: BTreeSet<_> = after.iter().map(|tool| &tool.name).collect();
    let new_or_reworded = after
        .iter()
        .filter(|tool| !known.contains(&tool.digest))
        .map(
            |tool| match before.iter().find(|old| old.name == tool.name) {
                Some(old) => Change {
                    message: say::tool_reworded(&tool.name),
                    diff: word_diff(&text(old), &text(tool)),
                },
                None => Change {
                    message: say::tool_added(&tool.name),
                    diff: vec![Edit::Added(text(tool))],
                },
            },
        );
    let removed = before.iter().filter(|tool| !names.contains(&tool.name));
    new_or_reworded
        .chain(removed.map(|tool| Change {
            message: say::tool_removed(&tool.name),
            diff: Vec::new(),
        }))
        .collect()
}

fn text(tool: &ListedTool) -> String {
    let description: String = tool
        .description
        .iter()
        .map(|piece| piece.text.as_str())
        .collect();
    crate::reveal(format!("{description}\n{}", tool.details).trim())
}

/// What leads from one text to another, word by word.
pub fn word_diff(old: &str, new: &str) -> Vec<Edit> {
    let old: Vec<_> = old.split_inclusive(char::is_whitespace).collect();
    let new: Vec<_> = new.split_inclusive(char::is_whitespace).collect();
    let mut edits = Vec::new();
    for operation in similar::capture_diff_slices(Algorithm::Myers, &old, &new) {
        let (tag, removed, added) = operation.as_tag_tuple();
        if tag == DiffTag::Equal {
            edits.push(Edit::Kept(old[removed].concat()));
            continue;
        }
        edits.extend((!removed.is_empty()).then(|| Edit::Removed(old[removed].concat())));
        edits.extend((!added.is_empty()).then(|| Edit::Added(new[added].concat())));
    }
    edits
}
