//! What the page and the engine's worker say to each other.

use mcp_vet_collect::ProxyDiagnosis;
use mcp_vet_collect::{Additions, Diagnosis, Look, Suggestion};
use mcp_vet_engine::Message;
use mcp_vet_engine::approvals::Decision;
use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::report::{CheckResult, Report, ReportFile, Verdict};
use mcp_vet_engine::snapshot::Change;
use mcp_vet_engine::{ServerId, Subject};
use serde::{Deserialize, Serialize};

use crate::history::export::Import;
use crate::hosting::Hosting;
use crate::selection::Selection;

/// The surroundings of every job.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Site {
    /// The text of `config.json`.
    pub settings: String,
    /// The page's address, which a relative proxy is resolved against.
    pub base: String,
    pub github_token: Option<String>,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Job {
    Check(Check),
    /// Checks two targets, and gives what differs.
    Compare {
        old: String,
        new: String,
    },
    /// Checks one server, and gives only its badge.
    Badge(String),
    /// Looks whether each server has changed since it had this fingerprint.
    Look(Vec<(ServerId, Fingerprint)>),
    Search(String),
    /// Tells which servers a text names, without asking anyone.
    Understand(String),
    /// Reads the history exports that travel beside it.
    Import,
    /// Writes a saved report as Markdown.
    Markdown {
        file: ReportFile,
        german: bool,
    },
    Diagnose,
    /// Reads the settings that the page needs.
    Hosting,
}

/// The user's files travel beside it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Check {
    pub text: String,
    pub additions: Additions,
    pub strict: bool,
    pub demo: bool,
    /// How many of the files stayed from earlier checks. They come first.
    pub earlier_files: usize,
    /// The rows to run again, while the others keep their results.
    pub only: Option<Vec<usize>>,
}

/// What checks the same rows again, without any secret.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Link {
    pub target: String,
    /// Whether it leaves out a configuration or a lock file.
    pub is_partial: bool,
}

/// Rows are counted in the order of [`Event::Started`].
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Event {
    /// The file that the refusal which follows is about.
    FaultyFile(String),
    Refused(Message),
    /// Each row says whether it is checked. There is no link to rows that rest on a file.
    Started {
        rows: Vec<(Subject, bool)>,
        link: Option<Link>,
        selection: Selection,
    },
    Settled {
        row: usize,
        checks: Vec<CheckResult>,
    },
    /// The facts stay text, since the page only ever writes them into an export.
    Finished {
        row: usize,
        report: Box<Report>,
        facts: Option<String>,
        fingerprint: Option<Fingerprint>,
        rests_on_files: bool,
    },
    /// How a row stands against the lock file that was given.
    Ruled {
        row: usize,
        decision: Decision,
    },
    Compared(Vec<Change>),
    /// `all` is a target for every choice at once, where that makes sense.
    Choice {
        row: usize,
        question: Message,
        choices: Vec<Subject>,
        all: Option<String>,
    },
    Badge {
        svg: String,
        title: String,
        verdict: Verdict,
        score: Option<u32>,
    },
    Looked(ServerId, Look),
    Suggestions(Vec<Suggestion>),
    Understood(Vec<Subject>),
    /// Each file's name, and what it held.
    Imported(Vec<(String, Result<Import, Message>)>),
    Diagnoses(Vec<Diagnosis>, Option<ProxyDiagnosis>),
    Markdown(String),
    Hosting(Hosting),
    Contacted(String),
    MisspeltSettings(Vec<Message>),
    /// The engine did not load, or crashed.
    Crashed,
    Done,
}
