//! Findings in a server's text that whoever runs the check has found to be mistakes.

use crate::facts::SetAside;
use crate::report::{Warning, WarningId};
use crate::say;

/// The warning that takes the place of a finding in the text with this digest, if it is set aside.
pub(super) fn instead_of(set_aside: &[SetAside], digest: &str, place: &str) -> Option<Warning> {
    let entry = set_aside.iter().find(|entry| entry.digest == digest)?;
    let message = say::text_set_aside(place, &entry.reason);
    Some(Warning::new(WarningId::FindingSetAside, message))
}
