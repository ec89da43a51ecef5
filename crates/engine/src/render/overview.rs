//! What is said once of several servers, and not of each.

use crate::facts::CapabilityId;
use crate::report::{Outcome, Report, Warning, WarningId};
use crate::{Message, say};

/// Words of a tool's name that tell what it reaches, also where a dependency or a hosted server
/// does the work.
const READS_PRIVATE_DATA: &[&str] = &[
    "file",
    "files",
    "directory",
    "sql",
    "database",
    "table",
    "tables",
    "email",
    "emails",
    "inbox",
    "calendar",
    "drive",
    "customer",
    "customers",
    "secret",
    "secrets",
];
const TAKES_IN_CONTENT: &[&str] = &[
    "fetch", "browse", "navigate", "scrape", "crawl", "url", "web", "issue", "issues", "comments",
    "email", "emails", "inbox", "messages", "ticket", "tickets",
];
/// Asking for an address of one's own choice sends what the address holds.
const SENDS_DATA: &[&str] = &[
    "send", "post", "publish", "upload", "push", "comment", "fetch", "browse", "navigate",
    "scrape", "crawl",
];

/// The notes under a table of servers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Overview {
    /// That some of them run whatever is newest.
    pub unpinned: Option<Message>,
    /// The packages to name in their place, at the versions that were checked.
    pub pins: Vec<String>,
    /// That together they have all that a planted instruction needs to take data away.
    pub together: Option<Message>,
    /// What Verified means, if any of them is.
    pub caveat: Option<Message>,
}

impl Overview {
    /// The notes on these servers.
    pub fn of(reports: &[&Report]) -> Self {
        let is_verified = |report: &&Report| report.outcome == Outcome::Verified;
        let unpinned = titles(reports, |report| {
            report.outcome != Outcome::Serious && report.warnings.iter().any(Self::covers)
        });
        let pins = reports.iter().filter_map(|it| it.pinned_line.clone());
        Self {
            unpinned: unpinned.map(say::unpinned_servers),
            pins: pins.collect(),
            together: together(reports),
            caveat: reports.iter().any(is_verified).then(say::caveat),
        }
    }

    /// Whether an overview says this, so that a server's own row need not.
    pub fn covers(warning: &Warning) -> bool {
        warning.id == WarningId::UnpinnedVersion && warning.advice.is_none()
    }
}

fn titles(reports: &[&Report], is_meant: impl Fn(&Report) -> bool) -> Option<String> {
    let meant = reports.iter().filter(|report| is_meant(report));
    let titles = Vec::from_iter(meant.map(|report| report.subject.title()));
    (!titles.is_empty()).then(|| titles.join(", "))
}

/// Only the entries of a configuration serve one assistant.
fn together(reports: &[&Report]) -> Option<Message> {
    let mut entries = reports.to_vec();
    entries.retain(|report| report.subject.name.is_some() && report.subject.is_checkable());
    if entries.len() < 2 {
        return None;
    }
    let offers = |report: &Report, words| {
        let mut tools = report.tools.iter();
        tools.any(|tool| has_word(&tool.name, words))
    };
    let has_shell = |report: &Report| {
        let mut capabilities = report.capabilities.iter();
        capabilities.any(|found| found.id == CapabilityId::RunsCommands)
    };
    Some(say::together_they_can(
        titles(&entries, |it| {
            has_shell(it) || offers(it, READS_PRIVATE_DATA)
        })?,
        titles(&entries, |it| offers(it, TAKES_IN_CONTENT))?,
        titles(&entries, |it| has_shell(it) || offers(it, SENDS_DATA))?,
    ))
}

pub(super) fn has_word(name: &str, words: &[&str]) -> bool {
    let mut spaced = String::new();
    for (c, next) in name.chars().zip(name.chars().skip(1).chain([' '])) {
        spaced.push(c.to_ascii_lowercase());
        if c.is_ascii_lowercase() && next.is_ascii_uppercase() {
            spaced.push(' ');
        }
    }
    spaced
        .split(|c: char| !c.is_ascii_alphanumeric())
        .any(|word| words.contains(&word))
}
