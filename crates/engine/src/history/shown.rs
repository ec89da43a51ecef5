//! Which result a badge shows. An outage neither costs it points nor clears it of a finding.

use super::is_stale;
use crate::report::{CheckResult, Outcome, Report, Status, Verdict, WarningId};
use crate::rules::CheckId;
use crate::snapshot::ToolsSeen;

/// Whether a new result takes the place of the one on a badge.
pub fn replaces_on_badge(new: &Report, shown: &Report) -> bool {
    if shown.verdict == Verdict::Incomplete || new.verdict == Verdict::Incomplete {
        return shown.verdict == Verdict::Incomplete;
    }
    if shown.outcome == Outcome::Serious {
        // Another serious finding must not take its place either, since that may go first.
        return is_looked_at_again(new, shown);
    }
    // Some outages never end, and the badge must not wait for ever.
    if new.strict != shown.strict || is_stale(shown.checked_at, new.checked_at) {
        return true;
    }
    let pairs = new.checks.iter();
    let (hidden, seen): (Vec<_>, Vec<_>) = pairs
        .filter_map(|is| Some((shown.check(is.id)?, is)))
        .partition(|(was, is)| is.status == Status::Unavailable && was.status != is.status);
    let finding = |check: &CheckResult| (check.status, check.serious, check.earned);
    let has_news = seen.iter().any(|(was, is)| finding(was) != finding(is))
        || new
            .withheld_by
            .iter()
            .any(|id| !shown.withheld_by.contains(id));
    hidden.is_empty() || has_news
}

/// Whether the new result has looked wherever a serious finding of the shown one was.
fn is_looked_at_again(new: &Report, shown: &Report) -> bool {
    let is_judged_again = |was: &CheckResult| {
        let is_answered = new
            .check(was.id)
            .is_some_and(|is| is.status != Status::Unavailable);
        is_answered && (was.id != CheckId::HiddenInstructions || is_text_read_again(new, shown))
    };
    let is_code_read_again =
        new.tools_seen() != ToolsSeen::Some && new.unavailable_safeguards.is_empty();
    shown
        .checks
        .iter()
        .filter(|check| check.serious)
        .all(is_judged_again)
        && (is_code_read_again || !shown.withheld_by.contains(&WarningId::MaliciousCode))
}

fn is_text_read_again(new: &Report, shown: &Report) -> bool {
    let Some(poisoned) = &shown.observed.poisoned_endpoints else {
        return new.tools_seen() >= shown.tools_seen();
    };
    let closed = &new.observed.closed_endpoints;
    new.tools_seen() >= shown.tools_seen().min(ToolsSeen::InFiles)
        && !poisoned.iter().any(|endpoint| closed.contains(endpoint))
}
