//! The score, the four conditions and the verdict.

use crate::report::{CheckResult, Condition, Points, Status, Verdict};
use crate::rules::{CHECKED_NEEDED, CheckId, ConditionId, SCORE_NEEDED};

/// What a check contributes, as it is or as it might be.
#[derive(Clone, Copy)]
pub(crate) enum Assumed {
    AsJudged,
    Passes,
    Fails,
}

#[derive(Default)]
pub(crate) struct Tally {
    pub(crate) earned: Points,
    pub(crate) checked: u32,
    serious: bool,
    source_passed: bool,
}

impl Tally {
    pub(crate) fn new(checks: &[CheckResult], assume: impl Fn(&CheckResult) -> Assumed) -> Self {
        let mut tally = Self::default();
        for check in checks {
            let (status, earned, serious) = match assume(check) {
                Assumed::AsJudged => (check.status, check.earned, check.serious),
                Assumed::Passes => (Status::Pass, Points::whole(check.weight), false),
                Assumed::Fails => (
                    Status::Fail,
                    Points::default(),
                    check.id.rule().outage_hides_serious,
                ),
            };
            tally.checked += if status.counts() { check.weight } else { 0 };
            tally.earned.0 += earned.0;
            tally.serious |= serious;
            tally.source_passed |= check.id == CheckId::SourceRepository && status == Status::Pass;
        }
        tally
    }

    /// Rounding down keeps the comparison with a whole threshold exact.
    pub(crate) fn score(&self) -> Option<u32> {
        self.earned.percent_of(self.checked)
    }

    pub(crate) fn conditions(&self) -> [Condition; 4] {
        ConditionId::ALL.map(|id| {
            let holds = match id {
                ConditionId::Score => self.score() >= Some(SCORE_NEEDED),
                ConditionId::NoSeriousFinding => !self.serious,
                ConditionId::EnoughChecked => self.checked >= CHECKED_NEEDED,
                ConditionId::PublicSource => self.source_passed,
            };
            Condition { id, holds }
        })
    }

    pub(crate) fn suffices(&self) -> bool {
        self.conditions().iter().all(|condition| condition.holds)
    }
}

/// An outage never costs points and never earns the mark: both ways that it could end are tried.
pub(crate) fn verdict(checks: &[CheckResult]) -> Verdict {
    let suffices = |unavailable: Assumed| {
        Tally::new(checks, |check| {
            if check.status == Status::Unavailable {
                unavailable
            } else {
                Assumed::AsJudged
            }
        })
        .suffices()
    };
    if suffices(Assumed::AsJudged) && suffices(Assumed::Fails) {
        Verdict::Verified
    } else if suffices(Assumed::Passes) {
        Verdict::Incomplete
    } else {
        Verdict::NotVerified
    }
}
