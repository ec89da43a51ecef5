//! What a team has approved, and whether a server still is that.

mod allow_list;
mod differences;
mod gate;
mod state;
mod stored;
mod tool_texts;
mod values;

pub use allow_list::Allowed;
pub use gate::{Decision, Request, Ruling};
use jiff::civil::Date;
use serde::{Deserialize, Serialize};
pub use state::State;

use crate::Sort;
use crate::facts::CapabilityId;
use crate::full_texts::FullText;
use crate::report::{CheckOrWarning, WarningId};
use crate::rules::CheckId;

/// Stands for the folder of a configuration outside the lock file's own, which may be personal.
pub const ELSEWHERE: &str = "…/";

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
    /// For people, and for telling which approval a new one takes the place of.
    name: String,
    /// The configuration that had it under that name.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    config: Option<String>,
    /// Why it was approved.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// Which server it is, at no version. One entry can start several.
    server: String,
    /// By its names alone, at no version. Without one, any entry passes that runs just the server.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    launch: Option<String>,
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
    /// Those of the versions' other files.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    other_digests: Vec<String>,
    /// What its branch or tag stood for.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    commit: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    owners: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    capabilities: Vec<CapabilityId>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    hosts: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    install_code: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failed_checks: Vec<CheckId>,
    /// Those that leave its tools in doubt. Release 0.2 also noted safeguards here, which then need
    /// no waiver.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<WarningId>,
    /// A line each. Their texts are kept beside the lock file.
    #[serde(
        default,
        alias = "tool",
        with = "tool_texts",
        skip_serializing_if = "Vec::is_empty"
    )]
    tools: Vec<FullText>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    earlier: Option<stored::Earlier>,
    #[serde(default, rename = "waiver", skip_serializing_if = "Vec::is_empty")]
    waivers: Vec<Waiver>,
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

    /// Puts each in the place of its entry's earlier approval. Other configurations keep theirs, and
    /// what is already approved under another name is not listed again.
    pub fn replace(&mut self, approved: Vec<Approval>) {
        self.servers
            .retain(|old| !approved.iter().any(|new| new.succeeds(old)));
        let others = self.servers.len();
        for new in approved {
            let is_listed = self.servers[..others]
                .iter()
                .any(|old| old.is_of_the_same(&new));
            if !is_listed || new.note.is_some() {
                self.servers.push(new);
            }
        }
        self.servers.order_by_key(|it| {
            let Approval {
                name,
                config,
                server,
                launch,
                ..
            } = it.clone();
            (name, config, server, launch)
        });
        self.servers.dedup();
    }

    /// Drops the approvals that none of these needs, and gives their names.
    pub fn prune(&mut self, present: &[State]) -> Vec<String> {
        let needed = Vec::from_iter(present.iter().filter_map(|state| self.find(state).cloned()));
        let has_left = |approval: &mut Approval| !needed.contains(approval);
        let left = self.servers.extract_if(.., has_left);
        left.map(|approval| approval.name).collect()
    }
}

impl Approval {
    fn succeeds(&self, old: &Self) -> bool {
        // Format 1 named no configuration, so it only yields to the same server.
        let is_same_place = match old.earlier {
            Some(_) => self.server == old.server && !self.is_from_elsewhere(),
            None => self.config == old.config,
        };
        self.name == old.name && is_same_place
    }

    fn is_from_elsewhere(&self) -> bool {
        self.config
            .as_ref()
            .is_some_and(|it| it.starts_with(ELSEWHERE))
    }

    fn is_of_the_same(&self, other: &Self) -> bool {
        let unnamed = |approval: &Self| Self {
            name: String::new(),
            config: None,
            note: None,
            ..approval.clone()
        };
        self.server == other.server && unnamed(self) == unnamed(other)
    }
}
