//! How a server differs from an approval.

use super::state::LOCAL_SERVER;
use super::{Approval, State};
use crate::full_texts::FullText;
use crate::report::{CheckOrWarning, Status};
use crate::sha256;
use crate::snapshot::{
    Change, CheckStatus, Difference, Item, Seen, Snapshot, Text, Texts, ToolsSeen, compare, listed,
};
use crate::{Message, say};

impl Approval {
    /// How the entry differs: its launch line, its variables and its values.
    pub(super) fn entry_differences(&self, state: &State) -> Vec<Message> {
        let now = &state.now;
        let has_values = || match &self.earlier {
            Some(earlier) => earlier.fits(self, state),
            None => self.values == *state.values(self.launch.is_some()),
        };
        let launch = match &self.launch {
            // Format 1 wrote a line in another way, so there only the digest can tell.
            _ if self.earlier.is_some() && has_values() => None,
            Some(launch) if Some(launch) != now.launch.as_ref() => {
                Some(say::gate_launch(launch, state.shown()))
            }
            _ if self.server != now.server => Some(say::gate_launch(&self.server, &now.server)),
            None if now.launch.is_some() && !state.is_plain => Some(say::gate_more_than_approved()),
            _ => (!has_values()).then(say::gate_values),
        };
        let variables = (self.launch.is_some() && self.variables != now.variables)
            .then(|| say::gate_variables(listed(&self.variables), listed(&now.variables)));
        launch.into_iter().chain(variables).collect()
    }

    /// How the server differs from what was recorded of it.
    pub(super) fn server_differences(&self, state: &State) -> Vec<Change> {
        // Format 1 recorded nothing of a local script but its path.
        if self.earlier.is_some() && self.server == LOCAL_SERVER {
            return Vec::new();
        }
        let approved = self.snapshot(&self.tools_as_today(state), ToolsSeen::All);
        let mut present = state.now.snapshot(&state.now.tools, state.tools_seen);
        present.versions.take_if(|_| !state.knows_versions);
        let differences = compare(&approved, &present).into_iter();
        let mut found = Vec::from_iter(differences.flat_map(|it| objections(it, self, state)));
        found.extend(self.gains(state).into_iter().map(Change::from));
        found
    }

    /// Whether tools were approved that a sign-in now hides.
    pub(super) fn is_hidden_by_sign_in(&self, state: &State) -> bool {
        let is_seen = |tool: &FullText| state.now.tools.iter().any(|it| it.name == tool.name);
        state.asks_for_sign_in && !self.tools.iter().all(is_seen)
    }

    /// Each of its texts that is unchanged, in the form that the state has.
    fn tools_as_today(&self, state: &State) -> Vec<FullText> {
        let as_today = |tool: &FullText| {
            let is_it = |forms: &&[FullText; 2]| forms.iter().any(|form| tool.approves(form));
            let found = state.texts.iter().find(is_it);
            found.map_or(tool, |[_, settled]| settled).clone()
        };
        self.tools.iter().map(as_today).collect()
    }

    /// What only an approval records.
    fn gains(&self, state: &State) -> Vec<Message> {
        let now = &state.now;
        let is_same_version = self.versions == now.versions;
        let mut found = Vec::new();
        if self.any_version && !is_same_version {
            let fresh = state.fresh.iter().filter(|it| !self.versions.contains(it));
            found.extend(fresh.map(say::gate_fresh));
        }
        // Format 1 recorded none of the rest.
        if self.earlier.is_some() {
            return found;
        }
        let beyond = |now: &[String], approved: &[String]| {
            let new = Vec::from_iter(now.iter().filter(|it| !approved.contains(it)).cloned());
            (!new.is_empty()).then(|| new.join(", "))
        };
        if let Some((was, is)) = self.commit.as_ref().zip(now.commit.as_ref()) {
            found.extend((was != is && !self.any_version).then(|| say::gate_commit(was, is)));
        }
        let files = beyond(&now.other_digests, &self.other_digests);
        found.extend(files.filter(|_| is_same_version).map(say::gate_files));
        found.extend(beyond(&now.hosts, &self.hosts).map(say::gate_hosts));
        found.extend(beyond(&now.install_code, &self.install_code).map(say::gate_install_code));
        found
    }

    /// What it records of its server.
    fn snapshot(&self, tools: &[FullText], tools_seen: ToolsSeen) -> Snapshot {
        let failed = self.failed_checks.iter().map(|id| CheckStatus {
            id: *id,
            status: Status::Fail,
            tools_seen,
        });
        let texts = tools.iter().map(|full| {
            let text = full.text.join("\n");
            Text {
                name: full.name.clone(),
                digest: sha256(&format!("{} {} {text}", full.sha256, full.name)),
                text,
                file: None,
            }
        });
        Snapshot {
            versions: Some(self.versions.clone()),
            digests: Some(self.digests.clone()),
            owners: Seen::new(self.owners.clone(), true),
            capabilities: Seen::new(self.capabilities.clone(), true),
            warnings: Seen::new(self.warnings.clone(), true),
            checks: failed.collect(),
            tools: Texts {
                list: texts.collect(),
                seen: tools_seen,
                digest: None,
            },
            ..Snapshot::default()
        }
    }
}

/// Why the gate stops for a difference, if it does.
fn objections(difference: Difference, approval: &Approval, state: &State) -> Vec<Change> {
    let message = match difference {
        Difference::Versions { .. } if approval.any_version => None,
        Difference::Versions { was, is } => Some(say::gate_version(listed(&was), listed(&is))),
        // An image's tag moves on with its versions.
        Difference::Digests { .. }
            if approval.any_version && approval.server.contains("pkg:oci/") =>
        {
            None
        }
        Difference::Digests { was, is } => Some(say::gate_digest(listed(&was), listed(&is))),
        Difference::Added(Item::Owner(owner)) => {
            Some(say::gate_owner(owner, listed(&approval.owners)))
        }
        Difference::Added(Item::Warning(_)) if approval.is_hidden_by_sign_in(state) => None,
        Difference::Added(Item::Warning(id)) => Some(say::gate_warning(id.key())),
        // One that needs a waiver is told as that.
        Difference::Status { check, .. } => state
            .failures
            .iter()
            .find(|failure| failure.of == CheckOrWarning::Check(check) && !failure.needs_waiver)
            .map(|failure| say::gate_failed(check.key(), &failure.summary)),
        Difference::Added(_) | Difference::Text(_) => return difference.changes(),
        Difference::Removed(_) | Difference::Readme => None,
    };
    Vec::from_iter(message.map(Change::from))
}
