//! The fewest changes that would reach Verified.

use crate::Sort;
use crate::facts::{Facts, Outage};
use crate::report::{
    CheckOrWarning, CheckResult, NextSteps, Report, Status, Step, Verdict, WarningId,
};
use crate::rules::{CHECKED_NEEDED, CheckId};
use crate::score::{Assumed, Tally};
use crate::{Forge, say};

/// `unavailable` are the safeguards that a source's failure left open.
pub(crate) fn plan(
    facts: &Facts,
    report: &Report,
    unavailable: &[(WarningId, Outage)],
) -> NextSteps {
    let checks = &report.checks;
    let steps = |chosen: &dyn Fn(&CheckResult) -> bool, with_reason: bool| {
        let step = |check: &CheckResult| {
            let reason = with_reason.then(|| check.reason.clone());
            Step {
                check: CheckOrWarning::Check(check.id),
                messages: reason.into_iter().chain(check.remedy.clone()).collect(),
            }
        };
        // One cause, such as a missing package, can be the reason of several checks.
        let mut steps = Vec::<Step>::new();
        for step in checks.iter().filter(|check| chosen(check)).map(step) {
            if !with_reason
                || steps
                    .iter()
                    .all(|earlier| earlier.messages != step.messages)
            {
                steps.push(step);
            }
        }
        steps
    };
    match report.verdict {
        Verdict::Verified => {
            return NextSteps {
                message: say::steps_none_needed(),
                steps: Vec::new(),
            };
        }
        Verdict::Incomplete => {
            let mut steps = steps(&|check| check.status == Status::Unavailable, true);
            steps.extend(unavailable.iter().map(|(id, outage)| Step {
                check: CheckOrWarning::Warning(*id),
                messages: vec![outage.reason(), outage.remedy()],
            }));
            steps.dedup_by(|one, other| one.messages == other.messages);
            return NextSteps {
                message: say::steps_wait(),
                steps,
            };
        }
        Verdict::NotVerified => {}
    }
    if report.has_warning(WarningId::PackageNotFound) {
        let steps = steps(&|check| check.id == CheckId::SourceRepository, false);
        return NextSteps {
            message: say::steps_no_package(),
            steps,
        };
    }

    let (mut blocking, mut apart) = (Vec::new(), Vec::new());
    for warning in &report.warnings {
        match warning.id.mended_by() {
            _ if !warning.id.rejects(report.strict) => {}
            Some(check) => blocking.push(check),
            None => apart.push(Step {
                check: CheckOrWarning::Warning(warning.id),
                messages: vec![warning.message.clone()],
            }),
        }
    }
    let mendable = |id: &CheckId| {
        blocking.contains(id)
            || checks
                .iter()
                .any(|check| check.id == *id && is_mendable(check, facts))
    };
    let mut candidates: Vec<_> = CheckId::ALL.into_iter().filter(mendable).collect();
    // A plan is a set of bits, so the first one found of each size is the easiest.
    candidates.order_by_key(|id| id.rule().effort_to_mend);
    let includes = |plan: u32, id: CheckId| {
        candidates
            .iter()
            .position(|c| *c == id)
            .is_some_and(|i| plan >> i & 1 == 1)
    };
    let after = |plan: u32| {
        let passes =
            |check: &CheckResult| check.status == Status::Unavailable || includes(plan, check.id);
        Tally::new(checks, |check| {
            if passes(check) {
                Assumed::Passes
            } else {
                Assumed::AsJudged
            }
        })
    };
    let everything = (1 << candidates.len()) - 1;
    let works =
        |plan: &u32| blocking.iter().all(|id| includes(*plan, *id)) && after(*plan).suffices();
    // A higher Scorecard is months of work, however few steps it counts as.
    let has_scorecard = report.status(CheckId::Scorecard) != Some(Status::Skipped);
    let effort = |plan: &u32| {
        let raises_scorecard = has_scorecard && includes(*plan, CheckId::Scorecard);
        (raises_scorecard, plan.count_ones())
    };
    match (0..=everything).filter(works).min_by_key(effort) {
        Some(plan) => {
            apart.extend(steps(&|check| includes(plan, check.id), false));
            NextSteps {
                message: say::steps_needed(apart.len()),
                steps: apart,
            }
        }
        None => NextSteps {
            message: say::steps_out_of_reach(after(everything).checked, CHECKED_NEEDED),
            steps: steps(
                &|check| check.status == Status::Skipped && !includes(everything, check.id),
                true,
            ),
        },
    }
}

/// Becoming another kind of server is no change to it.
fn is_mendable(check: &CheckResult, facts: &Facts) -> bool {
    match check.status {
        Status::Fail | Status::Partial => true,
        Status::Pass | Status::Unavailable => false,
        Status::Skipped => match check.id {
            CheckId::PackageRepository | CheckId::Provenance => !facts.packages.is_empty(),
            CheckId::Scorecard => {
                let forge = facts
                    .repository
                    .as_ref()
                    .and_then(|repository| repository.named.forge());
                matches!(forge, Some(Forge::GitHub | Forge::GitLab))
            }
            CheckId::PackageName | CheckId::Advisories | CheckId::Handshake => false,
            CheckId::SourceRepository
            | CheckId::License
            | CheckId::Maintenance
            | CheckId::HiddenInstructions
            | CheckId::DestructiveTools => true,
        },
    }
}
