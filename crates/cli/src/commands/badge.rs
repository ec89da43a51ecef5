use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use jiff::Timestamp;
use mcp_vet_collect::{Collected, Settings};
use mcp_vet_engine::Subject;
use mcp_vet_engine::render::{BADGE_FILE, BADGE_FOLDER, Badge, Snippets};
use mcp_vet_engine::report::Verdict;

use crate::badges::{Record, SHIELDS_FILE, one_server};
use crate::{Exit, files, output, setup};

/// What the badge shows, so that an outage changes nothing.
const RECORD_FILE: &str = "record.json";

#[derive(clap::Args)]
#[command(
    after_help = "Exit codes: 0 the badge is up to date, whatever its verdict; 2 unusable input; 3 a source failed.

Example: mcp-vet badge https://github.com/owner/name"
)]
pub(crate) struct Arguments {
    /// One server: its repository, its package or its name in the MCP Registry
    target: String,
    /// The folder for the badge, from that of the README
    #[arg(long, value_name = "DIR", default_value = BADGE_FOLDER)]
    out: PathBuf,
}

pub(crate) async fn run(Arguments { target, out }: &Arguments, settings: Settings) -> Result<Exit> {
    let text = match files::names_file(target) {
        true => files::read_text(Path::new(target))?,
        false => target.clone(),
    };
    let subject = one_server(&text)?;
    let earlier = earlier_record(out, &subject)?;
    let site = settings.site_url.clone();
    let shown = earlier.as_ref().map(|record| &record.shown);
    let collector = setup::collector(settings);
    let checked = match collector.check_again(&subject, shown, false).await {
        Collected::Server(checked) => checked,
        Collected::Several(_, choices) | Collected::Ambiguous(_, choices) => {
            let names = Vec::from_iter(choices.iter().filter_map(Subject::main_part));
            bail!(
                "a badge is for one server. Name one of these:\n  {}",
                names.join("\n  ")
            )
        }
    };
    for outage in &checked.report.outages {
        output::note(&outage.reason().to_string());
    }
    let is_incomplete = checked.report.verdict == Verdict::Incomplete;
    if is_incomplete && earlier.is_none() {
        output::error("the check is incomplete, so no badge was written. Try again later.");
        return Ok(Exit::Incomplete);
    }

    let record = Record::of(checked).after(earlier.as_ref());
    let badge = Badge::new(&record.shown, Timestamp::now());
    record.write(&out.join(RECORD_FILE))?;
    files::write_atomically(&out.join(BADGE_FILE), badge.svg().as_bytes())?;
    files::write_atomically(&out.join(SHIELDS_FILE), badge.shields_json().as_bytes())?;
    output::note(badge.title());
    output::note(&format!(
        "Commit {}, and put this into your README:",
        out.display()
    ));
    let snippets = Snippets {
        site: site.as_deref(),
        target: &subject.target(),
        folder: Some(&from_here(out).to_string_lossy()),
    };
    output::print(&format!("{}\n", snippets.markdown()))?;
    Ok(if is_incomplete {
        Exit::Incomplete
    } else {
        Exit::Success
    })
}

fn earlier_record(folder: &Path, subject: &Subject) -> Result<Option<Record>> {
    let path = folder.join(RECORD_FILE);
    if !path.exists() {
        return Ok(None);
    }
    let record = Record::read(&path).with_context(|| path.display().to_string())?;
    ensure!(
        record.shown.target.name() == subject.id().name(),
        "{} holds the badge of {}. Name another folder with --out, or delete that one.",
        folder.display(),
        record.shown.target
    );
    Ok(Some(record))
}

/// A README cannot name a file by its path on this computer.
fn from_here(folder: &Path) -> &Path {
    let here = std::env::current_dir().unwrap_or_default();
    match folder.strip_prefix(here) {
        Ok(inside) => inside,
        Err(_) if folder.is_absolute() => Path::new(folder.file_name().unwrap_or_default()),
        Err(_) => folder,
    }
}
