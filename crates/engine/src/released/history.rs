//! The last results of a server, when the next is due, and what changed between two.

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::report::Report;
use crate::Message;
use crate::internal::history as current;
pub use crate::internal::history::{Change, Directory, DirectoryEntry, Edit};

/// [`History::is_due`] for those who keep only the last result.
pub fn is_due(last: &Report, now: Timestamp, fingerprint: Option<&str>) -> bool {
    current::is_due(&last.into(), now, fingerprint)
}

/// What differs between two results of one server. What an outage hid is not compared.
pub fn changes(before: &Report, after: &Report) -> Vec<Change> {
    current::changes(&before.into(), &after.into())
}

impl DirectoryEntry {
    /// The line for a report.
    pub fn new(folder: String, report: &Report) -> Self {
        Self::of(folder, &report.into())
    }
}

/// One server's results, as they are stored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "current::History", into = "current::History")]
pub struct History {
    stored: current::History,
    // Converted copies, which the methods lend out.
    results: Vec<Report>,
    last_complete: Option<Report>,
    for_badge: Option<Report>,
}

#[doc(hidden)]
impl From<current::History> for History {
    fn from(stored: current::History) -> Self {
        Self {
            results: stored.results().iter().map(Report::from).collect(),
            last_complete: stored.last_complete().map(Report::from),
            for_badge: stored.for_badge().map(Report::from),
            stored,
        }
    }
}

#[doc(hidden)]
impl From<History> for current::History {
    fn from(history: History) -> Self {
        history.stored
    }
}

impl History {
    /// Opens a stored history.
    pub fn parse(text: &str) -> Result<Self, Message> {
        current::History::parse(text).map(Self::from)
    }

    /// The last ten results, oldest first. It holds more where an outage would push one out.
    pub fn results(&self) -> &[Report] {
        &self.results
    }

    /// The newest result that is not incomplete.
    pub fn last_complete(&self) -> Option<&Report> {
        self.last_complete.as_ref()
    }

    /// The result that a badge shows: an incomplete run never replaces a complete one.
    pub fn for_badge(&self) -> Option<&Report> {
        self.for_badge.as_ref()
    }

    /// Whether to check again, given the server's present fingerprint if that is known.
    pub fn is_due(&self, now: Timestamp, fingerprint: Option<&str>) -> bool {
        self.stored.is_due(now, fingerprint)
    }

    /// Adds a new result, and says what changed. Changed tools also add a warning to the report.
    pub fn record(&mut self, report: &mut Report) -> Vec<Change> {
        let mut recorded = (&*report).into();
        let changes = self.change(|stored| stored.record(&mut recorded));
        *report = Report::from(&recorded);
        changes
    }

    /// What changed in this one of the [results](Self::results).
    pub fn changes_at(&self, index: usize) -> Vec<Change> {
        self.stored.changes_at(index)
    }

    /// Joins another history of the same server, as on an import.
    pub fn merge(&mut self, other: Self) {
        self.change(|stored| stored.merge(other.stored));
    }

    fn change<T>(&mut self, edit: impl FnOnce(&mut current::History) -> T) -> T {
        let mut stored = std::mem::take(&mut self.stored);
        let result = edit(&mut stored);
        *self = stored.into();
        result
    }
}
