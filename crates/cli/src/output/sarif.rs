//! Reports as SARIF 2.1.0, for code scanning.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use mcp_vet_engine::Subject;
use mcp_vet_engine::render::Headline;
use mcp_vet_engine::report::{
    CheckResult, Outcome, Report, ReportFile, Status, Verdict, Warning, WarningId,
};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Language, say};
use serde_json::{Value, json};
use sha2::{Digest, Sha256};

use super::places::Places;

const SCHEMA: &str =
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
const VERDICT: &str = "verdict";
const POLICY: &str = "policy";
const NOT_CHECKED: &str = "not_checked";

pub(super) const NOT_APPROVED: &str = "not_approved";
pub(super) const CHANGED: &str = "changed";

/// One result, before it has a place.
pub(super) struct Alert {
    pub(super) rule: String,
    pub(super) level: &'static str,
    pub(super) lines: Vec<String>,
}

/// A server, the file that named it, and what there is to say about it.
pub(super) struct Server<'a> {
    pub(super) subject: &'a Subject,
    pub(super) target: String,
    pub(super) named_in: Option<&'a Path>,
    pub(super) alerts: Vec<Alert>,
}

pub(super) fn of_reports(
    file: &ReportFile,
    origins: &[Option<PathBuf>],
    language: Language,
) -> Value {
    let checked = file.reports.iter().map(|report| {
        (
            &report.subject,
            report.target.to_string(),
            alerts(report, language),
        )
    });
    let unchecked = file.unchecked.iter().map(|subject| {
        (
            subject,
            subject.target(),
            vec![unchecked(subject, language)],
        )
    });
    let servers = checked.chain(unchecked).zip(origins);
    let servers = servers.map(|((subject, target, alerts), origin)| Server {
        subject,
        target,
        named_in: origin.as_deref(),
        alerts,
    });
    let summary = |report: &Report| {
        json!({
            "target": report.target,
            "verdict": report.verdict,
            "outcome": report.outcome,
            "withheld_by": report.withheld_by,
            "score": report.score,
            "capabilities": report.capabilities,
            "demo": report.demo,
            "replayed": report.replayed,
        })
    };
    log(
        servers,
        json!({ "servers": file.reports.iter().map(summary).collect::<Vec<_>>() }),
        language,
    )
}

pub(super) fn log<'a>(
    servers: impl IntoIterator<Item = Server<'a>>,
    properties: Value,
    language: Language,
) -> Value {
    let mut rules: Vec<_> = CheckId::ALL.iter().map(|id| id.key().to_owned()).collect();
    let (mut places, mut results, mut repeats) = (Places::new(), Vec::new(), HashMap::new());
    for Server {
        subject,
        target,
        named_in,
        alerts,
    } in servers
    {
        let place = places.of(subject, &target, named_in);
        for Alert { rule, level, lines } in alerts {
            let index = rules
                .iter()
                .position(|known| *known == rule)
                .unwrap_or(rules.len());
            rules.extend((index == rules.len()).then(|| rule.clone()));
            // Without line or wording, so that an alert stays the same alert while its cause lasts.
            let identity = format!(
                "{}\n{target}\n{rule}",
                subject.name.as_deref().unwrap_or_default()
            );
            let repeat = repeats
                .entry(identity.clone())
                .and_modify(|count| *count += 1)
                .or_insert(1);
            let fingerprint = format!("{:.32x}:{repeat}", Sha256::digest(identity));
            let text = escape(&format!("{}: {}", subject.title(), lines.join("\n")));
            results.push(json!({
                "ruleId": rule,
                "ruleIndex": index,
                "level": level,
                "message": { "text": text },
                "locations": [{ "physicalLocation": {
                    "artifactLocation": { "uri": place.uri, "uriBaseId": "%SRCROOT%" },
                    "region": { "startLine": place.line },
                }}],
                // GitHub's upload works out `primaryLocationLineHash`, and warns of any that it finds.
                "partialFingerprints": { "server/v1": fingerprint },
            }));
        }
    }

    json!({
        "$schema": SCHEMA,
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": {
                "name": "mcp-vet",
                "version": env!("CARGO_PKG_VERSION"),
                "fullDescription": { "text": say::caveat().text(language) },
                "rules": rules.iter().map(|id| rule(id, language)).collect::<Vec<_>>(),
            }},
            "results": results,
            "properties": properties,
        }],
    })
}

