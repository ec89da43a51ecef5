use std::fmt::Write;

use super::{Headline, Overview, capabilities_in_brief, capabilities_note, grants};
use crate::Sort;
use crate::report::{Evidence, Report, ReportFile, Status, Verdict, Warning};
use crate::snapshot::{Change, Edit};
use crate::{Language, Message, reveal, say};

/// Reports as GitHub-flavoured Markdown, in which a server's text stays text.
pub fn markdown(file: &ReportFile, language: Language) -> String {
    let mut out = String::new();
    let mut worst_first: Vec<_> = file.reports.iter().collect();
    worst_first.order_by_key(|report| report.rank());
    let (overview, is_one_of_many) = (Overview::of(&worst_first), worst_first.len() > 1);
    if is_one_of_many {
        let _ = write_table(&mut out, &worst_first, language)
            .and_then(|()| write_overview(&mut out, &overview, language));
    }
    for report in worst_first {
        let _ = write_headline(&mut out, report, is_one_of_many, language)
            .and_then(|()| write_details(&mut out, report, language));
    }
    for subject in &file.unchecked {
        let _ = writeln!(
            out,
            "## {}: {}\n",
            escape(&subject.title()),
            language.pick("Not checked", "Nicht geprüft")
        );
        subject
            .unsupported
            .iter()
            .for_each(|reason| out += &format!("{}\n\n", escape(&reason.text(language))));
    }
    if let Some(caveat) = overview.caveat {
        let _ = writeln!(out, "> {}", caveat.text(language));
    }
    out
}

/// What changed since the last result, as a Markdown list.
pub fn markdown_changes(changes: &[Change], language: Language) -> String {
    let mut out = String::new();
    for change in changes {
        let edits = change.diff.iter().map(|edit| match edit {
            Edit::Kept(text) => escape(text),
            Edit::Removed(text) => format!("<del>{}</del>", escape(text)),
            Edit::Added(text) => format!("<ins>{}</ins>", escape(text)),
        });
        let line = format!(
            "- {} {}",
            escape(&change.message.text(language)),
            edits.collect::<String>()
        );
        let _ = writeln!(out, "{}", line.trim_end());
    }
    out
}

fn write_table(out: &mut String, reports: &[&Report], language: Language) -> std::fmt::Result {
    let header = language.pick(
        "| Server | Outcome | What it can do | Main finding |",
        "| Server | Ergebnis | Was er kann | Wichtigster Befund |",
    );
    writeln!(out, "{header}\n|---|---|---|---|")?;
    for report in reports {
        let headline = Headline::of(report, language);
        let (server, finding) = (
            escape(&report.subject.title()),
            escape(headline.main_finding()),
        );
        let (outcome, can) = (headline.title, capabilities_in_brief(report, language));
        writeln!(out, "| {server} | {outcome} | {can} | {finding} |")?;
    }
    writeln!(out)
}

fn write_overview(out: &mut String, overview: &Overview, language: Language) -> std::fmt::Result {
    for note in overview.together.iter().chain(&overview.unpinned) {
        writeln!(out, "{}\n", escape(&note.text(language)))?;
    }
    if !overview.pins.is_empty() {
        let label = language.pick("Pin them as", "Festlegen als");
        writeln!(out, "{label}: {}\n", escape(&overview.pins.join(", ")))?;
    }
    Ok(())
}

fn write_headline(
    out: &mut String,
    report: &Report,
    is_one_of_many: bool,
    language: Language,
) -> std::fmt::Result {
    let word = |message: &Message| escape(&message.text(language));
    let headline = Headline::of(report, language);
    match report.subject.title().as_str() {
        "" => writeln!(out, "## {}\n", headline.title)?,
        server => writeln!(out, "## {}: {}\n", escape(server), headline.title)?,
    }
    let notes = [
        report.demo.then(say::from_demo),
        report.replayed.then(say::from_file),
    ];
    for note in notes.iter().flatten() {
        writeln!(out, "**{}**\n", word(note))?;
    }
    if let Some(outage) = &headline.outage {
        writeln!(out, "{}\n", escape(outage))?;
    }
    for note in report.policy_notes() {
        writeln!(out, "**{}**\n", word(&note))?;
    }
    writeln!(out, "**{}**\n", escape(&headline.advice))?;
    for cause in &headline.causes {
        write!(out, "- {}", escape(&cause.text))?;
        cause
            .evidence
            .iter()
            .try_for_each(|evidence| write_quote_and_link(out, evidence, language))?;
        writeln!(out)?;
        if let Some(warning) = &cause.safeguard {
            write_grounds(out, warning, language)?;
        }
    }
    let label = language.pick("Warning", "Warnung");
    let is_left = |warning: &&Warning| !(is_one_of_many && Overview::covers(warning));
    for warning in headline.warnings.iter().filter(is_left) {
        writeln!(out, "- **{label}:** {}", word(&warning.message))?;
        write_grounds(out, warning, language)?;
    }
    writeln!(
        out,
        "\n### {}\n",
        language.pick("What it can do", "Was er kann")
    )?;
    for grant in grants(report, language) {
        writeln!(out, "- {}", escape(&grant.text))?;
        for ground in &grant.grounds {
            writeln!(out, "  - {}", escape(ground))?;
        }
    }
    writeln!(out, "\n{}", word(&capabilities_note(report)))?;
    if !report.releases.is_empty() {
        writeln!(
            out,
            "\n### {}\n",
            language.pick("The release", "Die Version")
        )?;
    }
    for release in &report.releases {
        writeln!(out, "- {}", escape(&release.describe(language)))?;
        for news in &release.news {
            writeln!(out, "  - {}", word(news))?;
        }
    }
    Ok(())
}

