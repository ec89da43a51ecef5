//! The launch line names another registry, so the public package may not be what runs.

use super::Findings;
use crate::facts::Facts;
use crate::report::{Warning, WarningId};
use crate::say;

pub(super) fn check(facts: &Facts, findings: &mut Findings) {
    let warning = |registry| Warning::new(WarningId::OtherRegistry, say::other_registry(registry));
    findings
        .warnings
        .extend(facts.other_registries.iter().map(warning));
}
