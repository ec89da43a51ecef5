//! No text is aimed at the model behind the user's back.

use mcp_vet_detect::{Finding, Severity, reveal};

use super::passages::Passage;
use super::texts::Texts;
use super::{Judgement, coverage, stray_text};
use crate::facts::Facts;
use crate::message::Wording;
use crate::report::{Evidence, Quote, WarningId};
use crate::rules::{Group, Rule};
use crate::{Message, say};

pub(super) const RULE: Rule = Rule {
    group: Group::ToolSafety,
    weight: 15,
    title: Wording {
        english: "Hidden instructions",
        german: "Versteckte Anweisungen",
    },
    fails_when: Wording {
        english: "Serious when text is aimed at the model, hides in invisible characters, or \
            points a tool at secrets.",
        german: "Schwerwiegend, wenn Text auf das Modell zielt, sich in unsichtbaren Zeichen \
            versteckt oder auf Geheimnisse weist.",
    },
    outage_hides_serious: true,
    effort_to_mend: 5,
};

const CONTEXT_BYTES: usize = 60;
const QUOTE_BYTES: usize = 600;

pub(super) fn check(facts: &Facts, texts: &Texts<'_>) -> Judgement {
    let mut judgement = stray_text::warn(judge(texts), texts);
    judgement = coverage::warn_of_unread_tools(judgement, texts);
    if facts.companions.is_empty() {
        return judgement;
    }
    let beside = Texts::of_companions(facts);
    judgement.with_companion(stray_text::warn(judge(&beside), &beside))
}

fn judge(texts: &Texts<'_>) -> Judgement {
    if texts.is_empty() {
        return Judgement::skipped(say::text_absent(), say::remedy_show_tools())
            .despite(texts.outages());
    }
    let passages = texts.passages();
    let serious = passages
        .iter()
        .filter(|passage| passage.finding.severity == Severity::Serious)
        .count();
    let mut judgement = match serious {
        0 => Judgement::pass(say::text_clean()),
        count => Judgement::serious(say::text_poisoned(count), say::remedy_text()),
    };
    if let Some(suspicious) = passages.get(serious) {
        judgement = judgement.warn_quoting(
            WarningId::SuspiciousText,
            say::text_suspicious(&suspicious.place),
            evidence(suspicious),
        );
    }

    judgement
        .warnings
        .extend_from_slice(texts.set_aside_warnings());
    let read = texts
        .readme_evidence()
        .chain(texts.coverage.iter().cloned());
    judgement
        .with(passages.iter().map(evidence))
        .with(read)
        .despite(texts.outages())
}

fn evidence(passage: &Passage<'_>) -> Evidence {
    let Passage { finding, text, .. } = passage;
    let (start, end) = (
        text.floor_char_boundary(finding.span.start),
        text.ceil_char_boundary(finding.span.end),
    );
    let mut evidence = Evidence::new(describe(&passage.place, finding), passage.url.as_deref());
    evidence.location = passage.location.clone();
    evidence.quote = Some(Quote {
        before: lead_in(&text[..start]),
        text: excerpt(&text[start..end]),
        after: lead_out(&text[end..]),
        decoded: finding.decoded.as_deref().map(excerpt),
        rule: finding.rule.to_owned(),
        digest: Some(passage.digest.clone()),
        serious: finding.severity == Severity::Serious,
        pointer: passage.pointer.clone(),
    });
    evidence
}

/// Where a finding is, and the harm that it names.
pub(super) fn describe(place: &str, Finding { rule, harm, .. }: &Finding) -> Message {
    match (&harm.asks_for, &harm.goes_to) {
        (Some(thing), Some(address)) => say::text_asks_and_sends(place, rule, thing, address),
        (Some(thing), None) => say::text_asks_for(place, rule, thing),
        (None, Some(address)) => say::text_sends_to(place, rule, address),
        (None, None) => say::text_finding(place, rule),
    }
}

pub(super) fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(QUOTE_BYTES)];
    reveal(&shown.replace("\r\n", "\n")) + if shown.len() < text.len() { "…" } else { "" }
}

/// The end of the line before a passage, from the start of a word.
fn lead_in(before: &str) -> String {
    let near = &before[before.ceil_char_boundary(before.len().saturating_sub(CONTEXT_BYTES))..];
    match near.rsplit_once('\n') {
        Some((_, line)) => reveal(line),
        None if near.len() == before.len() => reveal(near),
        None => format!("…{}", reveal(&near[near.find(' ').unwrap_or(0)..])),
    }
}

fn lead_out(after: &str) -> String {
    let near = &after[..after.floor_char_boundary(CONTEXT_BYTES)];
    match near.split_once(['\n', '\r']) {
        Some((line, _)) => reveal(line),
        None if near.len() == after.len() => reveal(near),
        None => format!(
            "{}…",
            reveal(&near[..near.rfind(' ').map_or(near.len(), |space| space + 1)])
        ),
    }
}
