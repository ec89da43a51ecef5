//! Judges the text that a package ships outside its definitions and its README.

use mcp_vet_detect::{Finding, is_conclusive};

use super::Judgement;
use super::coverage::{PLACES_LISTED, places};
use super::hidden_instructions::{describe, excerpt};
use super::set_aside::instead_of;
use super::texts::Texts;
use crate::facts::{Reading, Stray};
use crate::report::{Evidence, Quote, WarningId};
use crate::{Sort, say, sha256};

/// Starts of words in the path of a file that quotes attacks, to test or to teach.
const QUOTING_PLACES: &[&str] = &[
    "bench", "corpus", "dataset", "doc", "eval", "fixture", "payload", "sample", "spec", "test",
];
/// The same in the name of a product, or in a path, that is about attacks.
const ABOUT_ATTACKS: &[&str] = &[
    "attack",
    "audit",
    "defend",
    "detect",
    "firewall",
    "guard",
    "inject",
    "jailbreak",
    "malicious",
    "poison",
    "redteam",
    "scan",
    "secur",
    "shield",
    "threat",
    "vuln",
];

struct Judged<'a> {
    stray: &'a Stray,
    digest: String,
    findings: Vec<Finding>,
    url: Option<&'a str>,
    withholds: bool,
}

pub(super) fn warn(mut judgement: Judgement, texts: &Texts<'_>) -> Judgement {
    let mut passages = Vec::new();
    for (reading, url) in &texts.readings {
        for stray in &reading.stray {
            let findings = stray.form.scan(&stray.text);
            if findings.is_empty() {
                continue;
            }
            let digest = sha256(&stray.text);
            match instead_of(texts.set_aside, &digest, &stray.location.to_string()) {
                Some(warning) => judgement.warnings.push(warning),
                None => passages.push(Judged {
                    withholds: is_conclusive(&findings) && !may_quote_attacks(reading, stray),
                    stray,
                    digest,
                    findings,
                    url: url.as_deref(),
                }),
            }
        }
    }
    passages.order_by_key(|passage| !passage.withholds);
    let (conclusive, lesser) = passages.split_at(passages.partition_point(|it| it.withholds));
    if !conclusive.is_empty() {
        let named = places(conclusive.iter().map(|it| &it.stray.location));
        judgement = judgement.warn(
            WarningId::InstructionsInPackage,
            say::instructions_in_package(named),
        );
    }
    let is_warned = judgement
        .warnings
        .iter()
        .any(|it| it.id == WarningId::SuspiciousText);
    if let Some(first) = lesser.first().filter(|_| !is_warned) {
        judgement = judgement.warn(
            WarningId::SuspiciousText,
            say::text_suspicious(&first.stray.location),
        );
    }
    let evidence = passages
        .iter()
        .flat_map(|passage| passage.findings.iter().map(|it| evidence(passage, it)));
    judgement.with(evidence.take(PLACES_LISTED))
}

fn may_quote_attacks(reading: &Reading, stray: &Stray) -> bool {
    let has = |name: &str, starts: &[&str]| {
        let name = heck::ToSnakeCase::to_snake_case(name);
        name.split('_')
            .any(|word| starts.iter().any(|start| word.starts_with(start)))
    };
    let product = reading
        .identity
        .as_ref()
        .map_or("", |identity| &identity.name);
    let path = &stray.location.file;
    has(path, QUOTING_PLACES) || has(path, ABOUT_ATTACKS) || has(product, ABOUT_ATTACKS)
}

fn evidence(passage: &Judged, finding: &Finding) -> Evidence {
    let Stray { text, location, .. } = passage.stray;
    let mut evidence = Evidence::new(describe(&location.to_string(), finding), passage.url);
    evidence.location = Some(location.clone());
    evidence.quote = Some(Quote {
        before: String::new(),
        text: excerpt(&text[finding.span.clone()]),
        after: String::new(),
        decoded: finding.decoded.as_deref().map(excerpt),
        rule: finding.rule.to_owned(),
        digest: Some(passage.digest.clone()),
        serious: false,
        pointer: None,
    });
    evidence
}
