use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::Subject;
use crate::facts::Facts;
use crate::stored::{self, Unopened};

const FORMAT: u32 = 1;

/// Reports as they are printed and saved. Later releases may add keys anywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReportFile<R = Report> {
    format: u32,
    /// A report for each server that could be checked.
    pub reports: Vec<R>,
    /// The servers that could not, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Subject>,
}

/// A file that `replay` opens.
pub type SavedFile = ReportFile<SavedReport>;

/// A report, and perhaps the facts that it was judged from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SavedReport {
    /// The report.
    #[serde(flatten)]
    pub report: Report,
    /// The facts, if the report was saved for a replay. Their shape is no interface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[serde(deserialize_with = "stored::facts")]
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub facts: Option<Box<Facts>>,
}

impl<R> ReportFile<R> {
    /// Wraps reports in the current format.
    pub fn new(reports: Vec<R>, unchecked: Vec<Subject>) -> Self {
        Self {
            format: FORMAT,
            reports,
            unchecked,
        }
    }
}

impl<R: DeserializeOwned> ReportFile<R> {
    /// Opens a saved file.
    pub fn parse(text: &str) -> Result<Self, Unopened> {
        stored::open(text, FORMAT)
    }
}

impl SavedFile {
    /// The reports alone.
    pub fn without_facts(self) -> ReportFile {
        let reports = self.reports.into_iter().map(|saved| saved.report);
        ReportFile::new(reports.collect(), self.unchecked)
    }
}
