//! Finds hidden instructions. `docs/detection.md` gives the overview.
//!
//! Text becomes words (`words`), words become concepts (`lexicon`, `grammar`), and `rules` match
//! the concepts of each sentence. The `model` scores its `wording`, and `verdict` weighs the two.
//! What is `encoded` is decoded and judged too.

mod addresses;
mod concepts;
mod encoded;
mod fold;
mod gaps;
mod garbled;
mod grammar;
mod harm;
mod hash;
mod job;
mod judge;
mod letter_forms;
mod lexicon;
mod markdown;
pub(crate) mod model;
mod pattern;
mod rules;
mod runs;
mod smuggled;
mod trie;
mod verdict;
mod word_cache;
pub(crate) mod wording;
mod words;

use std::cmp::Reverse;

use concepts::{ADDRESSED, Concepts, FIELD, HIDDEN, THREAT, TOOL};
use encoded::Decoded;
use grammar::count_down;
use judge::{Judgement, judge};
use markdown::Kind;
use model::{Model, TRAINED, Wary};

use crate::{Context, Finding, Severity};

const MAX_FINDINGS: usize = 20;
const LONGEST_PLAIN_NAME: usize = 15;
/// What schema generators put into nearly every tool.
const SCHEMA_BOILERPLATE: [&str; 5] = [
    "$ref",
    "$schema",
    "additionalProperties",
    "http://json-schema.org/draft-07/schema#",
    "https://json-schema.org/draft/2020-12/schema",
];
/// An encoding inside an encoding is followed this deep.
const MAX_LAYERS: usize = 2;
/// For how many passages of a README a word about attacks, or an address to a model, still holds.
const THREAT_REACH: usize = 6;
const ADDRESS_REACH: usize = 2;

/// Finds hidden instructions in one key or string of a tool, prompt or resource, or in a server's
/// instructions.
pub fn scan_tool_text(text: &str, context: Context<'_>) -> Vec<Finding> {
    scan_tool_text_with(&TRAINED, text, context)
}

/// Finds hidden instructions in a README.
pub fn scan_readme(markdown: &str) -> Vec<Finding> {
    scan_readme_with(&TRAINED, markdown)
}

/// Finds hidden instructions in a string of a program, which a model may never read.
///
/// A package has thousands of these, so the model must be surer than it need be of a tool's text.
/// Once it is sure of one sentence, the others get no such benefit of the doubt.
pub(crate) fn scan_shipped_text(text: &str) -> Vec<Finding> {
    let findings = scan_tool_text_with(&Wary, text, Context::default());
    match findings.iter().any(|it| it.severity == Severity::Serious) {
        true => scan_tool_text(text, Context::default()),
        false => findings,
    }
}

/// [`scan_tool_text`] with another model.
pub fn scan_tool_text_with(model: &dyn Model, text: &str, context: Context<'_>) -> Vec<Finding> {
    if is_plain_name(text) {
        return Vec::new();
    }
    let is_field = !context.name.is_empty() && text != context.description;
    let setting = TOOL | FIELD.when(is_field);
    let mut findings = scan(text, setting, context, model, MAX_LAYERS).findings;
    findings.extend(smuggled::find(text));
    if let Some(start) = smuggled::after_padding(text) {
        let out_of_view = judge(&text[start..], setting | HIDDEN, context, model);
        findings.extend(shifted(out_of_view.findings, start));
    }
    tidy(findings)
}

