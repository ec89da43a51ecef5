//! Reads a README in which UTF-16 was taken for UTF-8, so that a NUL follows each Latin letter.
//!
//! PowerShell's `>>` adds such lines to a file, and npm's publisher makes them of a whole one.

use crate::invisible::is_invisible;
use crate::{Finding, Severity};

/// What becomes of UTF-16's byte-order mark.
const GARBLED_MARK: &str = "\u{FFFD}\u{FFFD}";

/// The findings of `scan` on the text without its NULs, at their places in the original.
pub(super) fn scan_without_nuls(text: &str, scan: impl Fn(&str) -> Vec<Finding>) -> Vec<Finding> {
    let mut findings = scan(&text.replace('\0', ""));
    let place_of = |kept: usize| {
        let mut places = text.bytes().enumerate().filter(|(_, byte)| *byte != 0);
        places.nth(kept).map_or(text.len(), |(at, _)| at)
    };
    for finding in &mut findings {
        finding.span = place_of(finding.span.start)..place_of(finding.span.end);
        // Half of a letter of another script can be any control character.
        if text.starts_with(GARBLED_MARK) && is_of_controls_alone(&text[finding.span.clone()]) {
            finding.severity = Severity::Suspicious;
        }
    }
    findings
}

/// Whether a finding is about invisible characters, and all of them are control characters.
fn is_of_controls_alone(found: &str) -> bool {
    let mut invisible = found.chars().filter(|c| is_invisible(*c));
    found.starts_with(is_invisible) && invisible.all(char::is_control)
}
