use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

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
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct SavedReport {
    /// The report.
    #[serde(flatten)]
    pub report: Report,
    /// The facts, if the report was saved for a replay. Their shape is no interface.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, schemars(with = "Option<serde_json::Value>"))]
    pub facts: Option<Box<Facts>>,
}

/// `flatten` would hold all of it in memory once more, and read a report by other code.
impl<'de> Deserialize<'de> for SavedReport {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        #[derive(Deserialize)]
        struct Beside {
            #[serde(default, deserialize_with = "stored::facts")]
            facts: Option<Box<Facts>>,
        }
        let json = Box::<RawValue>::deserialize(deserializer)?;
        let Beside { facts } = serde_json::from_str(json.get()).map_err(D::Error::custom)?;
        let report = crate::json::from_stored(json.get()).map_err(D::Error::custom)?;
        Ok(Self { report, facts })
    }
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
        // Facts hold a server's own JSON, whose numbers must stay as they are written.
        let read = |text: &str| serde_json::from_str(text).map_err(|error| error.to_string());
        stored::open_with(text, FORMAT, read)
    }
}

impl SavedFile {
    /// The reports alone.
    pub fn without_facts(self) -> ReportFile {
        let reports = self.reports.into_iter().map(|saved| saved.report);
        ReportFile::new(reports.collect(), self.unchecked)
    }
}
