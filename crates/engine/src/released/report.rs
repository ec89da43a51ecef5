//! The result of a check. Every output is a view of a [`Report`].
#![allow(missing_docs)]

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use super::facts::Outage;
use super::{Subject, converts};
use crate::Message;
use crate::internal::report as current;
// The types that have not grown. Those defined below take the place of their namesakes.
pub use crate::internal::report::*;
use crate::rules::CheckId;

/// The judgement of one server.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    pub target: String,
    pub subject: Subject,
    pub verdict: Verdict,
    pub score: Option<u32>,
    pub earned: Points,
    pub checked: u32,
    pub checked_at: Timestamp,
    pub strict: bool,
    pub demo: bool,
    pub replayed: bool,
    pub conditions: Vec<Condition>,
    pub warnings: Vec<Warning>,
    pub checks: Vec<CheckResult>,
    pub outages: Vec<Outage>,
    pub next_steps: NextSteps,
    pub tools: Vec<ListedTool>,
    pub observed: Observed,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub facts: Option<serde_json::Value>,
}

/// Reports as they are printed and saved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ReportFile {
    format: u32,
    pub reports: Vec<Report>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Subject>,
}

converts!(Report, current::Report);
converts!(ReportFile, current::ReportFile);

impl Report {
    /// The result of one check.
    pub fn check(&self, id: CheckId) -> Option<&CheckResult> {
        self.checks.iter().find(|check| check.id == id)
    }

    /// The day of the check, as `YYYY-MM-DD`.
    pub fn date(&self) -> String {
        current::day(self.checked_at)
    }

    /// Whether it has a warning that strict mode rejects.
    pub fn has_strict_warning(&self) -> bool {
        current::Report::from(self).has_strict_warning()
    }

    /// Sorts the worst first: serious findings, then by verdict, then by score.
    pub fn rank(&self) -> impl Ord + use<> {
        current::Report::from(self).rank()
    }
}

impl ReportFile {
    /// Wraps reports in the current format.
    pub fn new(reports: Vec<Report>, unchecked: Vec<Subject>) -> Self {
        Self {
            format: current::ReportFile::FORMAT,
            reports,
            unchecked,
        }
    }

    /// Opens a saved file.
    pub fn parse(text: &str) -> Result<Self, Message> {
        current::ReportFile::parse(text).map(|file| Self::from(&file))
    }
}
