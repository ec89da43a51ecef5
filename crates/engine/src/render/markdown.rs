use std::fmt::Write;

use crate::internal::history::{Change, Edit};
use crate::internal::report::{Evidence, Report, ReportFile, Status};
use crate::{Language, Message, reveal, say};

/// Reports as GitHub-flavoured Markdown, in which a server's text stays text.
pub fn markdown(file: &ReportFile, language: Language) -> String {
    let mut out = String::new();
    for report in &file.reports {
        let _ = write_report(&mut out, report, language);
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
    out + &format!("> {}\n", say::caveat().text(language))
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

fn write_report(out: &mut String, report: &Report, language: Language) -> std::fmt::Result {
    let word = |message: &Message| escape(&message.text(language));
    writeln!(
        out,
        "## {}: {}\n",
        escape(&report.subject.title()),
        report.verdict.title(language)
    )?;
    let notes = [
        report.demo.then(say::from_demo),
        report.replayed.then(say::from_file),
    ];
    notes
        .iter()
        .flatten()
        .try_for_each(|note| writeln!(out, "**{}**\n", word(note)))?;
    let score = report
        .score
        .map_or("–".to_owned(), |score| score.to_string());
    let (checked, date) = (report.checked, report.date());
    let line = language.pick(
        format!("Score {score}, with {checked} of 100 points checked on {date}."),
        format!("Wertung {score}, bei {checked} von 100 geprüften Punkten am {date}."),
    );
    writeln!(out, "{line}\n")?;
    for part in report.subject.parts() {
        writeln!(out, "- {}", escape(&part))?;
    }
    for warning in &report.warnings {
        writeln!(
            out,
            "- **{}:** {}",
            language.pick("Warning", "Warnung"),
            word(&warning.message)
        )?;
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

fn write_evidence(out: &mut String, evidence: &Evidence, language: Language) -> std::fmt::Result {
    write!(out, "  - {}", escape(&evidence.message.text(language)))?;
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
        .try_for_each(|url| write!(out, " ([{}](<{url}>))", language.pick("source", "Quelle")))?;
    writeln!(out)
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
