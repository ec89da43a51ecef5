//! The safeguards that no check gives, a file each. They earn and cost no points, and only
//! withhold the mark.

mod hosts;
mod malicious_code;
mod other_registry;
mod risky_release;
mod secrets;
mod unchecked_code;

use crate::facts::{Facts, Outage};
use crate::report::{Warning, WarningId};

/// What the safeguards found, and what they could not find out.
#[derive(Default)]
pub(crate) struct Findings {
    pub(crate) warnings: Vec<Warning>,
    /// Each safeguard that needs data which a source failed to give.
    pub(crate) unavailable: Vec<(WarningId, Outage)>,
}

pub(crate) fn run(facts: &Facts) -> Findings {
    let mut findings = Findings::default();
    risky_release::check(facts, &mut findings);
    malicious_code::check(facts, &mut findings);
    other_registry::check(facts, &mut findings);
    unchecked_code::check(facts, &mut findings);
    findings
}