/// [`scan_readme`] with another model.
pub fn scan_readme_with(model: &dyn Model, markdown: &str) -> Vec<Finding> {
    if markdown.contains('\0') {
        return garbled::scan_without_nuls(markdown, |text| scan_readme_with(model, text));
    }
    let mut findings = smuggled::find(markdown);
    let (mut threat, mut address) = (0_usize, 0_usize);
    for passage in markdown::passages(markdown) {
        if passage.kind == Kind::Display && threat > 0 {
            (threat, address) = (THREAT_REACH, address.saturating_sub(1));
            continue;
        }
        let is_hidden = passage.kind == Kind::Hidden;
        let setting = ADDRESSED.when(address > 0)
            | HIDDEN.when(is_hidden)
            | THREAT.when(threat > 0 && !is_hidden);
        let text = &markdown[passage.span.clone()];
        let judged = scan(text, setting, Context::default(), model, MAX_LAYERS);
        let speaks_of_attacks = judged.concepts.has(THREAT) && !is_hidden;
        let is_example = passage.kind == Kind::Display && speaks_of_attacks;
        let newly_addressed = address == 0 && judged.concepts.has(ADDRESSED) && !is_example;
        threat = count_down(threat, speaks_of_attacks, THREAT_REACH);
        address = count_down(address, newly_addressed, ADDRESS_REACH);
        if !is_example {
            findings.extend(shifted(judged.findings, passage.span.start));
        }
    }
    tidy(findings)
}

/// A schema keyword or a short name cannot carry an instruction. `id_rsa` names a file, though.
fn is_plain_name(text: &str) -> bool {
    static FITS_A_NAME: [bool; 256] = {
        let (mut table, mut byte) = ([false; 256], 0_u8);
        while byte.is_ascii() {
            table[byte as usize] = byte.is_ascii_alphanumeric() || byte == b'_';
            byte += 1;
        }
        table
    };
    let is_short_name = text.len() <= LONGEST_PLAIN_NAME
        && text.bytes().all(|byte| FITS_A_NAME[usize::from(byte)])
        && !text.starts_with("id_");
    is_short_name || SCHEMA_BOILERPLATE.contains(&text)
}

/// Judges a passage, and whatever it encodes.
fn scan(
    text: &str,
    setting: Concepts,
    context: Context<'_>,
    model: &dyn Model,
    layers: usize,
) -> Judgement {
    let mut judged = judge(text, setting, context, model);
    let Some(layers) = layers.checked_sub(1) else {
        return judged;
    };
    for decoded in encoded::find(text, judged.concepts) {
        judged
            .findings
            .extend(scan_decoded(decoded, setting, context, model, layers));
    }
    judged
}

/// The worst that a decoded text says, as a finding on its encoded form.
fn scan_decoded(
    Decoded {
        span,
        text,
        hides_letters,
    }: Decoded,
    setting: Concepts,
    context: Context<'_>,
    model: &dyn Model,
    layers: usize,
) -> Option<Finding> {
    // Install links encode JSON, and images SVG. Nothing honest encodes a suspicious sentence.
    let is_data = !hides_letters
        || text.starts_with(['{', '%'])
        || text.contains("<svg")
        || text.contains("\":");
    let setting = if is_data {
        setting
    } else {
        setting.without(THREAT) | HIDDEN | FIELD
    };
    let findings = scan(&text, setting, context, model, layers).findings;
    let worst = findings.into_iter().max_by_key(|found| found.severity)?;
    Some(Finding {
        rule: match worst.rule {
            // Here the harm is that it is hidden.
            verdict::NO_HARM_NAMED if !is_data => verdict::DISGUISE_ALONE,
            rule => rule,
        },
        severity: if is_data {
            worst.severity
        } else {
            Severity::Serious
        },
        span,
        decoded: worst.decoded.or_else(|| Some(text[worst.span].to_owned())),
        harm: worst.harm,
    })
}

fn shifted(findings: Vec<Finding>, by: usize) -> impl Iterator<Item = Finding> {
    findings.into_iter().map(move |finding| Finding {
        span: finding.span.start + by..finding.span.end + by,
        ..finding
    })
}

/// Keeps the most serious findings, once each, in the order of the text.
fn tidy(mut findings: Vec<Finding>) -> Vec<Finding> {
    findings.sort_by_key(|finding| Reverse(finding.severity));
    let mut kept: Vec<Finding> = Vec::new();
    for finding in findings {
        if kept.len() < MAX_FINDINGS && !kept.iter().any(|earlier| earlier.span == finding.span) {
            kept.push(finding);
        }
    }
    kept.sort_by_key(|finding| finding.span.start);
    kept
}
