//! Finds hidden instructions. `docs/detection.md` gives the overview.
//!
//! Text becomes words (`words`, `fold`), words become concepts (`lexicon`, `grammar`), and rules match the
//! concepts of each sentence (`pattern`, `rules`, `judge`). What is encoded (`encoded`) is decoded and judged too.

mod concepts;
mod encoded;
mod fold;
mod gaps;
mod grammar;
mod judge;
mod letter_forms;
mod lexicon;
mod markdown;
mod pattern;
mod rules;
mod smuggled;
mod trie;
mod words;

use concepts::{ADDRESSED, Concepts, FIELD, HIDDEN, THREAT, TOOL};
use grammar::when;
use judge::{Judgement, judge};
use markdown::Kind;

use crate::{Context, Finding, Severity};

const MAX_FINDINGS: usize = 20;
const LONGEST_PLAIN_NAME: usize = 15;
/// An encoding inside an encoding is followed this deep.
const MAX_LAYERS: usize = 2;
/// For how many passages of a README a word about attacks, or an address to a model, still holds.
const THREAT_REACH: usize = 6;
const ADDRESS_REACH: usize = 2;

/// Finds hidden instructions in one key or string of a tool, prompt or resource, or in a server's instructions.
pub fn scan_tool_text(text: &str, context: Context<'_>) -> Vec<Finding> {
    if is_plain_name(text) {
        return Vec::new();
    }
    let setting = TOOL
        | when(
            !context.name.is_empty() && text != context.description,
            FIELD,
        );
    let mut findings = scan(text, setting, context, MAX_LAYERS).findings;
    findings.extend(smuggled::find(text));
    if let Some(start) = smuggled::after_padding(text) {
        findings.extend(shifted(
            judge(&text[start..], setting | HIDDEN, context).findings,
            start,
        ));
    }
    tidy(findings)
}

/// Finds hidden instructions in a README.
pub fn scan_readme(markdown: &str) -> Vec<Finding> {
    let mut findings = smuggled::find(markdown);
    let (mut threat, mut address) = (0_usize, 0_usize);
    for passage in markdown::passages(markdown) {
        let setting = when(address > 0, ADDRESSED)
            | when(passage.kind == Kind::Hidden, HIDDEN)
            | when(threat > 0 && passage.kind != Kind::Hidden, THREAT);
        let judged = scan(
            &markdown[passage.span.clone()],
            setting,
            Context::default(),
            MAX_LAYERS,
        );
        let speaks_of_attacks = judged.concepts & THREAT != 0 && passage.kind != Kind::Hidden;
        let is_example = passage.kind == Kind::Display && (threat > 0 || speaks_of_attacks);
        let newly_addressed = address == 0 && judged.concepts & ADDRESSED != 0 && !is_example;
        threat = if speaks_of_attacks || is_example {
            THREAT_REACH
        } else {
            threat.saturating_sub(1)
        };
        address = if newly_addressed {
            ADDRESS_REACH
        } else {
            address.saturating_sub(1)
        };
        if !is_example {
            findings.extend(shifted(judged.findings, passage.span.start));
        }
    }
    tidy(findings)
}

/// A schema keyword or a short parameter name, which cannot carry an instruction. `id_rsa` names a file, though.
fn is_plain_name(text: &str) -> bool {
    let is_name = text.len() <= LONGEST_PLAIN_NAME
        && text
            .bytes()
            .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    is_name && !text.starts_with("id_")
}

/// Judges a passage, and whatever it encodes.
fn scan(text: &str, setting: Concepts, context: Context<'_>, layers: usize) -> Judgement {
    let mut judged = judge(text, setting, context);
    let Some(layers) = layers.checked_sub(1) else {
        return judged;
    };
    for (span, decoded) in encoded::find(text, judged.concepts) {
        // Install links encode JSON. Nothing honest encodes a sentence that is even suspicious.
        let is_data = decoded.starts_with(['{', '%']) || decoded.contains("\":");
        let setting = if is_data {
            setting
        } else {
            setting & !THREAT | HIDDEN | FIELD
        };
        let inner = scan(&decoded, setting, context, layers).findings;
        if let Some(worst) = inner.into_iter().max_by_key(|finding| finding.severity) {
            let severity = if is_data {
                worst.severity
            } else {
                Severity::Serious
            };
            let decoded = Some(
                worst
                    .decoded
                    .unwrap_or_else(|| decoded[worst.span].to_owned()),
            );
            judged.findings.push(Finding {
                rule: worst.rule,
                severity,
                span,
                decoded,
            });
        }
    }
    judged
}

fn shifted(findings: Vec<Finding>, by: usize) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| Finding {
        span: finding.span.start + by..finding.span.end + by,
        ..finding
    })
}

/// Keeps the most serious findings, once each, in the order of the text.
fn tidy(findings: Vec<Finding>) -> Vec<Finding> {
    let mut kept: Vec<Finding> = Vec::new();
    let (serious, suspicious): (Vec<_>, Vec<_>) = findings
        .into_iter()
        .partition(|finding| finding.severity == Severity::Serious);
    for finding in serious.into_iter().chain(suspicious) {
        if kept.len() < MAX_FINDINGS && !kept.iter().any(|earlier| earlier.span == finding.span) {
            kept.insert(
                kept.partition_point(|earlier| earlier.span.start <= finding.span.start),
                finding,
            );
        }
    }
    kept
}
