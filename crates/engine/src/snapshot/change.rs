//! Differences in words.

use serde::{Deserialize, Serialize};

use super::word_diff::{Edit, word_diff};
use super::{Difference, Item, Snapshot, Text, TextDifference, compare};
use crate::facts::Outage;
use crate::report::{Report, Status, WarningId};
use crate::rules::CheckId;
use crate::{Message, reveal, say};

/// One difference, as it is told.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Change {
    /// What changed.
    pub message: Message,
    /// For a new or reworded text: that text, word by word.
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

pub(crate) fn listed(items: &[String]) -> String {
    match items {
        [] => "–".to_owned(),
        _ => items.join(", "),
    }
}

impl Difference {
    /// In words. Warnings come and go with the user's own entry, so only safeguards are told.
    pub(crate) fn changes(self) -> Vec<Change> {
        let message = match self {
            Self::Text(difference) => return vec![difference.change()],
            Self::Status { check, was, is } => {
                let status = say::changed_status(check.key(), was.key(), is.key());
                let lost = (check == CheckId::Provenance && was == Status::Pass)
                    .then(say::provenance_lost);
                return [status].into_iter().chain(lost).map(Change::from).collect();
            }
            Self::Versions { was, is } => say::changed_packages(listed(&was), listed(&is)),
            Self::Digests { was, is } => say::changed_files(listed(&was), listed(&is)),
            Self::Readme => say::changed_readme(),
            Self::Added(Item::Owner(owner)) => say::owner_added(owner),
            Self::Added(Item::Advisory(id)) => say::advisory_added(id),
            Self::Added(Item::Capability(id)) => say::capability_added(id.key()),
            Self::Added(Item::Warning(id)) if id.is_safeguard() => say::safeguard_added(id.key()),
            Self::Removed(Item::Owner(owner)) => say::owner_removed(owner),
            Self::Removed(Item::Advisory(id)) => say::advisory_removed(id),
            Self::Removed(Item::Capability(id)) => say::capability_removed(id.key()),
            Self::Removed(Item::Warning(id)) if id.is_safeguard() => {
                say::safeguard_removed(id.key())
            }
            Self::Added(Item::Warning(_)) | Self::Removed(Item::Warning(_)) => return Vec::new(),
        };
        vec![message.into()]
    }
}

impl TextDifference {
    /// A stored text can come from any file, so it is revealed once more.
    fn change(self) -> Change {
        type Say = fn(String) -> Message;
        let named = |text: &Text, of_tool: Say, of_other: Say| match text.other_name() {
            Some(name) => of_other(name.to_owned()),
            None => of_tool(text.name.clone()),
        };
        match self {
            Self::Added(text) => Change {
                message: named(&text, say::tool_added, say::text_added),
                diff: vec![Edit::Added(reveal(&text.text))],
            },
            Self::Reworded { was, is } if was.text == is.text => {
                say::tool_reworded_unlisted(is.name).into()
            }
            Self::Reworded { was, is } => Change {
                message: named(&is, say::tool_reworded, say::text_reworded),
                diff: word_diff(&reveal(&was.text), &reveal(&is.text)),
            },
            Self::Removed(text) => named(&text, say::tool_removed, say::text_removed).into(),
            Self::Unlisted => say::unlisted_tools_changed().into(),
        }
    }
}

/// What differs between two versions of a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Diff {
    /// Each difference.
    pub changes: Vec<Change>,
    /// The sources that failed on either side.
    pub outages: Vec<Message>,
    /// Whether both sides showed their tools and advisories.
    pub is_whole: bool,
}

impl Diff {
    /// The changes, then what kept a side from being seen, or else that nothing differs.
    pub fn lines(&self) -> Vec<Change> {
        let none = (self.changes.is_empty() && self.is_whole).then(say::changes_none);
        let notes = self.outages.iter().cloned().chain(none);
        self.changes
            .iter()
            .cloned()
            .chain(notes.map(Change::from))
            .collect()
    }
}

/// Refuses a version that does not exist, beside which everything would look new.
pub fn diff(old: &Report, new: &Report) -> Result<Diff, Message> {
    let mut warnings = old.warnings.iter().chain(&new.warnings);
    if let Some(missing) = warnings.find(|warning| warning.id == WarningId::PackageNotFound) {
        return Err(missing.message.clone());
    }
    let differences = compare(&Snapshot::of(old), &Snapshot::of(new));
    let is_whole =
        |side: &Report| side.observed.tools.is_some() && side.observed.advisories.is_some();
    let mut outages = Vec::from_iter(old.outages.iter().chain(&new.outages).map(Outage::reason));
    outages.dedup();
    Ok(Diff {
        changes: differences
            .into_iter()
            .flat_map(Difference::changes)
            .collect(),
        outages,
        is_whole: is_whole(old) && is_whole(new),
    })
}
