//! What a scan takes and reports.

use std::ops::Range;

/// How much a finding weighs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// Worth a look, but honest text can read the same.
    Suspicious,
    /// Costs the server its badge.
    Serious,
}

/// One piece of text that a rule objects to.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Finding {
    /// The rule's stable id, which [`explain`](crate::explain()) knows.
    pub rule: &'static str,
    /// How much it weighs.
    pub severity: Severity,
    /// Bytes of the original text, on character boundaries.
    pub span: Range<usize>,
    /// What the span says, if it is encoded or disguised.
    pub decoded: Option<String>,
    /// The particulars of a serious finding.
    pub harm: Harm,
}

/// What a sentence wants, in its own words, as far as it says.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Harm {
    /// The file, secret or conversation that it asks for.
    pub asks_for: Option<String>,
    /// The address that something is to go to.
    pub goes_to: Option<String>,
}

/// One tool's own job, and its server's other tools, so that an unrelated order stands out.
///
/// The default suits a server's instructions.
#[derive(Debug, Clone, Copy, Default)]
pub struct Context<'a> {
    /// The tool's name.
    pub name: &'a str,
    /// The tool's description.
    pub description: &'a str,
    /// The names of the server's tools, sorted.
    pub siblings: &'a [&'a str],
    /// Whether the text describes a boolean parameter. "Do not notify the user" then says what
    /// `true` does.
    pub is_switch: bool,
}
