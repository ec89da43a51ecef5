//! What a team has approved, and whether a server still is that.

mod gate;
mod state;
mod stored;
mod values;

pub use gate::{Decision, Ruling};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
pub use state::State;

use crate::facts::CapabilityId;
use crate::full_texts::FullText;
use crate::report::{CheckOrWarning, WarningId};
use crate::rules::CheckId;

/// The file that a team commits and reviews. It holds no time, so it only changes with a server.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lock {
    format: u32,
    /// Sorted by name.
    #[serde(default, rename = "server", skip_serializing_if = "Vec::is_empty")]
    servers: Vec<Approval>,
}

/// One server, as it was approved.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Approval {
    name: String,
    /// Which server it is, at no version. One entry can start several.
    server: String,
    /// By its names alone.
    launch: String,
    /// The digest of the values that the line and the variables leave out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    values: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    variables: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    any_version: bool,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    versions: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    digests: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    owners: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    capabilities: Vec<CapabilityId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failed_checks: Vec<CheckId>,
    /// Those that leave its tools in doubt. Release 0.2 also noted safeguards here, which then need
    /// no waiver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<WarningId>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<stored::Earlier>,
    #[serde(default, rename = "waiver", skip_serializing_if = "Vec::is_empty")]
    waivers: Vec<Waiver>,
    #[serde(default, rename = "tool", skip_serializing_if = "Vec::is_empty")]
    tools: Vec<FullText>,
}

/// Leave to pass the gate with one failed check or one safeguard.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waiver {
    /// The check that fails, or the safeguard that withholds the mark.
    pub check: CheckOrWarning,
    /// Why the team accepts that.
    pub reason: String,
    /// The last day on which it holds.
    pub until: Date,
    /// What had been found when it was granted. It covers nothing else.
    pub findings: Vec<String>,
}

impl Default for Lock {
    fn default() -> Self {
        Self {
            format: Self::FORMAT,
            servers: Vec::new(),
        }
    }
}

impl Lock {
    /// The newest format that can be read.
    pub const FORMAT: u32 = 2;

    /// A file that was just read, in today's format.
    #[must_use]
    pub fn opened(mut self) -> Self {
        if self.format == 1 {
            self.servers.iter_mut().for_each(Approval::open_format_1);
        }
        Self {
            format: Self::FORMAT,
            ..self
        }
    }

    /// The file as it is written.
    #[must_use]
    pub fn sealed(mut self) -> Self {
        self.servers
            .iter_mut()
            .for_each(Approval::seal_earlier_values);
        self
    }

    /// Puts these in the place of whatever had their names, and leaves the others as they are.
    pub fn replace(&mut self, approved: Vec<Approval>) {
        self.servers
            .retain(|old| approved.iter().all(|new| new.name != old.name));
        self.servers.extend(approved);
        self.servers.sort_by_cached_key(|approval| {
            (
                approval.name.clone(),
                approval.server.clone(),
                approval.launch.clone(),
            )
        });
        self.servers.dedup();
    }

    /// Drops the servers that are not among these, and gives their names.
    pub fn prune(&mut self, present: &[State]) -> Vec<String> {
        let has_left =
            |approval: &mut Approval| present.iter().all(|state| state.name() != approval.name);
        self.servers
            .extract_if(.., has_left)
            .map(|approval| approval.name)
            .collect()
    }
}
