use std::collections::HashSet;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, bail};
use indicatif::ProgressBar;
use mcp_vet_collect::{Input, resolve};
use mcp_vet_collect::{ListingPage, Settings};
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Outage;

use crate::output::watch_log::{self, Log, Totals};
use crate::watch::{Folder, Limits, Round, Shard, Watcher};
use crate::{Exit, files, output, setup};

#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("servers").required(true))]
#[command(
    after_help = "Exit codes: 0 done, whatever the verdicts; 1 or 3 as --fail-on asks; 2 unusable input, or a file
that is damaged or cannot be written; 3 also if the MCP Registry could not be listed.

Examples:
  mcp-vet watch servers.txt --out badges
  mcp-vet watch .mcp.json --out approved --fail-on change,not-verified
  mcp-vet watch --registry --out directory --shard 1/4"
)]
pub(crate) struct Arguments {
    /// A file with a target a line, or a client configuration; - for standard input
    #[arg(group = "servers")]
    list: Option<PathBuf>,
    /// Watch every server of the MCP Registry
    #[arg(long, group = "servers")]
    registry: bool,
    /// Check nothing: only rebuild the index and the badges from the histories, without any network
    #[arg(long, group = "servers", conflicts_with = "shard")]
    reindex: bool,
    /// The folder for histories, reports and badges
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Take only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Also reject a server for the warnings that leave in doubt what was checked
    #[arg(long)]
    strict: bool,
    /// Check the servers that are not due, too
    #[arg(long)]
    force: bool,
    /// What makes the run fail
    #[arg(long, value_name = "WHAT", value_enum, value_delimiter = ',')]
    fail_on: Vec<Failure>,
    /// How many servers are checked at a time
    #[arg(long, value_name = "COUNT", default_value = "8")]
    jobs: NonZeroUsize,
    /// The longest wait for a rate limit to end
    #[arg(long, value_name = "SECONDS", default_value_t = 3700)]
    max_wait: u32,
    #[command(flatten)]
    log: watch_log::Options,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Failure {
    /// A server is not verified (exit 1)
    NotVerified,
    /// A server changed since its last result (exit 1)
    Change,
    /// A server breaks the policy in the settings (exit 1)
    Policy,
    /// A check was incomplete, a look failed, or an entry cannot be checked (exit 3)
    Incomplete,
}

pub(crate) async fn run(arguments: Arguments, settings: Settings) -> Result<Exit> {
    let mut subjects = arguments
        .list
        .as_deref()
        .map(read_list)
        .transpose()?
        .unwrap_or_default();
    let mut problems = Vec::new();
    let folder = Folder::open(&arguments.out, arguments.shard, &mut problems)?;
    let progress = ProgressBar::new(0);
    let mut log = Log::new(&arguments.log, progress.clone())?;
    log.problems(problems);
    let watcher = Watcher {
        collector: setup::collector(settings),
        folder,
        limits: Limits::new(Duration::from_secs(arguments.max_wait.into()), progress),
        strict: arguments.strict,
        force: arguments.force,
    };
    let unlisted = if arguments.registry {
        list_registry(&watcher, &mut subjects).await.err()
    } else {
        None
    };
    if let Some(outage) = &unlisted {
        output::error(&format!(
            "the list ends after {} servers. {}",
            subjects.len(),
            outage.reason()
        ));
    }
    subjects.retain(|subject| arguments.shard.is_none_or(|shard| shard.holds(subject)));

    let round = Round::new(watcher, log);
    let totals = round.run(subjects, arguments.jobs.get()).await?;
    Ok(exit(&totals, &arguments.fail_on, unlisted.is_some()))
}

fn exit(totals: &Totals, fail_on: &[Failure], is_list_cut: bool) -> Exit {
    let fails = |failure, count: usize| count > 0 && fail_on.contains(&failure);
    if totals.problems > 0 {
        Exit::Unusable
    } else if fails(Failure::NotVerified, totals.not_verified)
        || fails(Failure::Change, totals.changed)
        || fails(Failure::Policy, totals.against_policy)
    {
        Exit::NotVerified
    } else if is_list_cut || fails(Failure::Incomplete, totals.incomplete + totals.unchecked) {
        Exit::Incomplete
    } else {
        Exit::Success
    }
}

fn read_list(path: &Path) -> Result<Vec<Subject>> {
    match resolve(&files::read_text(path)?).with_context(|| path.display().to_string())? {
        Input::Subjects(subjects) => Ok(subjects),
        Input::Tools(_) => bail!("{} lists tools, not servers", path.display()),
        Input::Saved(_) => bail!(
            "{} is a saved report; open it with `mcp-vet replay`",
            path.display()
        ),
    }
}

async fn list_registry(watcher: &Watcher, subjects: &mut Vec<Subject>) -> Result<(), Outage> {
    fn outages(page: &Result<ListingPage, Outage>) -> &[Outage] {
        page.as_ref().err().map_or(&[], std::slice::from_ref)
    }
    let (mut cursor, mut followed) = (None, HashSet::new());
    loop {
        let ask = || {
            watcher
                .collector
                .sources()
                .listings("", 100, cursor.as_deref())
        };
        let ListingPage {
            servers,
            next_cursor,
        } = watcher.limits.patiently(ask, outages).await?;
        subjects.extend(servers.into_iter().map(|server| Subject {
            listing: Some(server.name),
            ..Subject::default()
        }));
        cursor = next_cursor.filter(|next| followed.insert(next.clone()));
        if cursor.is_none() {
            return Ok(());
        }
    }
}
