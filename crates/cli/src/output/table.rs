//! Several servers in a terminal, a line each.

use std::fmt::{self, Write};

use anstyle::Style;
use mcp_vet_engine::render::{Headline, Overview, capabilities_in_brief};
use mcp_vet_engine::report::{Report, Verdict};
use mcp_vet_engine::{Language, Subject};

use super::BAD;
use super::human::{UNSURE, style_of};

const NAME_COLUMNS: usize = 32;

struct Row {
    style: Style,
    outcome: &'static str,
    score: String,
    name: String,
    can: String,
    finding: String,
}

impl Row {
    fn of(report: &Report, language: Language) -> Self {
        let headline = Headline::of(report, language);
        let warnings = report.warnings.iter().filter(|it| !Overview::covers(it));
        let mut warnings = Vec::from_iter(warnings.map(|warning| warning.id.title(language)));
        warnings.dedup();
        Self {
            style: match report.breaks_policy() {
                true => BAD,
                false => style_of(headline.outcome),
            },
            outcome: headline.title,
            score: (report.shown_score().map(|score| score.to_string())).unwrap_or_default(),
            name: report.subject.title(),
            can: capabilities_in_brief(report, language),
            finding: match headline.main_finding() {
                "" => warnings.join(", "),
                finding => finding.to_owned(),
            },
        }
    }

    fn unchecked(subject: &Subject, language: Language) -> Self {
        let reasons = subject.unsupported.iter().map(|it| it.text(language));
        Self {
            style: UNSURE,
            outcome: language.pick("Not checked", "Nicht geprüft"),
            score: String::new(),
            name: subject.title(),
            can: String::new(),
            finding: Vec::from_iter(reasons).join(" "),
        }
    }
}

/// `reports` come with the worst first.
pub(super) fn write(
    out: &mut String,
    reports: &[&Report],
    unchecked: &[Subject],
    language: Language,
) -> fmt::Result {
    // What could not be checked stands before what was verified, so that it is not overlooked.
    let (others, verified) =
        reports.split_at(reports.partition_point(|report| report.verdict != Verdict::Verified));
    let of_report = |report: &&Report| Row::of(report, language);
    let rows: Vec<_> = (others.iter().map(of_report))
        .chain(
            unchecked
                .iter()
                .map(|subject| Row::unchecked(subject, language)),
        )
        .chain(verified.iter().map(of_report))
        .collect();
    let width = |cell: fn(&Row) -> &String| {
        let widths = rows.iter().map(|row| cell(row).chars().count());
        widths.max().unwrap_or(0).min(NAME_COLUMNS)
    };
    let (names, capabilities) = (width(|row| &row.name), width(|row| &row.can));
    for Row {
        style,
        outcome,
        score,
        name,
        can,
        finding,
    } in &rows
    {
        let line = format!(
            "{style}{outcome:<17}{style:#} {score:>3}  {name:<names$}  \
                 {can:<capabilities$}  {finding}"
        );
        writeln!(out, "{}", line.trim_end())?;
    }
    writeln!(out)
}
