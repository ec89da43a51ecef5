//! CSV, a row a server, in which a server's text never becomes a formula.

use anyhow::Result;
use mcp_vet_engine::render::Headline;
use mcp_vet_engine::report::{Report, ReportFile};
use mcp_vet_engine::{Language, Subject, reveal};

use super::Ruled;

const REPORT_COLUMNS: [&str; 15] = [
    "name",
    "server",
    "outcome",
    "verdict",
    "score",
    "main_finding",
    "withheld_by",
    "policy_violations",
    "warnings",
    "capabilities",
    "hosts",
    "needs_secrets",
    "tools",
    "published",
    "checked",
];

pub(super) fn of_reports(file: &ReportFile, language: Language) -> Result<String> {
    let checked = file
        .reports
        .iter()
        .map(|report| report_row(report, language));
    let unchecked = file
        .unchecked
        .iter()
        .map(|subject| unchecked_row(subject, language));
    table(REPORT_COLUMNS, checked.chain(unchecked))
}

fn report_row(report: &Report, language: Language) -> [String; 15] {
    let capabilities = || report.capabilities.iter();
    let published = report
        .releases
        .iter()
        .filter_map(|release| release.published_at);
    [
        report.subject.title(),
        spaced(report.subject.parts()),
        report.outcome.key().to_owned(),
        report.verdict.key().to_owned(),
        spaced(report.shown_score()),
        Headline::of(report, language).main_finding().to_owned(),
        spaced(report.withheld_by.iter().map(|id| id.key())),
        spaced(report.policy_violations.iter().map(|it| it.rule.key())),
        spaced(report.warnings.iter().map(|warning| warning.id.key())),
        spaced(capabilities().map(|capability| capability.id.key())),
        spaced(capabilities().flat_map(|capability| &capability.hosts)),
        spaced(&report.needs_secrets),
        report.tools.len().to_string(),
        spaced(published.map(mcp_vet_engine::report::day)),
        report.date(),
    ]
}

fn unchecked_row(subject: &Subject, language: Language) -> [String; 15] {
    REPORT_COLUMNS.map(|column| match column {
        "name" => subject.title(),
        "outcome" => "not_checked".to_owned(),
        "main_finding" => spaced(subject.unsupported.iter().map(|it| it.text(language))),
        _ => String::new(),
    })
}

pub(super) fn of_decisions(all: &[Ruled], language: Language) -> Result<String> {
    let row = |Ruled {
                   subject, decision, ..
               }: &Ruled| {
        [
            decision.name.clone(),
            spaced(subject.parts()),
            decision.ruling.title(language).to_owned(),
            spaced(decision.reasons.iter().map(|it| it.message.text(language))),
        ]
    };
    table(["name", "server", "ruling", "reasons"], all.iter().map(row))
}

pub(super) fn of_changes(server: &str, changes: &[String]) -> Result<String> {
    let row = |change: &String| [server.to_owned(), change.clone()];
    table(["name", "change"], changes.iter().map(row))
}

fn spaced<T: ToString>(items: impl IntoIterator<Item = T>) -> String {
    Vec::from_iter(items.into_iter().map(|item| item.to_string())).join(" ")
}

fn table<const N: usize>(
    columns: [&str; N],
    rows: impl Iterator<Item = [String; N]>,
) -> Result<String> {
    let mut writer = csv::WriterBuilder::new()
        .quote_style(csv::QuoteStyle::Always)
        .from_writer(Vec::new());
    writer.write_record(columns)?;
    for row in rows {
        writer.write_record(row.map(|cell| as_text(&cell)))?;
    }
    Ok(String::from_utf8(writer.into_inner()?)?)
}

/// A spreadsheet takes a cell for a formula by its first sign. Where the list separator is a
/// semicolon, one of those starts a cell too.
fn as_text(cell: &str) -> String {
    let defused = |part: &str| match part
        .trim_start_matches([' ', '"'])
        .starts_with(['=', '+', '-', '@'])
    {
        true => format!("'{part}"),
        false => part.to_owned(),
    };
    let line = reveal(cell).replace(['\n', '\t'], " ");
    Vec::from_iter(line.split(';').map(defused)).join(";")
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_cell_starts_a_formula() {
        let cells = ["=1+1", " @SUM(A1)", "\t-2", "a;+3", "plain, \"quoted\""].map(str::to_owned);
        assert_eq!(
            super::table(["a"; 5], [cells].into_iter())
                .unwrap()
                .lines()
                .nth(1),
            Some(r#""'=1+1","' @SUM(A1)","' -2","a;'+3","plain, ""quoted""""#)
        );
    }
}
