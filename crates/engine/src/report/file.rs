use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Report;
use crate::Subject;
use crate::{Message, say};

/// Reports as they are printed and saved. Later releases may add keys anywhere.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(schemars::JsonSchema))]
pub struct ReportFile {
    format: u32,
    /// A report for each server that could be checked.
    pub reports: Vec<Report>,
    /// The servers that could not, each with the reason.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub unchecked: Vec<Subject>,
}

impl ReportFile {
    pub(crate) const FORMAT: u32 = 1;

    /// Wraps reports in the current format.
    pub fn new(reports: Vec<Report>, unchecked: Vec<Subject>) -> Self {
        Self {
            format: Self::FORMAT,
            reports,
            unchecked,
        }
    }

    /// Opens a saved file.
    pub fn parse(text: &str) -> Result<Self, Message> {
        parse_versioned(text, Self::FORMAT)
    }
}

/// Looks at the version first, so that a newer file is not called damaged.
pub fn parse_versioned<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, Message> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    let Header { format } = serde_json::from_str(text).map_err(say::file_damaged)?;
    if format > newest {
        return Err(say::file_too_new(format));
    }
    serde_json::from_str(text).map_err(say::file_damaged)
}
