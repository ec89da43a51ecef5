//! From facts to a report.

use serde::Deserialize;

use crate::checks::{self, texts::Texts};
use crate::facts::{Cause, Facts};
use crate::report::{CheckResult, Report, ReportFile, Verdict, Warning, WarningId};
use crate::rules::CheckId;
use crate::score::{self, Assumed, Tally};
use crate::{Message, inventory, next_steps, say, setup_warnings, warnings};

/// Runs the eleven checks. `strict` also rejects the warnings that are marked as strict.
pub fn judge(facts: &Facts, strict: bool) -> Report {
    let texts = Texts::gather(facts);
    let (mut checks, mut warnings, mut outages) = (Vec::new(), Vec::new(), Vec::new());
    for id in CheckId::ALL {
        let mut judgement = checks::run(id, facts, &texts);
        warnings.append(&mut judgement.warnings);
        for mut outage in judgement.outages.drain(..) {
            if outage.cause == Cause::Pending {
                outage.cause = Cause::Timeout;
            }
            if !outages.contains(&outage) {
                outages.push(outage);
            }
        }
        checks.push(judgement.into_result(id));
    }
    warnings.extend(warnings::beside_the_checks(facts));
    warnings.extend(setup_warnings::about(facts));

    let (verdict, blocking) = verdict(&checks, &warnings, strict);
    let tally = Tally::new(&checks, |_| Assumed::AsJudged);
    let mut report = Report {
        target: facts.asked.target(),
        subject: facts.subject(),
        verdict,
        score: tally.score(),
        earned: tally.earned,
        checked: tally.checked,
        checked_at: facts.checked_at,
        unchanged_since: None,
        strict,
        demo: facts.demo,
        replayed: false,
        conditions: tally.conditions().into(),
        next_steps: next_steps::plan(facts, &checks, verdict, &warnings, &blocking),
        tools: inventory::tools(&texts),
        observed: inventory::observed(facts, &texts),
        warnings,
        checks,
        outages,
        outcome: None,
        capabilities: inventory::capabilities(&texts),
        code_read: texts
            .readings
            .iter()
            .any(|(reading, _)| reading.archive.coverage.files_read > 0),
        pinned_line: setup_warnings::pinned_line(facts),
        facts: None,
    };
    report.outcome = Some(report.outcome());
    report
}

/// With the checks whose warnings strict mode rejects.
fn verdict(checks: &[CheckResult], warnings: &[Warning], strict: bool) -> (Verdict, Vec<CheckId>) {
    let blocking: Vec<_> = warnings
        .iter()
        .filter(|_| strict)
        .filter_map(|warning| warning.id.strict_check())
        .collect();
    match blocking.is_empty() {
        true => (score::verdict(checks), blocking),
        false => (Verdict::NotVerified, blocking),
    }
}

/// Those of the wanted checks whose data has all arrived, while collecting goes on.
pub fn preview(facts: &Facts, wanted: &[CheckId]) -> Vec<CheckResult> {
    let texts = Texts::gather(facts);
    // Scanning is the costly part, so it is not done on text that is still arriving.
    let text_pending = texts.outages().any(|outage| outage.cause == Cause::Pending);
    let settled = |id: CheckId| {
        let judgement = (id != CheckId::HiddenInstructions || !text_pending)
            .then(|| checks::run(id, facts, &texts))?;
        judgement
            .outages
            .iter()
            .all(|outage| outage.cause != Cause::Pending)
            .then(|| judgement.into_result(id))
    };
    wanted.iter().copied().filter_map(settled).collect()
}

/// Judges the facts of a saved file again. The stored results are ignored.
pub fn replay(saved: ReportFile) -> Result<ReportFile, Message> {
    let reports = saved.reports.into_iter().map(replay_one);
    Ok(ReportFile::new(
        reports.collect::<Result<_, _>>()?,
        saved.unchecked,
    ))
}

/// Judges the facts of one saved report again.
pub fn replay_one(saved: Report) -> Result<Report, Message> {
    let facts = Facts::deserialize(saved.facts.as_ref().ok_or_else(say::file_without_facts)?);
    let mut report = judge(&facts.map_err(say::file_damaged)?, saved.strict);
    // These come from an earlier result or from another server, so no fact brings them back.
    report
        .warnings
        .extend(saved.warnings.into_iter().filter(|warning| {
            matches!(
                (warning.id, warning.message.code()),
                (WarningId::ChangedTools, "tools_changed")
                    | (WarningId::ToolNameClash, "tool_name_clash")
            )
        }));
    Ok(Report {
        replayed: true,
        facts: saved.facts,
        ..report
    })
}

/// For a saved report without facts: its checks stand, and score and verdict follow from them.
pub fn recount(saved: Report) -> Report {
    let tally = Tally::new(&saved.checks, |_| Assumed::AsJudged);
    let mut report = Report {
        verdict: verdict(&saved.checks, &saved.warnings, saved.strict).0,
        score: tally.score(),
        earned: tally.earned,
        checked: tally.checked,
        conditions: tally.conditions().into(),
        outcome: None,
        replayed: true,
        ..saved
    };
    report.outcome = Some(report.outcome());
    report
}
