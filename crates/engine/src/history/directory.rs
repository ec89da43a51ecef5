use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::report::{Outcome, Report, Verdict};
use crate::rules::SCORE_NEEDED;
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
    pub target: String,
    pub verdict: Verdict,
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
        stored::open(text, Self::FORMAT)
    }
}

impl DirectoryEntry {
    /// Its outcome, as far as the index tells it.
    pub fn outcome(&self) -> Outcome {
        match self.verdict {
            Verdict::Verified => Outcome::Verified,
            Verdict::Incomplete => Outcome::Incomplete,
            Verdict::NotVerified if self.serious => Outcome::Serious,
            Verdict::NotVerified if self.score.is_some_and(|score| score < SCORE_NEEDED) => {
                Outcome::Weak
            }
            Verdict::NotVerified => Outcome::TooLittleData,
        }
    }

    /// The line for a report.
    pub fn new(folder: String, report: &Report) -> Self {
        let Report {
            verdict,
            score,
            checked_at,
            ..
        } = *report;
        let serious = report.checks.iter().any(|check| check.serious);
        Self {
            folder,
            title: report.subject.title(),
            target: report.target.clone(),
            verdict,
            score,
            serious,
            checked_at,
        }
    }
}
