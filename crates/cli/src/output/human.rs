//! Reports for a terminal.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use mcp_vet_engine::internal::report::{
    CheckResult, Evidence, Report, ReportFile, Status, Verdict,
};
use mcp_vet_engine::rules::Group;
use mcp_vet_engine::{Language, reveal, say};

use super::BAD;

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
const BOLD: Style = Style::new().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const INDENT: &str = "      ";

pub(super) fn render(file: &ReportFile, language: Language, verbose: bool) -> String {
    let mut page = Page {
        out: String::new(),
        language,
        verbose,
    };
    // Writing to a string cannot fail.
    let _ = page.file(file);
    page.out
}

struct Page {
    out: String,
    language: Language,
    verbose: bool,
}

pub(super) fn style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Verified => GOOD,
        Verdict::Incomplete => UNSURE,
        Verdict::NotVerified => BAD,
    }
}

fn score(report: &Report) -> String {
    report
        .score
        .map_or("–".to_owned(), |score| score.to_string())
}

impl Page {
    fn file(&mut self, file: &ReportFile) -> fmt::Result {
        let language = self.language;
        file.reports
            .iter()
            .try_for_each(|report| self.report(report))?;
        if file.reports.len() > 1 || !file.unchecked.is_empty() {
            let mut worst_first: Vec<_> = file.reports.iter().collect();
            worst_first.sort_by_key(|report| report.rank());
            for report in worst_first {
                let (style, verdict) = (style(report.verdict), report.verdict.title(language));
                writeln!(
                    self.out,
                    "{style}{verdict:<18}{style:#}{:>3}  {}",
                    score(report),
                    report.subject.title()
                )?;
            }
            for subject in &file.unchecked {
                let reasons: Vec<_> = subject
                    .unsupported
                    .iter()
                    .map(|reason| reason.text(language))
                    .collect();
                let label = language.pick("Not checked", "Nicht geprüft");
                writeln!(
                    self.out,
                    "{UNSURE}{label:<18}{UNSURE:#}  –  {}",
                    format!("{} {}", subject.title(), reasons.join(" ")).trim()
                )?;
            }
            writeln!(self.out)?;
        }
        writeln!(self.out, "{FAINT}{}{FAINT:#}", say::caveat().text(language))
    }

    fn report(&mut self, report: &Report) -> fmt::Result {
        let language = self.language;
        writeln!(self.out, "{BOLD}{}{BOLD:#}", report.subject.title())?;
        for part in report.subject.parts() {
            writeln!(self.out, "{FAINT}{}{FAINT:#}", reveal(&part))?;
        }
        for note in [
            report.demo.then(say::from_demo),
            report.replayed.then(say::from_file),
        ]
        .into_iter()
        .flatten()
        {
            writeln!(self.out, "{UNSURE}{}{UNSURE:#}", note.text(language))?;
        }
        for group in Group::ALL {
            writeln!(self.out, "\n{BOLD}{}{BOLD:#}", group.title(language))?;
            report
                .checks
                .iter()
                .filter(|check| check.id.group() == group)
                .try_for_each(|check| self.check(check))?;
        }
        self.verdict(report)
    }

    fn check(&mut self, check: &CheckResult) -> fmt::Result {
        let language = self.language;
        let (style, mark) = match check.status {
            Status::Pass => (GOOD, '✓'),
            Status::Partial => (UNSURE, '~'),
            Status::Fail => (BAD, '✗'),
            Status::Unavailable => (UNSURE, '?'),
            Status::Skipped => (FAINT, '–'),
        };
        let points = if check.status.counts() {
            format!("{}/{}", check.earned, check.weight)
        } else {
            String::new()
        };
        let (title, status, width) = (
            check.id.title(language),
            check.status_title(language),
            language.pick(11, 15),
        );
        writeln!(
            self.out,
            "  {style}{mark}{style:#} {title:<27}{style}{status:<width$}{style:#}{points:>9}  {}",
            check.reason.text(language)
        )?;
        let needs_attention = !matches!(check.status, Status::Pass | Status::Skipped);
        for evidence in check
            .evidence
            .iter()
            .filter(|evidence| self.verbose || needs_attention || evidence.quote.is_some())
            .collect::<Vec<_>>()
        {
            self.evidence(evidence, check)?;
        }
        let remedy = check
            .remedy
            .as_ref()
            .filter(|_| self.verbose || needs_attention);
        remedy
            .into_iter()
            .try_for_each(|remedy| writeln!(self.out, "{INDENT}→ {}", remedy.text(language)))
    }

    fn evidence(&mut self, evidence: &Evidence, check: &CheckResult) -> fmt::Result {
        if evidence.message != check.reason {
            let place = evidence
                .location
                .as_ref()
                .map(|place| format!("{place}"))
                .unwrap_or_default();
            let text = evidence.message.text(self.language);
            let place = if text.contains(&place) {
                String::new()
            } else {
                format!(" ({place})")
            };
            writeln!(self.out, "{INDENT}{text}{place}")?;
        }
        if let Some(quote) = &evidence.quote {
            let flat = |text: &str| text.replace(['\n', '\t'], " ");
            writeln!(
                self.out,
                "{INDENT}│ {}{BAD}{}{BAD:#}{}",
                flat(&quote.before),
                flat(&quote.text),
                flat(&quote.after)
            )?;
            quote
                .decoded
                .iter()
                .try_for_each(|decoded| writeln!(self.out, "{INDENT}= {}", flat(decoded)))?;
        }
        evidence
            .url()
            .into_iter()
            .try_for_each(|url| writeln!(self.out, "{INDENT}{FAINT}{url}{FAINT:#}"))
    }

    fn verdict(&mut self, report: &Report) -> fmt::Result {
        let language = self.language;
        let (style, score, checked, date) = (
            style(report.verdict),
            score(report),
            report.checked,
            report.date(),
        );
        let summary = language.pick(
            format!("score {score}, {checked} of 100 points checked, {date}"),
            format!("Wertung {score}, {checked} von 100 Punkten geprüft, {date}"),
        );
        writeln!(
            self.out,
            "\n{style}{}{style:#}: {summary}",
            report.verdict.title(language)
        )?;
        for condition in &report.conditions {
            let (style, mark) = if condition.holds {
                (GOOD, '✓')
            } else {
                (BAD, '✗')
            };
            writeln!(
                self.out,
                "  {style}{mark}{style:#} {}",
                condition.id.title(language)
            )?;
        }
        for warning in &report.warnings {
            writeln!(
                self.out,
                "  {UNSURE}!{UNSURE:#} {} {FAINT}[{}]{FAINT:#}",
                warning.message.text(language),
                warning.id.key()
            )?;
        }
        if report.verdict != Verdict::Verified {
            writeln!(self.out, "{}", report.next_steps.message.text(language))?;
        }
        for step in &report.next_steps.steps {
            let messages: Vec<_> = step
                .messages
                .iter()
                .map(|message| message.text(language))
                .collect();
            writeln!(
                self.out,
                "  {}: {}",
                step.check.title(language),
                messages.join(" ")
            )?;
        }
        writeln!(self.out)
    }
}