fn rule(id: &str, language: Language) -> Value {
    let (title, description) = match (CheckId::ALL.iter().find(|check| check.key() == id), id) {
        (Some(check), _) => (
            check.title(language).to_owned(),
            check.description(language),
        ),
        (_, VERDICT) => (
            language.pick("Verdict", "Urteil").to_owned(),
            language.pick(
                "The server is not verified, or its check is incomplete.",
                "Der Server ist nicht verifiziert, oder seine Prüfung ist unvollständig.",
            ),
        ),
        (_, NOT_APPROVED) => (
            language
                .pick("Not approved", "Nicht freigegeben")
                .to_owned(),
            language.pick(
                "The server is not as the lock file approves it.",
                "Der Server entspricht nicht der Freigabe in der Lock-Datei.",
            ),
        ),
        (_, POLICY) => (
            language.pick("Policy", "Richtlinie").to_owned(),
            language.pick(
                "The server breaks a rule of the policy in the settings.",
                "Der Server verletzt eine Regel der Richtlinie in den Einstellungen.",
            ),
        ),
        (_, CHANGED) => (
            language.pick("Changed", "Geändert").to_owned(),
            language.pick(
                "The two versions differ.",
                "Die beiden Versionen unterscheiden sich.",
            ),
        ),
        (_, NOT_CHECKED) => (
            language.pick("Not checked", "Nicht geprüft").to_owned(),
            language.pick(
                "The entry names nothing that can be checked.",
                "Der Eintrag nennt nichts, was sich prüfen lässt.",
            ),
        ),
        _ if let Ok(warning) = id.parse::<WarningId>()
            && warning.is_safeguard() =>
        {
            let meaning = language.pick(
                "A safeguard, which withholds the mark whatever the score.",
                "Eine Schutzregel, die das Siegel unabhängig von der Wertung verweigert.",
            );
            (warning.title(language).to_owned(), meaning)
        }
        _ => (
            id.parse::<WarningId>()
                .map_or(id, |warning| warning.title(language))
                .to_owned(),
            language.pick(
                "Worth knowing, whatever the verdict.",
                "Wissenswert, unabhängig vom Urteil.",
            ),
        ),
    };
    json!({
        "id": id,
        "shortDescription": { "text": title },
        "fullDescription": { "text": description },
        "help": { "text": format!("{description} {}", say::caveat().text(language)) },
    })
}

fn alerts(report: &Report, language: Language) -> Vec<Alert> {
    let mut alerts: Vec<_> = report
        .checks
        .iter()
        .filter_map(|check| about_check(check, language))
        .collect();
    alerts.extend(
        report
            .warnings
            .iter()
            .map(|warning| about_warning(warning, language)),
    );
    alerts.extend(report.policy_violations.iter().map(|violation| Alert {
        rule: POLICY.to_owned(),
        level: "error",
        lines: vec![violation.message.text(language)],
    }));
    if report.verdict != Verdict::Verified {
        let headline = Headline::of(report, language);
        let first = format!("{}. {}", headline.title, headline.advice);
        let level = match headline.outcome {
            Outcome::Serious | Outcome::Weak => "error",
            Outcome::TooLittleData | Outcome::Incomplete | Outcome::Verified => "warning",
        };
        let causes = headline.causes.into_iter().map(|cause| cause.text);
        let lines = [first]
            .into_iter()
            .chain(headline.outage)
            .chain(causes)
            .collect();
        alerts.insert(
            0,
            Alert {
                rule: VERDICT.to_owned(),
                level,
                lines,
            },
        );
    }
    for note in [
        report.demo.then(say::from_demo),
        report.replayed.then(say::from_file),
    ]
    .into_iter()
    .flatten()
    {
        alerts
            .iter_mut()
            .for_each(|alert| alert.lines.push(note.text(language)));
    }
    alerts
}

fn about_warning(warning: &Warning, language: Language) -> Alert {
    let evidence = warning.evidence.iter().map(|evidence| &evidence.message);
    let messages = [&warning.message]
        .into_iter()
        .chain(evidence)
        .chain(&warning.advice);
    Alert {
        rule: warning.id.key().to_owned(),
        level: match warning.id.withholds() {
            Some(Outcome::Serious) => "error",
            _ => "warning",
        },
        lines: messages.map(|message| message.text(language)).collect(),
    }
}

fn about_check(check: &CheckResult, language: Language) -> Option<Alert> {
    let level = match check.status {
        Status::Pass | Status::Skipped => return None,
        Status::Fail if check.serious => "error",
        Status::Fail => "warning",
        Status::Partial | Status::Unavailable => "note",
    };
    let mut lines = vec![check.reason.text(language)];
    for evidence in &check.evidence {
        let text = (evidence.message != check.reason).then(|| evidence.describe(language));
        let quote = evidence
            .quote
            .as_ref()
            .map(|quote| format!("“{}”", quote.text.replace('\n', " ")));
        let parts = [text, quote, evidence.url().map(str::to_owned)];
        lines.push(parts.into_iter().flatten().collect::<Vec<_>>().join(" "));
    }
    lines.extend(check.remedy.as_ref().map(|remedy| remedy.text(language)));
    lines.retain(|line| !line.is_empty());
    Some(Alert {
        rule: check.id.key().to_owned(),
        level,
        lines,
    })
}

fn unchecked(subject: &Subject, language: Language) -> Alert {
    let reasons = subject
        .unsupported
        .iter()
        .map(|reason| reason.text(language));
    let lines = [language.pick("Not checked.", "Nicht geprüft.").to_owned()]
        .into_iter()
        .chain(reasons)
        .collect();
    Alert {
        rule: NOT_CHECKED.to_owned(),
        level: "warning",
        lines,
    }
}

/// In a message, braces are placeholders (section 3.11.5) and brackets are links (3.11.6).
fn escape(text: &str) -> String {
    text.replace('\\', "\\\\")
        .replace('[', "\\[")
        .replace(']', "\\]")
        .replace('{', "{{")
        .replace('}', "}}")
}
