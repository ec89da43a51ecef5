//! The key `set_aside` of the settings.

use mcp_vet_engine::facts::{Facts, SetAside};
use mcp_vet_engine::{Message, plain_part, say};
use mcp_vet_targets::{Input, resolve};
use serde::{Deserialize, Serialize};

/// One text of one server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    server: String,
    digest: String,
    reason: String,
}

impl Entry {
    /// The parts that it names, at any version.
    fn parts(&self) -> Vec<String> {
        let Ok(Input::Subjects(subjects)) = resolve(&self.server) else {
            return Vec::new();
        };
        let parts = subjects.iter().flat_map(|subject| subject.parts());
        parts.map(|part| plain_part(&part)).collect()
    }

    /// Why it could never take effect, or would hide a finding without saying why.
    pub(crate) fn flaw(&self) -> Option<Message> {
        let is_digest =
            self.digest.len() == 64 && self.digest.bytes().all(|b| b.is_ascii_hexdigit());
        let key = if self.parts().is_empty() {
            "server"
        } else if !is_digest {
            "digest"
        } else if self.reason.trim().is_empty() {
            "reason"
        } else {
            return None;
        };
        Some(say::settings_bad_set_aside(&self.server, key))
    }
}

/// The entries that are about this server.
pub(crate) fn about(facts: &Facts, entries: &[Entry]) -> Vec<SetAside> {
    if entries.is_empty() {
        return Vec::new();
    }
    let parts = Vec::from_iter(facts.subject().parts().iter().map(|part| plain_part(part)));
    let is_meant = |entry: &&Entry| entry.parts().iter().any(|part| parts.contains(part));
    let fact = |entry: &Entry| SetAside {
        digest: entry.digest.to_ascii_lowercase(),
        reason: entry.reason.clone(),
    };
    entries.iter().filter(is_meant).map(fact).collect()
}
