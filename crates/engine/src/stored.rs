//! Opens what was stored, by this release or by an earlier one.

use std::fmt;

use serde::de::{DeserializeOwned, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;

use crate::facts::Source;
use crate::facts::{ArchiveProblem, Facts, LEFT_OUT};
use crate::history::{DirectoryEntry, Fingerprint};
use crate::report::Status;
use crate::report::{Outcome, Report, Verdict, WarningId};
use crate::rules::CheckId;
use crate::snapshot::ToolsSeen;
use crate::{Message, json, say, score};

/// Why a stored file does not open.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Unopened {
    /// A later release wrote it, in this format. It must be left alone.
    TooNew(u32),
    /// It is not what it should be, as the message says.
    Damaged(Message),
}

impl From<Unopened> for Message {
    fn from(reason: Unopened) -> Self {
        match reason {
            Unopened::TooNew(format) => say::file_too_new(format),
            Unopened::Damaged(message) => message,
        }
    }
}

impl fmt::Display for Unopened {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Message::from(self.clone()).fmt(f)
    }
}

impl std::error::Error for Unopened {}

/// Looks at the version first, so that a newer file is not called damaged.
pub fn open<T: DeserializeOwned>(text: &str, newest: u32) -> Result<T, Unopened> {
    open_with(text, newest, json::from_stored)
}

pub(crate) fn open_with<T>(
    text: &str,
    newest: u32,
    read: fn(&str) -> Result<T, String>,
) -> Result<T, Unopened> {
    #[derive(Deserialize)]
    struct Header {
        format: u32,
    }
    let text = text.trim_start_matches('\u{feff}');
    match json::from_stored(text) {
        Ok(Header { format }) if format > newest => Err(Unopened::TooNew(format)),
        _ => read(text).map_err(|error| Unopened::Damaged(say::file_damaged(error))),
    }
}

/// Release 0.1 stored no outcome. This one is always safe to derive again.
pub(crate) fn outcome_to_derive() -> Outcome {
    Outcome::Incomplete
}

impl<'de> Deserialize<'de> for Report {
    /// Fills in what earlier releases did not store.
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut report = Self::deserialize(deserializer)?;
        if report.outcome == outcome_to_derive() {
            report.outcome = report.derive_outcome();
        }
        report.meets_rule_set = score::verdict(&report.checks) == Verdict::Verified;
        let mut reasons = report.checks.iter().map(|check| check.reason.code());
        report.known_malware |= reasons.any(|code| code == "advisories_malware");
        forget_values(&mut report);
        Ok(report)
    }
}

/// Up to release 0.2, two warnings and the line to copy repeated the values of a launch line.
fn forget_values(report: &mut Report) {
    report.pinned_line.take_if(|line| line.contains(' '));
    for warning in &mut report.warnings {
        match warning.id {
            WarningId::UnpinnedVersion if warning.message.has_value("line") => {
                warning.message = say::unpinned_earlier();
            }
            WarningId::BroadAccess if warning.message.has_value("arguments") => {
                warning.message = say::broad_access(LEFT_OUT);
            }
            _ => {}
        }
    }
}

impl Serialize for Report {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Self::serialize(self, serializer)
    }
}

/// The facts of a saved report, in today's shape.
pub(crate) fn facts<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<Box<Facts>>, D::Error> {
    let Some(mut facts) = Option::<serde_json::Map<String, Value>>::deserialize(deserializer)?
    else {
        return Ok(None);
    };
    // Up to release 0.2, the first supplied file stood apart from the others.
    if let Some(first) = facts.get_mut("supplied").filter(|first| !first.is_array()) {
        let first = Some(first.take()).filter(|first| !first.is_null());
        let others = facts.get("also_supplied").and_then(Value::as_array);
        let all = first
            .into_iter()
            .chain(others.into_iter().flatten().cloned());
        facts["supplied"] = all.collect();
    }
    // Up to release 0.2, a setup held values. They stood under keys that are no longer read.
    if let Some(setup) = facts
        .get_mut("setup")
        .filter(|setup| setup["broad_access"][0].is_string())
    {
        setup["access"] = [LEFT_OUT].into();
    }
    json::from_value(&Value::Object(facts)).map_err(D::Error::custom)
}

/// Up to release 0.2, running out of memory was stored as unpacking to more than the memory's limit.
pub(crate) fn archive_problem<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<ArchiveProblem, D::Error> {
    const MEMORY_LIMIT: u64 = 512 << 20;
    Ok(match ArchiveProblem::deserialize(deserializer)? {
        ArchiveProblem::UnpackedTooLarge(MEMORY_LIMIT) => ArchiveProblem::OutOfMemory(MEMORY_LIMIT),
        problem => problem,
    })
}

#[cfg(test)]
mod tests {
    use serde_json::{from_value, json};

    use crate::facts::{ArchiveProblem, Cause};

    #[test]
    fn running_out_of_memory_opens_from_its_old_form() {
        for (bytes, expected) in [
            (512 << 20, ArchiveProblem::OutOfMemory(512 << 20)),
            (256 << 20, ArchiveProblem::UnpackedTooLarge(256 << 20)),
        ] {
            let stored = json!({ "archive": { "unpacked_too_large": bytes } });
            assert_eq!(
                from_value::<Cause>(stored).unwrap(),
                Cause::Archive(expected)
            );
        }
    }
}

/// Up to release 0.2 this was not stored. Release 0.1 also kept a digest of the tools of an
/// endpoint that was down, so the handshake decides.
pub(crate) fn tools_seen(report: &Report) -> ToolsSeen {
    let is_endpoint_closed = report.check(CheckId::Handshake).is_some_and(|check| {
        check.status == Status::Unavailable
            || (check.status == Status::Fail && !check.serious)
            || check.reason.code() == "handshake_sign_in"
    });
    let mut failed = report.outages.iter().map(|outage| outage.source);
    match (report.observed.tools.is_some(), is_endpoint_closed) {
        (true, false) => ToolsSeen::All,
        (true, true) => ToolsSeen::InFiles,
        (false, true) if failed.all(|source| source == Source::Endpoint) => ToolsSeen::InFiles,
        (false, _) => ToolsSeen::Some,
    }
}

/// Up to release 0.2, a repository that an outage hid had the digest of no README.
pub(crate) fn readme(report: &Report) -> Option<String> {
    let is_hidden = report.subject.repository.is_none() && !report.observed.knows_versions();
    report.observed.readme.clone().filter(|_| !is_hidden)
}

/// Up to release 0.2, an index held no outcome. The next run of `watch` writes the true one.
pub(crate) fn estimate_outcome(entry: &mut DirectoryEntry) {
    if entry.outcome == outcome_to_derive() {
        entry.outcome = match entry.verdict {
            Verdict::Verified => Outcome::Verified,
            Verdict::Incomplete => Outcome::Incomplete,
            Verdict::NotVerified if entry.serious => Outcome::Serious,
            // It says no more than "Not verified".
            Verdict::NotVerified => Outcome::Weak,
        };
    }
}

/// A history as any release has stored it.
#[derive(Deserialize)]
pub(crate) struct History {
    pub(crate) format: u32,
    pub(crate) results: Vec<Report>,
    /// Where release 0.1 kept the last complete result, once incomplete ones had pushed it out.
    pub(crate) evicted: Option<Report>,
    pub(crate) fingerprint: Option<Fingerprint>,
}
