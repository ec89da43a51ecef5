//! The last results of a server, when the next is due, and what changed between two.

mod changes;
mod directory;

pub use changes::{Change, Edit, changes, differences, word_diff};
pub use directory::{Directory, DirectoryEntry};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};

use crate::internal::report::{Report, Verdict, Warning, WarningId, parse_versioned};
use crate::{Message, say};

const RESULTS_KEPT: usize = 10;
const DUE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);

/// [`History::is_due`] for those who keep only the last result.
pub fn is_due(last: &Report, now: Timestamp, fingerprint: Option<&str>) -> bool {
    last.verdict == Verdict::Incomplete
        || now.duration_since(last.checked_at) >= DUE_AFTER
        || fingerprint.is_some_and(|present| last.observed.fingerprint.as_deref() != Some(present))
}

/// One server's results, as they are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct History {
    format: u32,
    /// Oldest first.
    results: Vec<Report>,
    /// The last complete result, once a run of incomplete ones has pushed it out of `results`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    evicted: Option<Box<Report>>,
}

impl Default for History {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            results: Vec::new(),
            evicted: None,
        }
    }
}

impl History {
    const FORMAT: u32 = 1;

    /// Opens a stored history.
    pub fn parse(text: &str) -> Result<Self, Message> {
        parse_versioned(text, Self::FORMAT)
    }

    /// The last ten results, oldest first.
    pub fn results(&self) -> &[Report] {
        &self.results
    }

    /// The newest result that is not incomplete.
    pub fn last_complete(&self) -> Option<&Report> {
        self.results
            .iter()
            .rfind(|report| report.verdict != Verdict::Incomplete)
            .or(self.evicted.as_deref())
    }

    /// The result that a badge shows: an incomplete run never replaces a complete one.
    pub fn for_badge(&self) -> Option<&Report> {
        self.last_complete().or(self.results.last())
    }

    /// Whether to check again: after seven days, after an incomplete run, or when the present
    /// [fingerprint](crate::internal::facts::Facts::fingerprint) is known and differs.
    pub fn is_due(&self, now: Timestamp, fingerprint: Option<&str>) -> bool {
        self.results
            .last()
            .is_none_or(|last| is_due(last, now, fingerprint))
    }

    /// Adds a new result, and says what changed. Changed tools also add a warning to the report.
    pub fn record(&mut self, report: &mut Report) -> Vec<Change> {
        let with_tools = self
            .results
            .iter()
            .rfind(|earlier| earlier.observed.tools.is_some());
        if let Some(earlier) = with_tools
            && report.observed.tools.is_some()
            && earlier.observed.tools != report.observed.tools
        {
            report.warnings.push(Warning {
                id: WarningId::ChangedTools,
                message: say::tools_changed(earlier.date()),
            });
        }
        self.push(Report {
            facts: None,
            ..report.clone()
        });
        self.changes_at(self.results.len() - 1)
    }

    /// What changed in this one of the [results](Self::results), against the complete one before
    /// it.
    pub fn changes_at(&self, index: usize) -> Vec<Change> {
        let Some((report, earlier)) = self.results.get(..=index).and_then(<[_]>::split_last) else {
            return Vec::new();
        };
        let complete = earlier
            .iter()
            .rfind(|earlier| earlier.verdict != Verdict::Incomplete);
        let before = complete.or(self.evicted.as_deref()).or(earlier.last());
        before
            .map(|before| changes(before, report))
            .unwrap_or_default()
    }

    /// Joins another history of the same server, as on an import.
    pub fn merge(&mut self, other: Self) {
        let own = std::mem::take(self);
        let all = [own, other].into_iter().flat_map(|side| {
            side.evicted
                .map(|report| *report)
                .into_iter()
                .chain(side.results)
        });
        let mut all: Vec<_> = all.collect();
        all.sort_by_key(|report| report.checked_at);
        all.dedup();
        all.into_iter().for_each(|report| self.push(report));
    }

    fn push(&mut self, report: Report) {
        self.results.push(report);
        while self.results.len() > RESULTS_KEPT {
            let oldest = self.results.remove(0);
            if oldest.verdict != Verdict::Incomplete {
                self.evicted = Some(Box::new(oldest));
            }
        }
        if self.results[..self.results.len() - 1]
            .iter()
            .any(|report| report.verdict != Verdict::Incomplete)
        {
            self.evicted = None;
        }
    }
}
