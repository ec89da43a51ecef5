//! The link with which someone reports a wrong accusation.

use crate::encode_component;
use crate::report::{Evidence, Outcome, Report};

/// Mail programs and trackers cut longer addresses.
const FINDINGS_NAMED: usize = 2;
const QUOTE_CHARS: usize = 200;

/// None unless the report accuses or suspects the server. `report_url` is a tracker's form for a
/// new issue, or a mail address. Without one, the link starts a mail to whomever the user picks.
pub fn mistake_link(report: &Report, report_url: Option<&str>) -> Option<String> {
    let findings = findings(report);
    if findings.is_empty() || report.demo {
        return None;
    }
    let is_link = |url: &&str| {
        ["https://", "http://", "mailto:"]
            .iter()
            .any(|it| url.starts_with(it))
    };
    let address = report_url.filter(is_link).unwrap_or("mailto:");
    let [title_key, body_key] = match address {
        _ if address.starts_with("mailto:") => ["subject", "body"],
        _ if address.contains("/-/issues") => ["issue%5Btitle%5D", "issue%5Bdescription%5D"],
        _ => ["title", "body"],
    };
    let server = report.subject.main_part().unwrap_or_default();
    let facts = [
        format!("Server: {server}"),
        format!(
            "Checked on {} by mcp-vet {}",
            report.date(),
            env!("CARGO_PKG_VERSION")
        ),
    ];
    // Indented, a server's words are no Markdown.
    let lines = facts.into_iter().chain(findings);
    let body = String::from_iter(lines.map(|line| format!("    {}\n", line.replace('\n', " "))));
    Some(format!(
        "{address}{}{title_key}={}&{body_key}={}",
        if address.contains('?') { '&' } else { '?' },
        encode_component(&format!("Wrong finding: {server}")),
        encode_component(&format!("{body}\nWhy it is wrong:\n")),
    ))
}

fn findings(report: &Report) -> Vec<String> {
    let evidence = report.checks.iter().flat_map(|check| &check.evidence);
    let quoted = evidence.filter_map(quoted);
    let serious = report.checks.iter().filter(|check| check.serious);
    let serious = serious.map(|check| format!("{}: {}", check.id.key(), check.reason));
    let accusing = report.warnings.iter().filter(|warning| {
        matches!(
            warning.id.withholds(),
            Some(Outcome::Serious | Outcome::Weak)
        )
    });
    let accusing = accusing.map(|warning| format!("{}: {}", warning.id.key(), warning.message));
    let causes = serious.chain(accusing).take(FINDINGS_NAMED);
    causes
        .chain(quoted.take(FINDINGS_NAMED).flatten())
        .collect()
}

fn quoted(evidence: &Evidence) -> Option<[String; 3]> {
    let quote = evidence.quote.as_ref()?;
    Some([
        evidence.message.to_string(),
        format!(
            "Text: {}",
            String::from_iter(quote.text.chars().take(QUOTE_CHARS))
        ),
        format!(
            "Rule: {}, digest: {}",
            quote.rule,
            quote.digest.as_deref().unwrap_or("none")
        ),
    ])
}
