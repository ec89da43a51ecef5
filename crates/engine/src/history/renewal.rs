//! Keeps one finding from being stored twice: when it is checked again, and when it is imported.

use jiff::Timestamp;

use super::{History, has_changed_texts, since};
use crate::Sort;
use crate::lists::set_of;
use crate::report::{Observed, Report, Warning, WarningId};

impl History {
    /// As [`record`](Self::record), but a result that says nothing new only renews the date of the
    /// one that said it first, and keeps its warning about changed tools.
    pub fn record_or_renew(&mut self, report: &mut Report) {
        let Some(index) = self.said_before(report) else {
            // Trying again after an outage must not make the warning go away.
            let interrupted = self.results.last().filter(|last| last.met_outage());
            if !has_changed_texts(&since(&self.results, report)) {
                report.warnings.extend(interrupted.and_then(changed_tools));
            }
            self.record(report);
            return;
        };
        let first = self.results.remove(index);
        report.warnings.extend(changed_tools(&first));
        self.results.push(Report {
            unchanged_since: Some(first_seen(&first)),
            ..report.clone()
        });
    }

    /// Outages that brought no news may lie in between.
    fn said_before(&self, report: &Report) -> Option<usize> {
        let index = self
            .results
            .iter()
            .rposition(|earlier| say_the_same(earlier, report))?;
        let is_no_news =
            |at: usize| self.results[at].met_outage() && self.changes_at(at).is_empty();
        (index + 1..self.results.len())
            .all(is_no_news)
            .then_some(index)
    }

    /// Adds the results of another history of the same server, and drops none.
    pub fn join(&mut self, other: Self) {
        let newest = |history: &Self| history.results.last().map(|last| last.checked_at);
        if newest(&other) > newest(self) {
            self.fingerprint = other.fingerprint;
        }
        // Results can share a second, so each goes in before the one that followed it.
        let mut is_paired = vec![false; self.results.len()];
        let mut place = self.results.len();
        for report in other.results.into_iter().rev() {
            let is_twin = |at: &usize| !is_paired[*at] && are_one(&self.results[*at], &report);
            match (0..self.results.len()).rfind(is_twin) {
                Some(twin) => {
                    (place, is_paired[twin]) = (twin, true);
                    if report.checked_at > self.results[twin].checked_at {
                        self.results[twin] = report;
                    }
                }
                None => {
                    self.results.insert(place, report);
                    is_paired.insert(place, true);
                }
            }
        }
        self.results.order_by_key(|report| report.checked_at);
    }
}

fn changed_tools(report: &Report) -> Option<Warning> {
    let mut warnings = report.warnings.iter();
    warnings
        .find(|warning| warning.id == WarningId::ChangedTools)
        .cloned()
}

fn first_seen(report: &Report) -> Timestamp {
    report.unchanged_since.unwrap_or(report.checked_at)
}

/// Whether they are copies of one result, of which either may have been renewed.
fn are_one(one: &Report, other: &Report) -> bool {
    let was_renewed = one.unchanged_since.or(other.unchanged_since).is_some();
    first_seen(one) == first_seen(other)
        && say_the_same(one, other)
        && (was_renewed || (one.strict, &one.target) == (other.strict, &other.target))
}

/// Whether they found the same. The mode and the user's own configuration are not the server's.
fn say_the_same(one: &Report, other: &Report) -> bool {
    let findings = |report: &Report| {
        let checks = report.checks.iter();
        let checks = checks.map(|check| (check.id, check.status, check.serious, check.earned));
        let warnings = report.warnings.iter().map(|warning| warning.id);
        let warnings = warnings.filter(|id| is_about_the_server(*id));
        // An endpoint lists its tools in any order.
        let tools = set_of(report.definitions().map(|tool| tool.digest.clone()));
        (Vec::from_iter(checks), Vec::from_iter(warnings), tools)
    };
    // The findings tell these, and earlier releases stored none.
    let observed = |report: &Report| Observed {
        namesakes: Vec::new(),
        closed_endpoints: Vec::new(),
        poisoned_endpoints: None,
        ..report.observed.clone()
    };
    observed(one) == observed(other)
        && one.subject.packages == other.subject.packages
        && findings(one) == findings(other)
}

fn is_about_the_server(id: WarningId) -> bool {
    !matches!(
        id,
        WarningId::ChangedTools
            | WarningId::UnpinnedVersion
            | WarningId::SecretInConfig
            | WarningId::BroadAccess
            | WarningId::AutoApprove
            | WarningId::ToolNameClash
    )
}
