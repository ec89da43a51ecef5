use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::ServerId;
use crate::report::{Outcome, Report, Verdict};
use crate::stored::{self, Unopened};

/// The `index.json` of a watch folder, from which the page lists its servers.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Directory {
    format: u32,
    /// A line a server.
    pub servers: Vec<DirectoryEntry>,
}

/// One server of a [`Directory`], as its badge shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct DirectoryEntry {
    /// The folder beside the index that holds its `history.json`.
    pub folder: String,
    pub title: String,
    pub target: ServerId,
    pub verdict: Verdict,
    #[serde(default = "stored::outcome_to_derive")]
    pub outcome: Outcome,
    pub score: Option<u32>,
    pub serious: bool,
    #[serde(deserialize_with = "crate::timestamp::required")]
    pub checked_at: Timestamp,
}

impl Directory {
    const FORMAT: u32 = 1;

    /// Wraps entries in the current format.
    pub fn new(servers: Vec<DirectoryEntry>) -> Self {
        Self {
            format: Self::FORMAT,
            servers,
        }
    }

    /// Opens an index.
    pub fn parse(text: &str) -> Result<Self, Unopened> {
        let mut directory: Self = stored::open(text, Self::FORMAT)?;
        directory
            .servers
            .iter_mut()
            .for_each(stored::estimate_outcome);
        Ok(directory)
    }
}

impl DirectoryEntry {
    /// The line for a report.
    pub fn new(folder: String, report: &Report) -> Self {
        let Report {
            verdict,
            outcome,
            score,
            checked_at,
            ..
        } = *report;
        Self {
            folder,
            title: report.subject.title(),
            target: report.target.clone(),
            verdict,
            outcome,
            score,
            serious: outcome == Outcome::Serious,
            checked_at,
        }
    }
}
