//! Which result a badge shows. An outage neither costs it points nor clears it of a finding.

use super::is_stale;
use crate::report::{CheckResult, Outcome, Report, Status, Verdict};

/// Whether a new result takes the place of the one on a badge.
pub fn replaces_on_badge(new: &Report, shown: &Report) -> bool {
    if shown.verdict == Verdict::Incomplete || new.verdict == Verdict::Incomplete {
        return shown.verdict == Verdict::Incomplete;
    }
    // Some outages never end, and the badge must not wait for ever.
    if new.strict != shown.strict || is_stale(shown.checked_at, new.checked_at) {
        return true;
    }
    let pairs = new.checks.iter();
    let (hidden, seen): (Vec<_>, Vec<_>) = pairs
        .filter_map(|is| Some((shown.check(is.id)?, is)))
        .partition(|(was, is)| is.status == Status::Unavailable && was.status != is.status);
    let hides_finding =
        new.outcome != Outcome::Serious && hidden.iter().any(|(was, _)| was.serious);
    let finding = |check: &CheckResult| (check.status, check.serious, check.earned);
    let has_news = seen.iter().any(|(was, is)| finding(was) != finding(is));
    hidden.is_empty() || (has_news && !hides_finding)
}
