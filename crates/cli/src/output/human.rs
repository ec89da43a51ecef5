//! Reports for a terminal.

use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use mcp_vet_engine::render::{Headline, Overview, capabilities_note, grants};
use mcp_vet_engine::report::{
    CheckResult, Evidence, Outcome, Report, ReportFile, Status, Verdict, Warning, WarningId,
};
use mcp_vet_engine::rules::Group;
use mcp_vet_engine::{Language, reveal, say};

use super::{BAD, table};

pub(super) const GOOD: Style = AnsiColor::Green.on_default().bold();
pub(super) const UNSURE: Style = AnsiColor::Yellow.on_default().bold();
pub(super) const FAINT: Style = Style::new().dimmed();
const OPEN: Style = AnsiColor::Blue.on_default().bold();
const BOLD: Style = Style::new().bold();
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

pub(super) fn style_of(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Serious => BAD,
        Outcome::Weak => UNSURE,
        Outcome::TooLittleData => BOLD,
        Outcome::Incomplete => OPEN,
        Outcome::Verified => GOOD,
    }
}

/// The table names the lesser warnings, which most servers have.
fn needs_attention(report: &Report) -> bool {
    let is_lesser = |id| {
        use WarningId::{
            InstallScripts, SwitchedOff, ToolNameClash, ToolsFromSource, UnpinnedVersion,
        };
        matches!(
            id,
            UnpinnedVersion | ToolNameClash | ToolsFromSource | InstallScripts | SwitchedOff
        )
    };
    report.verdict != Verdict::Verified
        || !report.outages.is_empty()
        || report.breaks_policy()
        || report
            .warnings
            .iter()
            .any(|it| !is_lesser(it.id) || it.advice.is_some())
}

impl Page {
    fn file(&mut self, file: &ReportFile) -> fmt::Result {
        let mut reports: Vec<_> = file.reports.iter().collect();
        reports.sort_by_key(|report| report.rank());
        let is_single = reports.len() == 1 && file.unchecked.is_empty();
        let overview = Overview::of(&reports);
        if !is_single {
            table::write(&mut self.out, &reports, &file.unchecked, self.language)?;
            self.overview(&overview)?;
        }
        for report in &reports {
            if is_single || self.verbose {
                self.headline(report, is_single)?;
                self.capabilities(report)?;
                self.releases(report)?;
                self.checks(report)?;
                self.for_maintainers(report)?;
            } else if needs_attention(report) {
                self.headline(report, is_single)?;
            }
        }
        if !is_single && !self.verbose && !reports.is_empty() {
            let hint = self.language.pick(
                "--verbose shows each server in full.",
                "--verbose zeigt jeden Server ausführlich.",
            );
            writeln!(self.out, "{FAINT}{hint}{FAINT:#}")?;
        }
        let mut caveat = overview.caveat.iter().map(|it| it.text(self.language));
        caveat.try_for_each(|text| writeln!(self.out, "{FAINT}{text}{FAINT:#}"))
    }

    fn overview(&mut self, overview: &Overview) -> fmt::Result {
        let language = self.language;
        if let Some(together) = &overview.together {
            writeln!(
                self.out,
                "{UNSURE}!{UNSURE:#} {}\n",
                together.text(language)
            )?;
        }
        let Some(unpinned) = &overview.unpinned else {
            return Ok(());
        };
        let (text, id) = (unpinned.text(language), WarningId::UnpinnedVersion.key());
        writeln!(
            self.out,
            "{UNSURE}!{UNSURE:#} {text} {FAINT}[{id}]{FAINT:#}"
        )?;
        if !overview.pins.is_empty() {
            let label = language.pick("Pin them as", "Festlegen als");
            writeln!(
                self.out,
                "  → {label}: {}",
                reveal(&overview.pins.join(", "))
            )?;
        }
        writeln!(self.out)
    }

    fn headline(&mut self, report: &Report, is_single: bool) -> fmt::Result {
        let language = self.language;
        let headline = Headline::of(report, language);
        let style = style_of(headline.outcome);
        writeln!(
            self.out,
            "{style}{}{style:#}  {BOLD}{}{BOLD:#}",
            headline.title,
            report.subject.title()
        )?;
        let notes = [
            report.demo.then(say::from_demo),
            report.replayed.then(say::from_file),
        ];
        for note in notes.iter().flatten() {
            writeln!(self.out, "{UNSURE}{}{UNSURE:#}", note.text(language))?;
        }
        if let Some(outage) = &headline.outage {
            writeln!(self.out, "{OPEN}{outage}{OPEN:#}")?;
        }
        let policy_style = if report.breaks_policy() { BAD } else { BOLD };
        for note in report.policy_notes() {
            writeln!(
                self.out,
                "{policy_style}{}{policy_style:#}",
                note.text(language)
            )?;
        }
        writeln!(self.out, "{}", headline.advice)?;
        for cause in &headline.causes {
            if let Some(warning) = &cause.safeguard {
                self.warning(style, '•', warning)?;
                continue;
            }
            writeln!(self.out, "  {style}•{style:#} {}", cause.text)?;
            cause
                .evidence
                .iter()
                .try_for_each(|evidence| self.quote_and_link(evidence))?;
        }
        let is_left = |warning: &&Warning| is_single || !Overview::covers(warning);
        for warning in headline.warnings.iter().filter(is_left) {
            self.warning(UNSURE, '!', warning)?;
        }
        if let Some(link) = super::mistake_link(report) {
            let question = say::report_mistake().text(language);
            writeln!(self.out, "{FAINT}{question}: {}{FAINT:#}", reveal(&link))?;
        }
        writeln!(self.out)
    }

