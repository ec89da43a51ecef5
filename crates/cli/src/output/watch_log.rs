//! What `watch` prints, a server at a time, so that a killed run has said what it found.

use std::fmt::Write as _;
use std::fs::File;
use std::io::Write as _;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use indicatif::ProgressBar;
use mcp_vet_engine::Language::English;
use mcp_vet_engine::Subject;

use mcp_vet_engine::render::{markdown_changes, markdown_text};
use mcp_vet_engine::report::{Verdict, Violation};
use mcp_vet_engine::{Message, reveal, say};
use serde::Serialize;
use serde_json::json;

use super::human::{FAINT, UNSURE, style_of};
use super::{BAD, format_and_file, json_line};
use crate::watch::{Finding, Turn};

/// How often a log without a progress bar says how far the run is.
const PROGRESS_EVERY: Duration = Duration::from_secs(30);

#[derive(clap::Args)]
#[group(id = "log")]
pub(crate) struct Options {
    /// How to print the results; JSON is a line a server, then the totals
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Also write them to a file, as in markdown=summary.md; may be repeated
    #[arg(long, value_name = "FORMAT=FILE", value_parser = format_and_file::<Format>)]
    also: Vec<(Format, PathBuf)>,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Format {
    #[default]
    Human,
    Json,
    Markdown,
}

#[derive(Default, Serialize)]
pub(crate) struct Totals {
    checked: usize,
    not_due: usize,
    pub(crate) changed: usize,
    pub(crate) not_verified: usize,
    pub(crate) against_policy: usize,
    pub(crate) incomplete: usize,
    pub(crate) unchecked: usize,
    pub(crate) problems: usize,
    listed: usize,
}

pub(crate) struct Log {
    format: Format,
    files: Vec<(Format, PathBuf, File)>,
    progress: ProgressBar,
    last_progress: Instant,
    totals: Totals,
}

impl Log {
    pub(crate) fn new(options: &Options, progress: ProgressBar) -> Result<Self> {
        let create = |(format, path): &(Format, PathBuf)| {
            Ok((
                *format,
                path.clone(),
                File::create(path).with_context(|| format!("cannot write {}", path.display()))?,
            ))
        };
        let files = options.also.iter().map(create).collect::<Result<_>>()?;
        Ok(Self {
            format: options.format,
            files,
            progress,
            last_progress: Instant::now(),
            totals: Totals::default(),
        })
    }

    pub(crate) fn expect(&self, servers: usize) {
        self.progress.inc_length(servers as u64);
    }

    pub(crate) fn advance(&mut self) {
        self.progress.inc(1);
        if self.progress.is_hidden() && self.last_progress.elapsed() >= PROGRESS_EVERY {
            super::note(&format!(
                "{} of {} done",
                self.progress.position(),
                self.progress.length().unwrap_or(0)
            ));
            self.last_progress = Instant::now();
        }
    }

    pub(crate) fn problems(&mut self, problems: impl IntoIterator<Item = Error>) {
        for problem in problems {
            self.totals.problems += 1;
            self.progress
                .suspend(|| super::error(&format!("{problem:#}")));
        }
    }

    pub(crate) fn server(&mut self, finding: &Finding) -> Result<()> {
        let Finding {
            entry,
            turn,
            changes,
            outages,
            violations,
        } = finding;
        let checked = match *turn {
            Turn::Checked { verdict, .. } => Some(verdict),
            Turn::NotDue | Turn::LookFailed => None,
        };
        self.totals.checked += usize::from(checked.is_some());
        self.totals.not_due += usize::from(*turn == Turn::NotDue);
        self.totals.changed += usize::from(!changes.is_empty());
        self.totals.not_verified += usize::from(entry.verdict == Verdict::NotVerified);
        self.totals.against_policy += usize::from(!violations.is_empty());
        self.totals.incomplete +=
            usize::from(checked == Some(Verdict::Incomplete) || *turn == Turn::LookFailed);
        self.write(|format| match format {
            Format::Human => Ok(human(finding)),
            Format::Markdown => Ok(markdown(finding)),
            Format::Json => json_line(&json!({
                "server": entry,
                "checked": checked,
                "changes": changes,
                "outages": outages,
                "policy_violations": violations,
            })),
        })
    }

