//! The last results of a server, when the next is due, and what changed in each.

mod directory;
mod fingerprint;
mod renewal;
mod shown;

pub use directory::{Directory, DirectoryEntry};
pub use fingerprint::{Fingerprint, KnownAdvisory};
use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
pub use shown::replaces_on_badge;

use crate::report::{Report, Verdict, Warning, WarningId};
use crate::rules::FRESH_FOR;
use crate::say;
use crate::snapshot::{Change, Difference, Snapshot, ToolsSeen, compare};
use crate::stored::{self, Unopened};

const RESULTS_KEPT: usize = 10;
/// Histories that were joined can hold more than are kept. They shrink by and by.
const DROPPED_AT_ONCE: usize = 2;
const DUE_AFTER: SignedDuration = SignedDuration::from_hours(7 * 24);
const STALE_AFTER: SignedDuration = SignedDuration::from_hours(14 * 24);
/// How far two honest clocks may differ.
const CLOCK_SLACK: SignedDuration = SignedDuration::from_hours(1);

/// A date in the future comes from a wrong clock, and says nothing of a result's age.
fn has_reached(age: SignedDuration, checked_at: Timestamp, now: Timestamp) -> bool {
    !(-CLOCK_SLACK..age).contains(&now.duration_since(checked_at))
}

/// Whether a result of this date is too old to be shown as the present one.
pub fn is_stale(checked_at: Timestamp, now: Timestamp) -> bool {
    has_reached(STALE_AFTER, checked_at, now)
}

/// Whether to check again whatever a look would show: after seven days, after an outage, or once a
/// fresh release has stopped being one.
pub fn is_due(last: &Report, now: Timestamp) -> bool {
    let is_fresh = last.has_warning(WarningId::FreshRelease);
    last.met_outage()
        || has_reached(
            if is_fresh { FRESH_FOR } else { DUE_AFTER },
            last.checked_at,
            now,
        )
}

/// One server's results, as they are stored.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "stored::History")]
pub struct History {
    format: u32,
    /// Oldest first.
    results: Vec<Report>,
    /// That of the last result which met no outage.
    #[serde(skip_serializing_if = "Option::is_none")]
    fingerprint: Option<Fingerprint>,
}

impl From<stored::History> for History {
    fn from(stored: stored::History) -> Self {
        Self {
            format: stored.format,
            results: stored.evicted.into_iter().chain(stored.results).collect(),
            fingerprint: stored.fingerprint,
        }
    }
}

impl Default for History {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            results: Vec::new(),
            fingerprint: None,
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

    /// The result that stands for the server, on a badge and in every list: see
    /// [`replaces_on_badge`].
    pub fn shown(&self) -> Option<&Report> {
        self.results.get(self.shown_index()?)
    }

    /// Its place among the [results](Self::results).
    pub fn shown_index(&self) -> Option<usize> {
        (0..self.results.len()).reduce(|shown, new| {
            match replaces_on_badge(&self.results[new], &self.results[shown]) {
                true => new,
                false => shown,
            }
        })
    }

    /// See [`is_due`].
    pub fn is_due(&self, now: Timestamp) -> bool {
        self.results.last().is_none_or(|last| is_due(last, now))
    }

    /// What a look compares the server with.
    pub fn fingerprint(&self) -> Option<&Fingerprint> {
        self.fingerprint.as_ref()
    }

    /// Keeps the fingerprint of the result that was just recorded, unless that met an outage.
    pub fn set_fingerprint(&mut self, fingerprint: Fingerprint) {
        if self.results.last().is_some_and(|last| !last.met_outage()) {
            self.fingerprint = Some(fingerprint);
        }
    }

    /// Adds a new result, and says what changed. Changed texts also add a warning to the report.
    pub fn record(&mut self, report: &mut Report) -> Vec<Change> {
        let differences = since(&self.results, report);
        if has_changed_texts(&differences) {
            let saw_as_much = self
                .results
                .iter()
                .rfind(|earlier| earlier.tools_seen().covers(report.tools_seen()));
            let date = saw_as_much.or(self.results.last()).map(Report::date);
            let message = say::tools_changed(date.unwrap_or_default());
            report
                .warnings
                .push(Warning::new(WarningId::ChangedTools, message));
        }
        self.results.push(report.clone());
        for _ in 0..self
            .results
            .len()
            .saturating_sub(RESULTS_KEPT)
            .min(DROPPED_AT_ONCE)
        {
            if let Some(index) = self.least_needed() {
                self.results.remove(index);
            }
        }
        differences
            .into_iter()
            .flat_map(Difference::changes)
            .collect()
    }

    /// What changed in this one of the [results](Self::results).
    pub fn changes_at(&self, index: usize) -> Vec<Change> {
        let up_to_it = self.results.get(..=index).and_then(<[_]>::split_last);
        let differences =
            up_to_it.map_or_else(Vec::new, |(report, earlier)| since(earlier, report));
        differences
            .into_iter()
            .flat_map(Difference::changes)
            .collect()
    }

    /// An outage never pushes out a complete result, nor one that the next is compared with.
    fn least_needed(&self) -> Option<usize> {
        let (newest, earlier) = self.results.split_last()?;
        let last = |is_it: fn(&Report) -> bool| self.results.iter().rposition(is_it);
        let needed = [
            self.shown_index(),
            last(|result| result.verdict != Verdict::Incomplete),
            last(|result| result.tools_seen() == ToolsSeen::All),
        ];
        let oldest = |is_it: &dyn Fn(&Report) -> bool| {
            (0..earlier.len()).find(|at| !needed.contains(&Some(*at)) && is_it(&earlier[*at]))
        };
        oldest(&|result| result.verdict == Verdict::Incomplete)
            .or_else(|| oldest(&|result| result.met_outage() || !newest.met_outage()))
    }
}

/// What a history tells of a result. Each thing is compared with the last result that saw it, and
/// losing an owner, an advisory or a capability is no news.
fn since(earlier: &[Report], report: &Report) -> Vec<Difference> {
    if earlier.is_empty() {
        return Vec::new();
    }
    let (earlier, now) = (
        Vec::from_iter(earlier.iter().map(Snapshot::of)),
        Snapshot::of(report),
    );
    let mut differences = compare(&Snapshot::last_seen(&earlier, &now), &now);
    differences.retain(|difference| !matches!(difference, Difference::Removed(_)));
    differences
}

fn has_changed_texts(differences: &[Difference]) -> bool {
    differences
        .iter()
        .any(|difference| matches!(difference, Difference::Text(_)))
}