fn write_details(out: &mut String, report: &Report, language: Language) -> std::fmt::Result {
    let word = |message: &Message| escape(&message.text(language));
    writeln!(
        out,
        "\n### {}\n",
        language.pick("The checks", "Die Prüfungen")
    )?;
    writeln!(out, "{}\n", word(&report.tally(&report.date())))?;
    for part in report.subject.parts() {
        writeln!(out, "- {}", escape(&part))?;
    }
    let header = language.pick(
        "| Check | Status | Points | Reason |",
        "| Prüfung | Status | Punkte | Grund |",
    );
    writeln!(out, "\n{header}\n|---|---|--:|---|")?;
    for check in &report.checks {
        let points = if check.status.counts() {
            format!("{}/{}", check.earned, check.weight)
        } else {
            "–".to_owned()
        };
        let (title, status) = (check.id.title(language), check.status_title(language));
        writeln!(
            out,
            "| {title} | {status} | {points} | {} |",
            word(&check.reason)
        )?;
    }
    if report.verdict == Verdict::NotVerified {
        writeln!(
            out,
            "\n### {}",
            language.pick("For its maintainers", "Für die Betreuer")
        )?;
    }
    writeln!(out, "\n{}\n", word(&report.next_steps.message))?;
    for step in &report.next_steps.steps {
        let messages: Vec<_> = step.messages.iter().map(word).collect();
        writeln!(
            out,
            "- {}: {}",
            step.check.title(language),
            messages.join(" ")
        )?;
    }
    writeln!(
        out,
        "\n<details><summary>{}</summary>\n",
        language.pick("Evidence", "Belege")
    )?;
    for check in report
        .checks
        .iter()
        .filter(|check| check.status != Status::Skipped)
    {
        writeln!(out, "- **{}**", check.id.title(language))?;
        check
            .evidence
            .iter()
            .try_for_each(|evidence| write_evidence(out, evidence, language))?;
        check
            .remedy
            .iter()
            .try_for_each(|remedy| writeln!(out, "  - *{}*", word(remedy)))?;
    }
    writeln!(out, "\n</details>\n")
}

/// A warning's evidence and advice, below it.
fn write_grounds(out: &mut String, warning: &Warning, language: Language) -> std::fmt::Result {
    for evidence in &warning.evidence {
        write_evidence(out, evidence, language)?;
    }
    let mut advice = warning.advice.iter();
    advice.try_for_each(|advice| writeln!(out, "  - *{}*", escape(&advice.text(language))))
}

fn write_evidence(out: &mut String, evidence: &Evidence, language: Language) -> std::fmt::Result {
    write!(out, "  - {}", escape(&evidence.describe(language)))?;
    write_quote_and_link(out, evidence, language)?;
    writeln!(out)
}

fn write_quote_and_link(
    out: &mut String,
    evidence: &Evidence,
    language: Language,
) -> std::fmt::Result {
    if let Some(quote) = &evidence.quote {
        write!(out, " “{}”", escape(&quote.text))?;
        quote
            .decoded
            .iter()
            .try_for_each(|decoded| write!(out, " → “{}”", escape(decoded)))?;
    }
    evidence
        .url()
        .iter()
        .try_for_each(|url| write!(out, " ([{}](<{url}>))", evidence.link_title(language)))
}

/// Text as Markdown that says just that. Also keeps GitHub from making links, mentions and emoji
/// out of it.
pub fn escape(text: &str) -> String {
    let mut escaped = String::new();
    for c in reveal(text).chars() {
        match c {
            '\n' | '\t' => escaped.push(' '),
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '&' => escaped += "&amp;",
            '@' => escaped += "@<!---->",
            '.' if escaped
                .get(escaped.len().saturating_sub(3)..)
                .is_some_and(|end| end.eq_ignore_ascii_case("www")) =>
            {
                escaped += "<!---->."
            }
            '/' if escaped.ends_with(':') => escaped += "<!---->/",
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '!' | '$' => {
                escaped.extend(['\\', c])
            }
            _ => escaped.push(c),
        }
    }
    escaped
}
