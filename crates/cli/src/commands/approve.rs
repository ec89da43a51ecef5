use anyhow::{Result, ensure};
use jiff::civil::Date;
use mcp_vet_collect::Settings;
use mcp_vet_engine::approvals::{Request, Waiver};
use mcp_vet_engine::report::{CheckOrWarning, WarningId};
use mcp_vet_engine::reveal;
use mcp_vet_engine::rules::CheckId;

use crate::approvals::{self, today};
use crate::checker::Finished;
use crate::{Exit, output};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    #[command(flatten)]
    shared: approvals::Arguments,
    #[command(flatten)]
    pub(crate) output: output::Options,
    /// Why these servers are approved, for whoever reviews the lock file
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Let a new version pass once it is 48 hours old, as long as all the rest is unchanged
    #[arg(long)]
    any_version: bool,
    /// Drop the approvals of servers that the targets no longer have
    #[arg(long, conflicts_with = "only")]
    prune: bool,
    /// Accept today's findings of this check or safeguard; may be repeated
    #[arg(long, value_name = "CHECK", value_parser = waivable, requires_all = ["reason", "until"])]
    waive: Vec<CheckOrWarning>,
    /// Why they are accepted
    #[arg(long, value_name = "TEXT", requires = "waive")]
    reason: Option<String>,
    /// The last day of the waiver, as 2027-03-31
    #[arg(long, value_name = "DATE", requires = "waive")]
    until: Option<Date>,
}

fn waivable(text: &str) -> Result<CheckOrWarning, String> {
    let safeguards = WarningId::ALL.iter().filter(|id| id.is_safeguard());
    let checks = CheckId::ALL.into_iter().map(CheckOrWarning::Check);
    let all = Vec::from_iter(checks.chain(safeguards.copied().map(CheckOrWarning::Warning)));
    all.iter()
        .copied()
        .find(|id| id.key() == text)
        .ok_or_else(|| {
            let keys = Vec::from_iter(all.iter().map(|id| id.key()));
            format!("expected one of {}", keys.join(", "))
        })
}

impl Arguments {
    fn waivers(&self) -> Result<Vec<Waiver>> {
        let (Some(reason), Some(until)) = (&self.reason, self.until) else {
            return Ok(Vec::new());
        };
        ensure!(!reason.trim().is_empty(), "a waiver needs a reason");
        ensure!(until >= today(), "{until} has passed");
        let waiver = |check: &CheckOrWarning| Waiver {
            check: *check,
            reason: reveal(reason.trim()),
            until,
            findings: Vec::new(),
        };
        Ok(self.waive.iter().map(waiver).collect())
    }
}

pub(crate) async fn run(arguments: &Arguments, settings: Settings) -> Result<Exit> {
    let (shared, file) = (&arguments.shared, arguments.shared.lock_file());
    let note = arguments.note.as_deref().map(|note| reveal(note.trim()));
    let request = Request {
        any_version: arguments.any_version,
        waivers: arguments.waivers()?,
        note: note.filter(|note| !note.is_empty()),
    };
    file.read_or_start()?;
    let (servers, states): (Vec<_>, Vec<_>) = shared.states(settings).await?.into_iter().unzip();
    for Waiver { check, .. } in &request.waivers {
        ensure!(
            states.iter().any(|state| state.fails(*check)),
            "no server fails {}, so there is nothing to waive",
            check.key()
        );
    }
    // Read again, since the checks took long enough for someone else to have written.
    let reserved = file.reserve()?;
    let before = file.read_or_start()?;
    let approve = |(server, state): (&Finished<()>, _)| {
        let config = server.named_in.as_deref().map(|path| file.name_of(path));
        before.approve(state, config, &request, today())
    };
    let (decisions, approvals): (Vec<_>, Vec<_>) = servers.iter().zip(&states).map(approve).unzip();

    let mut lock = before.clone();
    let is_any_approved = approvals.iter().any(Option::is_some);
    lock.replace(approvals.into_iter().flatten().collect());
    if arguments.prune {
        lock.prune(&states)
            .iter()
            .for_each(|name| output::note(&format!("Dropped {name}.")));
    }
    if is_any_approved || lock != before {
        file.write(&lock)?;
    }
    drop(reserved);
    let ruled = servers
        .into_iter()
        .zip(decisions)
        .map(|(server, decision)| shared.ruled(server, decision));
    output::decisions(ruled.collect(), &arguments.output)
}
