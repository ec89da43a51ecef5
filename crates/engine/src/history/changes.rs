use serde::{Deserialize, Serialize};
use similar::{Algorithm, DiffTag};

use super::tool_changes::{self, Sight};
use crate::report::{CheckResult, Observed, Report, Status};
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
impl From<Message> for Change {
    fn from(message: Message) -> Self {
        Self {
            message,
            diff: Vec::new(),
        }
    }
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
    since(std::slice::from_ref(before), after)
}

/// Each thing is compared with the last of the earlier results that saw it.
pub(super) fn since(earlier: &[Report], report: &Report) -> Vec<Change> {
    let last_with = |saw: fn(&Observed) -> bool| {
        let last = earlier.iter().rfind(|own| saw(&own.observed));
        last.filter(|_| saw(&report.observed))
    };
    let mut messages = Vec::new();
    for check in &report.checks {
        messages.extend(status_changes(earlier, report, check));
    }
    if let Some(before) = last_with(|seen| seen.fingerprint.is_some())
        && before.subject.packages != report.subject.packages
    {
        messages.push(say::changed_packages(
            labels(&before.subject.packages),
            labels(&report.subject.packages),
        ));
    }
    let now = &report.observed;
    if last_with(|seen| seen.readme.is_some()).is_some_and(|own| own.observed.readme != now.readme)
    {
        messages.push(say::changed_readme());
    }
    if let Some(before) = last_with(|seen| seen.owners.is_some()) {
        messages.extend(added(&before.observed.owners, &now.owners).map(say::owner_added));
    }
    if let Some(before) = last_with(|seen| seen.advisories.is_some()) {
        let new = added(&before.observed.advisories, &now.advisories);
        messages.extend(new.map(say::advisory_added));
    }
    let has_read_all = |own: &Report| own.code_read && Sight::of(own) != Sight::Partial;
    if let Some(start) = earlier.iter().rposition(has_read_all) {
        let new = new_capabilities(&earlier[start..], report);
        messages.extend(new.map(say::capability_added));
    }
    let mut changes: Vec<_> = messages.into_iter().map(Change::from).collect();
    if let Some((_, of_tools)) = tool_changes::since(earlier, report) {
        changes.extend(of_tools);
    }
    changes
}

fn status_changes(earlier: &[Report], report: &Report, is: &CheckResult) -> Vec<Message> {
    let sight = Sight::of(report);
    let rests_on_tools = matches!(
        is.id,
        CheckId::HiddenInstructions | CheckId::DestructiveTools
    );
    let mut statuses = earlier
        .iter()
        .rev()
        .filter_map(|own| Some((own.check(is.id)?.status, Sight::of(own))));
    let newest = statuses.clone().next();
    let known = statuses.find(|(was, own)| match was {
        Status::Fail => true,
        Status::Unavailable => false,
        _ => !rests_on_tools || own.covers(sight),
    });
    let was = match (known, is.status) {
        // A failure is news even if an outage hid the check before.
        (_, Status::Fail) => known.or(newest),
        (_, Status::Unavailable) => None,
        _ => known.filter(|(_, own)| !rests_on_tools || sight >= *own),
    };
    let Some((was, _)) = was.filter(|(was, _)| *was != is.status) else {
        return Vec::new();
    };
    let mut messages = vec![say::changed_status(is.id.key(), was.key(), is.status.key())];
    if is.id == CheckId::Provenance && was == Status::Pass {
        messages.push(say::provenance_lost());
    }
    messages
}

/// The [`changes`] between two versions, and also what is no longer there.
pub fn differences(old: &Report, new: &Report) -> Vec<Change> {
    let (was, is) = (&old.observed, &new.observed);
    let lost = new_capabilities(std::slice::from_ref(new), old)
        .filter(|_| new.code_read)
        .map(say::capability_removed);
    let gone = lost
        .chain(added(&is.owners, &was.owners).map(say::owner_removed))
        .chain(added(&is.advisories, &was.advisories).map(say::advisory_removed));
    let mut all = changes(old, new);
    all.extend(gone.map(Change::from));
    all
}

fn new_capabilities<'a>(
    before: &'a [Report],
    after: &'a Report,
) -> impl Iterator<Item = &'static str> + 'a {
    let known = || before.iter().flat_map(|own| &own.capabilities);
    let ids = after.capabilities.iter().map(|capability| capability.id);
    ids.filter(move |id| known().all(|capability| capability.id != *id))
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

/// Each word keeps its space. A line break stands alone, so that no mark spans it needlessly.
fn words(text: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for line in text.split_inclusive('\n') {
        let content = line.trim_end_matches('\n');
        words.extend(content.split_inclusive(char::is_whitespace));
        words.extend(line.ends_with('\n').then_some("\n"));
    }
    words
}

/// What leads from one text to another, word by word.
pub fn word_diff(old: &str, new: &str) -> Vec<Edit> {
    let (old, new) = (words(old), words(new));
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
