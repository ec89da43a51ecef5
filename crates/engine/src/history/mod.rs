//! The last results of a server, when the next is due, and what changed between two.

mod changes;
mod directory;
mod renewal;
mod shown;
mod tool_changes;

pub use changes::{Change, Edit, changes, differences, word_diff};
pub use directory::{Directory, DirectoryEntry};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
pub use shown::replaces_on_badge;
use tool_changes::Sight;

use crate::report::{Report, Verdict, Warning, WarningId};
use crate::say;
use crate::stored::{self, Unopened};

const RESULTS_KEPT: usize = 10;
/// Histories that were joined can hold more than are kept. They shrink by and by.
const DROPPED_AT_ONCE: usize = 2;
const DUE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(14 * 24);

/// Whether a result of this date is too old to be shown as the present one.
pub fn is_stale(checked_at: Timestamp, now: Timestamp) -> bool {
    now.duration_since(checked_at) >= STALE_AFTER
}

/// [`History::is_due`] for those who keep only the last result.
pub fn is_due(last: &Report, now: Timestamp, fingerprint: Option<&str>) -> bool {
    last.verdict == Verdict::Incomplete
        || last.met_outage()
        || now.duration_since(last.checked_at) >= DUE_AFTER
        || fingerprint.is_some_and(|present| last.observed.fingerprint.as_deref() != Some(present))
}

/// One server's results, as they are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored")]
pub struct History {
    format: u32,
    /// Oldest first.
    results: Vec<Report>,
}

#[derive(Deserialize)]
struct Stored {
    format: u32,
    results: Vec<Report>,
    /// Where release 0.1 kept the last complete result, once incomplete ones had pushed it out.
    #[serde(default)]
    evicted: Option<Report>,
}

impl From<Stored> for History {
    fn from(mut stored: Stored) -> Self {
        stored.results.splice(..0, stored.evicted);
        Self {
            format: stored.format,
            results: stored.results,
        }
    }
}

impl Default for History {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            results: Vec::new(),
        }
    }
}

impl History {
    const FORMAT: u32 = 1;

    /// Opens a stored history.
    pub fn parse(text: &str) -> Result<Self, Unopened> {
        stored::open(text, Self::FORMAT)
    }

    /// The last ten results, oldest first. It holds more where an outage would push one out.
    pub fn results(&self) -> &[Report] {
        &self.results
    }

    /// The newest result that is not incomplete.
    pub fn last_complete(&self) -> Option<&Report> {
        self.results
            .iter()
            .rfind(|report| report.verdict != Verdict::Incomplete)
    }

    /// The result that a badge shows: see [`replaces_on_badge`].
    pub fn for_badge(&self) -> Option<&Report> {
        let next = |shown, new| {
            if replaces_on_badge(new, shown) {
                new
            } else {
                shown
            }
        };
        self.results.iter().reduce(next)
    }

    /// Whether to check again: after seven days, after an unavailable check, or when the present
    /// [fingerprint](crate::facts::Facts::fingerprint) is known and differs.
    pub fn is_due(&self, now: Timestamp, fingerprint: Option<&str>) -> bool {
        self.results
            .last()
            .is_none_or(|last| is_due(last, now, fingerprint))
    }

    /// Adds a new result, and says what changed. Changed tools also add a warning to the report.
    pub fn record(&mut self, report: &mut Report) -> Vec<Change> {
        if let Some((before, _)) = tool_changes::since(&self.results, report) {
            report.warnings.push(Warning::new(
                WarningId::ChangedTools,
                say::tools_changed(before.date()),
            ));
        }
        let changes = changes::since(&self.results, report);
        self.results.push(report.clone());
        self.shrink(DROPPED_AT_ONCE);
        changes
    }

    /// What changed in this one of the [results](Self::results). Each thing is compared with the
    /// last result that saw it.
    pub fn changes_at(&self, index: usize) -> Vec<Change> {
        let up_to_it = self.results.get(..=index).and_then(<[_]>::split_last);
        up_to_it.map_or_else(Vec::new, |(report, earlier)| {
            changes::since(earlier, report)
        })
    }

    /// [Joins](Self::join) another history of the same server, and keeps the last ten results.
    pub fn merge(&mut self, other: Self) {
        self.join(other);
        self.shrink(usize::MAX);
    }

    fn shrink(&mut self, at_most: usize) {
        for _ in 0..self.results.len().saturating_sub(RESULTS_KEPT).min(at_most) {
            if let Some(index) = self.least_needed() {
                self.results.remove(index);
            }
        }
    }

    /// An outage never pushes out a complete result, nor one that the next is compared with.
    fn least_needed(&self) -> Option<usize> {
        let (newest, earlier) = self.results.split_last()?;
        let last = |is_it: fn(&Report) -> bool| self.results.iter().rposition(is_it);
        let needed = [
            last(|own| own.verdict != Verdict::Incomplete),
            last(|own| Sight::of(own) == Sight::All),
        ];
        let oldest = |is_it: &dyn Fn(&Report) -> bool| {
            (0..earlier.len()).find(|at| !needed.contains(&Some(*at)) && is_it(&earlier[*at]))
        };
        oldest(&|own| own.verdict == Verdict::Incomplete)
            .or_else(|| oldest(&|own| own.met_outage() || !newest.met_outage()))
    }
}