    pub(crate) fn unchecked(&mut self, subject: &Subject, reasons: &[Message]) -> Result<()> {
        self.totals.unchecked += 1;
        let words: Vec<_> = reasons.iter().map(Message::to_string).collect();
        let text = format!("{} {}", subject.title(), words.join(" "));
        self.write(|format| match format {
            Format::Human => Ok(format!(
                "{UNSURE}{:<16}{UNSURE:#}  –  {}\n",
                "Not checked",
                text.trim()
            )),
            Format::Markdown => Ok(format!(
                "- **Not checked** {}\n",
                markdown_text(text.trim())
            )),
            Format::Json => json_line(&json!({ "unchecked": subject, "reasons": reasons })),
        })
    }

    /// `listed` is the number of servers in the folder's index.
    pub(crate) fn finish(mut self, listed: usize) -> Result<Totals> {
        self.progress.finish_and_clear();
        let totals = Totals {
            listed,
            ..std::mem::take(&mut self.totals)
        };
        let Totals {
            checked,
            not_due,
            changed,
            not_verified,
            incomplete,
            unchecked,
            ..
        } = totals;
        let line = format!(
            "{checked} checked, {not_due} not due, {unchecked} cannot be checked; \
             {changed} changed, {not_verified} not verified, {incomplete} incomplete. The index lists {listed}."
        );
        self.write(|format| match format {
            Format::Human => Ok(format!("\n{line}\n{FAINT}{}{FAINT:#}\n", say::caveat())),
            Format::Markdown => Ok(format!("\n{line}\n\n> {}\n", say::caveat())),
            Format::Json => json_line(&json!({ "totals": totals })),
        })?;
        Ok(totals)
    }

    fn write(&mut self, render: impl Fn(Format) -> Result<String>) -> Result<()> {
        self.progress
            .suspend(|| super::print(&render(self.format)?))?;
        self.files.iter_mut().try_for_each(|(format, path, file)| {
            let text = super::for_file(&render(*format)?);
            file.write_all(text.as_bytes())
                .with_context(|| format!("cannot write {}", path.display()))
        })
    }
}

fn score(finding: &Finding) -> String {
    let shown = finding
        .entry
        .score
        .filter(|_| finding.entry.outcome.has_score());
    shown.map_or("–".to_owned(), |score| score.to_string())
}

fn remark(finding: &Finding) -> &'static str {
    match finding.turn {
        Turn::NotDue => " (not due)",
        Turn::LookFailed => " (the look for changes failed; the last result stands)",
        Turn::Checked { is_shown: true, .. } => "",
        Turn::Checked { .. } => " (this check was incomplete; the last result stands)",
    }
}

fn human(finding: &Finding) -> String {
    let Finding {
        entry,
        changes,
        outages,
        ..
    } = finding;
    let (style, outcome, title) = (
        style_of(entry.outcome),
        entry.outcome.title(English),
        reveal(&entry.title),
    );
    let (score, remark, folder) = (score(finding), remark(finding), &entry.folder);
    let mut out = format!(
        "{style}{outcome:<16}{style:#}{score:>3}  {title}{remark}  {FAINT}{folder}/{FAINT:#}\n"
    );
    outages
        .iter()
        .for_each(|outage| _ = writeln!(out, "  {UNSURE}?{UNSURE:#} {outage}"));
    for Violation { message, .. } in &finding.violations {
        let _ = writeln!(out, "  {BAD}✗{BAD:#} {message}");
    }
    out + &super::changes::for_terminal(changes, English)
}

fn markdown(finding: &Finding) -> String {
    let Finding {
        entry,
        changes,
        outages,
        ..
    } = finding;
    let (outcome, title) = (entry.outcome.title(English), markdown_text(&entry.title));
    let mut out = format!(
        "- **{outcome}** {} {title}{}: `{}`\n",
        score(finding),
        remark(finding),
        entry.folder
    );
    let violations = finding
        .violations
        .iter()
        .map(|violation| &violation.message);
    for note in outages.iter().chain(violations) {
        let _ = writeln!(out, "  - {}", markdown_text(&note.to_string()));
    }
    markdown_changes(changes, English)
        .lines()
        .for_each(|line| _ = writeln!(out, "  {line}"));
    out
}
