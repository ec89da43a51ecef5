//! From facts to a report.

use crate::checks::{self, texts::Texts};
use crate::facts::{Cause, Facts, Outage};
use crate::lists::distinct;
use crate::report::{CheckResult, NextSteps, Outcome, Report, SavedReport, Verdict, WarningId};
use crate::rules::CheckId;
use crate::score::{self, Assumed, Tally};
use crate::{inventory, next_steps, release_notes, safeguards, say, setup_warnings, warnings};

/// Runs the eleven checks and the safeguards. `strict` also rejects the warnings that are marked as
/// strict.
pub fn judge(facts: &Facts, strict: bool) -> Report {
    let texts = Texts::gather(facts);
    let findings = safeguards::run(facts);
    let (mut checks, mut warnings, mut outages) = (Vec::new(), findings.warnings, Vec::new());
    for id in CheckId::ALL {
        let mut judgement = checks::run(id, facts, &texts);
        warnings.append(&mut judgement.warnings);
        outages.append(&mut judgement.outages);
        checks.push(judgement.into_result(id));
    }
    warnings.extend(release_notes::warn_of_fresh(facts));
    warnings.extend(warnings::beside_the_checks(facts));
    warnings.extend(setup_warnings::about(facts));
    let unavailable = findings.unavailable;
    outages.extend(unavailable.iter().map(|(_, outage)| outage.clone()));

    let (tools, namesakes) = inventory::tools(&texts);
    let mut report = conclude(Report {
        target: facts.asked.id(),
        subject: facts.subject(),
        checked_at: facts.checked_at,
        unchanged_since: None,
        strict,
        demo: facts.demo,
        replayed: false,
        tools,
        observed: inventory::observed(facts, &texts, namesakes),
        warnings,
        policy: None,
        policy_violations: Vec::new(),
        policy_open: Vec::new(),
        checks,
        outages: distinct(outages.into_iter().map(Outage::ended)),
        unavailable_safeguards: distinct(unavailable.iter().map(|(id, _)| *id)),
        known_malware: checks::is_known_malware(facts),
        capabilities: inventory::capabilities(facts, &texts),
        needs_secrets: inventory::needs_secrets(facts, &texts),
        code_read: texts
            .readings
            .iter()
            .any(|(reading, _)| reading.coverage.files_read > 0),
        releases: release_notes::of(facts),
        pinned_line: setup_warnings::pin(facts).map(|(_, pinned)| pinned),
        // The rest follows from the checks and the warnings.
        verdict: Verdict::Incomplete,
        outcome: Outcome::Incomplete,
        meets_rule_set: false,
        withheld_by: Vec::new(),
        score: None,
        earned: Default::default(),
        checked: 0,
        conditions: Vec::new(),
        next_steps: NextSteps {
            message: say::steps_wait(),
            steps: Vec::new(),
        },
    });
    report.next_steps = next_steps::plan(facts, &report, &unavailable);
    withdraw_offers_to_pin(&mut report);
    report
}

/// Nobody should pin a version that they are told to wait with, nor any version of a server with a
/// serious finding: the earlier ones were not checked.
fn withdraw_offers_to_pin(report: &mut Report) {
    let is_serious = report.outcome == Outcome::Serious;
    let is_unfit = is_serious || report.withheld_by.contains(&WarningId::RiskyRelease);
    if is_unfit {
        report.pinned_line = None;
    }
    for warning in &mut report.warnings {
        match warning.id {
            WarningId::UnpinnedVersion if is_unfit => {
                warning.message = say::unpinned_without_offer();
            }
            WarningId::FreshRelease | WarningId::RiskyRelease if is_serious => {
                warning.advice = None;
            }
            _ => {}
        }
    }
}

/// Score, verdict and outcome, from a report's checks and warnings.
fn conclude(report: Report) -> Report {
    let tally = Tally::new(&report.checks, |_| Assumed::AsJudged);
    let by_rule_set = score::verdict(&report.checks);
    let warned = || report.warnings.iter().map(|warning| warning.id);
    let verdict = if warned().any(|id| id.rejects(report.strict)) {
        Verdict::NotVerified
    } else if report.unavailable_safeguards.is_empty() {
        by_rule_set
    } else {
        by_rule_set.min(Verdict::Incomplete)
    };
    let mut report = Report {
        verdict,
        meets_rule_set: by_rule_set == Verdict::Verified,
        withheld_by: distinct(warned().filter(|id| id.is_safeguard())),
        score: tally.score(),
        earned: tally.earned,
        checked: tally.checked,
        conditions: tally.conditions().into(),
        ..report
    };
    report.outcome = report.derive_outcome();
    report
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

/// Judges the facts of a saved report again, by today's rules. Of one that was saved without them
/// the checks stand, and score and verdict are counted from those.
pub fn replay(SavedReport { report, facts }: SavedReport) -> SavedReport {
    let mut again = match &facts {
        Some(facts) => {
            let mut again = judge(facts, report.strict);
            // These come from an earlier result, another server or a policy, so no fact brings them back.
            let carried = report.warnings.into_iter().filter(|warning| {
                matches!(
                    warning.id,
                    WarningId::ChangedTools | WarningId::ToolNameClash
                ) && warning.message.is_current()
            });
            again.warnings.extend(carried);
            again.policy = report.policy;
            again.policy_violations = report.policy_violations;
            again.policy_open = report.policy_open;
            again
        }
        None => conclude(report),
    };
    again.replayed = true;
    SavedReport {
        report: again,
        facts,
    }
}
