//! The allow list that Claude Code and Copilot read from their managed settings.

use std::collections::BTreeSet;

use anyhow::Result;
use mcp_vet_collect::Settings;
use mcp_vet_engine::approvals::{Allowed, Ruling};
use serde_json::json;

use crate::approvals::{Arguments, today};
use crate::{Exit, output};

pub(crate) async fn run(arguments: &Arguments, settings: Settings) -> Result<Exit> {
    let lock = arguments.lock_file().read()?;
    let servers = arguments.states(settings).await?;
    let (mut allowed, mut worst) = (BTreeSet::new(), Ruling::Approved);
    // One entry can start several servers, and is only allowed with all of them.
    let entries = servers.chunk_by(|(one, _), (other, _)| {
        one.subject.setup.is_some() && one.subject.private.words == other.subject.private.words
    });
    for entry in entries {
        let states = Vec::from_iter(entry.iter().map(|(_, state)| state));
        let decisions = states.iter().map(|state| lock.gate(state, today()));
        let Some(decision) = decisions.min_by_key(|decision| decision.ruling) else {
            continue;
        };
        worst = worst.min(decision.ruling);
        let listed = match decision.reasons.into_iter().next() {
            Some(reason) => Err(reason.message),
            None => Allowed::of(&states),
        };
        match listed {
            Ok(item) => _ = allowed.insert(item),
            Err(reason) => output::note(&format!("Left out {}. {reason}", decision.name)),
        }
    }
    output::print(&output::json(&json!({ "allowedMcpServers": allowed }))?)?;
    Ok(worst.into())
}
