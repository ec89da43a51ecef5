//! What changed: against the lock file, or between two versions.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use mcp_vet_engine::Subject;
use mcp_vet_engine::approvals::{Decision, Ruling};
use mcp_vet_engine::render::{markdown_changes, markdown_text};
use mcp_vet_engine::report::Report;
use mcp_vet_engine::snapshot::{Change, Diff, Edit};
use mcp_vet_engine::{Language, reveal};
use serde::Serialize;
use serde_json::json;

use super::human::{GOOD, UNSURE};
use super::sarif::{self, Alert, Server};
use super::{BAD, Format, Options, json, language, spreadsheet};
use crate::Exit;

/// The decision on one entry.
#[derive(Serialize)]
pub(crate) struct Ruled {
    pub(crate) subject: Subject,
    #[serde(skip)]
    pub(crate) named_in: Option<PathBuf>,
    #[serde(flatten)]
    pub(crate) decision: Decision,
    /// The command that would accept it.
    pub(crate) accept: Option<String>,
}

/// A diff with the marks of `git diff --word-diff`, which need no colour.
fn marked(change: &Change) -> String {
    let edits = change.diff.iter().map(|edit| match edit {
        Edit::Kept(text) => reveal(text),
        Edit::Removed(text) => format!("{BAD}[-{}-]{BAD:#}", reveal(text)),
        Edit::Added(text) => format!("{GOOD}{{+{}+}}{GOOD:#}", reveal(text)),
    });
    edits.collect()
}

pub(super) fn for_terminal(changes: &[Change], language: Language) -> String {
    let mut out = String::new();
    for change in changes {
        let _ = writeln!(
            out,
            "  {UNSURE}!{UNSURE:#} {}",
            change.message.text(language)
        );
        marked(change)
            .lines()
            .for_each(|line| _ = writeln!(out, "    │ {line}"));
        // Marks within a sentence make it hard to read, so the new lines follow as they are.
        let is_mixed = change.diff.iter().any(|edit| matches!(edit, Edit::Kept(_)));
        for line in new_lines(change).iter().filter(|_| is_mixed) {
            let _ = writeln!(out, "    + {}", reveal(line));
        }
    }
    out
}

fn new_lines(change: &Change) -> Vec<String> {
    let (mut old, mut new) = (String::new(), String::new());
    for edit in &change.diff {
        match edit {
            Edit::Kept(text) => [&mut old, &mut new]
                .into_iter()
                .for_each(|side| *side += text),
            Edit::Removed(text) => old += text,
            Edit::Added(text) => new += text,
        }
    }
    let old: std::collections::HashSet<_> = old.lines().collect();
    new.lines()
        .filter(|line| !old.contains(line))
        .map(str::to_owned)
        .collect()
}

fn for_sarif(changes: &[Change], language: Language) -> Vec<String> {
    let line = |change: &Change| {
        format!(
            "{} {}",
            change.message.text(language),
            super::without_color(&marked(change))
        )
    };
    changes
        .iter()
        .map(|change| line(change).trim_end().to_owned())
        .collect()
}

pub(crate) fn decisions(mut all: Vec<Ruled>, options: &Options) -> Result<Exit> {
    all.sort_by_key(|ruled| ruled.decision.ruling);
    let language = language();
    options.emit(|format| match format {
        Format::Human => Ok(all
            .iter()
            .map(|ruled| ruled.for_terminal(language))
            .collect()),
        Format::Markdown => Ok(all
            .iter()
            .map(|ruled| ruled.as_markdown(language))
            .collect()),
        Format::Json => json(&json!({ "format": 1, "servers": all })),
        Format::Csv => spreadsheet::of_decisions(&all, language),
        Format::Sarif => json(&sarif::log(
            all.iter().map(|ruled| ruled.for_sarif(language)),
            json!({}),
            language,
        )),
    })?;
    let worst = all.first().map(|worst| worst.decision.ruling);
    Ok(worst.map_or(Exit::Success, Exit::from))
}

impl Ruled {
    fn how_to_accept(&self, language: Language) -> Option<String> {
        let lead = language.pick("To accept this:", "Um das freizugeben:");
        self.accept
            .as_ref()
            .map(|command| format!("{lead} {}", reveal(command)))
    }

    fn for_terminal(&self, language: Language) -> String {
        let Decision {
            name,
            ruling,
            reasons,
            ..
        } = &self.decision;
        let style = match ruling {
            Ruling::NotApproved => BAD,
            Ruling::Unknown => UNSURE,
            Ruling::Approved => GOOD,
        };
        let accept = self
            .how_to_accept(language)
            .map(|line| format!("  {line}\n\n"))
            .unwrap_or_default();
        format!(
            "{style}{:<19}{style:#}{name}\n{}{accept}",
            ruling.title(language),
            for_terminal(reasons, language)
        )
    }

    fn as_markdown(&self, language: Language) -> String {
        let Decision {
            name,
            ruling,
            reasons,
            ..
        } = &self.decision;
        let mut out = format!("- **{}** {}\n", ruling.title(language), markdown_text(name));
        markdown_changes(reasons, language)
            .lines()
            .for_each(|line| _ = writeln!(out, "  {line}"));
        out.extend(
            self.how_to_accept(language)
                .map(|line| format!("  - {}\n", markdown_text(&line))),
        );
        out
    }

    fn for_sarif(&self, language: Language) -> Server<'_> {
        let level = match self.decision.ruling {
            Ruling::NotApproved => Some("error"),
            Ruling::Unknown => Some("warning"),
            Ruling::Approved => None,
        };
        let mut lines = for_sarif(&self.decision.reasons, language);
        lines.extend(self.how_to_accept(language));
        let alerts = Vec::from_iter(level.map(|level| Alert {
            rule: sarif::NOT_APPROVED.to_owned(),
            level,
            lines,
        }));
        Server {
            subject: &self.subject,
            target: self.subject.target(),
            named_in: self.named_in.as_deref(),
            alerts,
        }
    }
}

pub(crate) fn differences(
    old: &Report,
    new: &Report,
    diff: &Diff,
    options: &Options,
) -> Result<Exit> {
    let (language, lines) = (language(), diff.lines());
    let Diff {
        changes,
        outages,
        is_whole,
    } = diff;
    let title = new.subject.title();
    options.emit(|format| match format {
        Format::Human => Ok(format!("{title}\n{}", for_terminal(&lines, language))),
        Format::Markdown => {
            let body = markdown_changes(&lines, language);
            Ok(format!("## {}\n\n{body}", markdown_text(&title)))
        }
        Format::Csv => spreadsheet::of_changes(&title, &for_sarif(&lines, language)),
        Format::Json => json(&json!({
            "format": 1,
            "old": old.subject,
            "new": new.subject,
            "changes": changes,
            "outages": outages,
        })),
        Format::Sarif => {
            let alert = Alert {
                rule: sarif::CHANGED.to_owned(),
                level: "note",
                lines: for_sarif(&lines, language),
            };
            let alerts = Vec::from_iter((!changes.is_empty()).then_some(alert));
            let server = Server {
                subject: &new.subject,
                target: new.target.to_string(),
                named_in: None,
                alerts,
            };
            json(&sarif::log([server], json!({}), language))
        }
    })?;
    Ok(match (changes.is_empty(), is_whole) {
        (false, _) => Exit::NotVerified,
        (true, false) => Exit::Incomplete,
        (true, true) => Exit::Success,
    })
}