    fn warning(&mut self, style: Style, mark: char, warning: &Warning) -> fmt::Result {
        let (text, id) = (warning.message.text(self.language), warning.id.key());
        writeln!(
            self.out,
            "  {style}{mark}{style:#} {text} {FAINT}[{id}]{FAINT:#}"
        )?;
        for evidence in &warning.evidence {
            if evidence.message != warning.message {
                writeln!(self.out, "{INDENT}{}", evidence.message.text(self.language))?;
            }
            self.quote_and_link(evidence)?;
        }
        match &warning.advice {
            Some(advice) => writeln!(self.out, "{INDENT}→ {}", advice.text(self.language)),
            None => Ok(()),
        }
    }

    fn capabilities(&mut self, report: &Report) -> fmt::Result {
        let language = self.language;
        writeln!(
            self.out,
            "{BOLD}{}{BOLD:#}",
            language.pick("What it can do", "Was er kann")
        )?;
        for grant in grants(report, language) {
            writeln!(self.out, "  • {}", grant.text)?;
            for ground in &grant.grounds {
                writeln!(self.out, "{INDENT}{FAINT}{ground}{FAINT:#}")?;
            }
        }
        writeln!(
            self.out,
            "  {FAINT}{}{FAINT:#}\n",
            capabilities_note(report).text(language)
        )
    }

    fn releases(&mut self, report: &Report) -> fmt::Result {
        if report.releases.is_empty() {
            return Ok(());
        }
        let language = self.language;
        writeln!(
            self.out,
            "{BOLD}{}{BOLD:#}",
            language.pick("The release", "Die Version")
        )?;
        for release in &report.releases {
            writeln!(self.out, "  • {}", release.describe(language))?;
            for news in &release.news {
                writeln!(self.out, "{INDENT}{}", news.text(language))?;
            }
        }
        writeln!(self.out)
    }

    fn checks(&mut self, report: &Report) -> fmt::Result {
        let language = self.language;
        writeln!(self.out, "{}", report.tally(&report.date()).text(language))?;
        for part in report.subject.parts() {
            writeln!(self.out, "  {FAINT}{}{FAINT:#}", reveal(&part))?;
        }
        for group in Group::ALL {
            writeln!(self.out, "{BOLD}{}{BOLD:#}", group.title(language))?;
            let mut checks = report
                .checks
                .iter()
                .filter(|check| check.id.group() == group);
            checks.try_for_each(|check| self.check(check))?;
        }
        writeln!(self.out)
    }

    fn check(&mut self, check: &CheckResult) -> fmt::Result {
        let language = self.language;
        let (style, mark) = match check.status {
            Status::Pass => (GOOD, '✓'),
            Status::Partial => (UNSURE, '~'),
            Status::Fail => (BAD, '✗'),
            Status::Unavailable => (OPEN, '?'),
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
        let reason = check.reason.text(language);
        writeln!(
            self.out,
            "  {style}{mark}{style:#} {title:<27}{style}{status:<width$}{style:#}{points:>9}  {reason}"
        )?;
        let shows_all = self.verbose || !matches!(check.status, Status::Pass | Status::Skipped);
        for evidence in check
            .evidence
            .iter()
            .filter(|evidence| shows_all || evidence.quote.is_some())
        {
            if evidence.message != check.reason {
                let text = evidence.describe(language);
                let place = evidence
                    .location
                    .as_ref()
                    .map(ToString::to_string)
                    .filter(|place| !text.contains(place));
                writeln!(
                    self.out,
                    "{INDENT}{text}{}",
                    place.map(|place| format!(" ({place})")).unwrap_or_default()
                )?;
            }
            self.quote_and_link(evidence)?;
        }
        match &check.remedy {
            Some(remedy) if shows_all => writeln!(self.out, "{INDENT}→ {}", remedy.text(language)),
            _ => Ok(()),
        }
    }

    fn quote_and_link(&mut self, evidence: &Evidence) -> fmt::Result {
        if let Some(quote) = &evidence.quote {
            let flat = |text: &str| reveal(text).replace(['\n', '\t'], " ");
            let (before, text, after) =
                (flat(&quote.before), flat(&quote.text), flat(&quote.after));
            writeln!(self.out, "{INDENT}│ {before}{BAD}{text}{BAD:#}{after}")?;
            quote
                .decoded
                .iter()
                .try_for_each(|decoded| writeln!(self.out, "{INDENT}= {}", flat(decoded)))?;
        }
        evidence
            .url()
            .iter()
            .try_for_each(|url| writeln!(self.out, "{INDENT}{FAINT}{url}{FAINT:#}"))
    }

    fn for_maintainers(&mut self, report: &Report) -> fmt::Result {
        if report.verdict != Verdict::NotVerified || !report.subject.is_checkable() {
            return Ok(());
        }
        let language = self.language;
        writeln!(
            self.out,
            "{BOLD}{}{BOLD:#}",
            language.pick("For its maintainers", "Für die Betreuer")
        )?;
        for (holds, text) in report.worded_conditions(language) {
            let (style, mark) = match holds {
                Some(true) => (GOOD, '✓'),
                Some(false) => (BAD, '✗'),
                None => (OPEN, '?'),
            };
            writeln!(self.out, "  {style}{mark}{style:#} {text}")?;
        }
        writeln!(self.out, "{}", report.next_steps.message.text(language))?;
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
