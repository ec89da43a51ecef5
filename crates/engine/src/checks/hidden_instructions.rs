//! No text is aimed at the model behind the user's back.

use mcp_vet_detect::{Severity, reveal};

use super::Judgement;
use super::texts::{Passage, Texts};
use crate::report::{Evidence, Quote, WarningId};
use crate::say;

const CONTEXT_BYTES: usize = 60;
const QUOTE_BYTES: usize = 600;

pub(super) fn check(texts: &Texts<'_>) -> Judgement {
    if texts.is_empty() {
        return Judgement::skipped(say::text_absent(), say::mend_show_tools()).despite(texts.outages());
    }
    let passages = texts.passages();
    let serious = passages.iter().filter(|passage| passage.finding.severity == Severity::Serious).count();
    let mut judgement = match serious {
        0 => Judgement::pass(say::text_clean()),
        count => Judgement::serious(say::text_poisoned(count), say::mend_text()),
    };
    if let Some(suspicious) = passages.get(serious) {
        judgement = judgement.warn(WarningId::SuspiciousText, say::text_suspicious(&suspicious.place));
    }
    if !texts.has_tools() && !texts.has_listing() && texts.tool_outages.is_empty() {
        judgement = judgement.warn(WarningId::ToolsNotSeen, say::tools_not_seen());
    }
    let read = texts.readme_evidence().chain(texts.coverage.iter().cloned());
    judgement.with(passages.iter().map(evidence)).with(read).despite(texts.outages())
}

fn evidence(passage: &Passage<'_>) -> Evidence {
    let Passage { finding, text, .. } = passage;
    let (start, end) = (text.floor_char_boundary(finding.span.start), text.ceil_char_boundary(finding.span.end));
    let before = text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start].rsplit('\n').next();
    let after = text[end..text.floor_char_boundary(end + CONTEXT_BYTES)].lines().next();
    let mut evidence = Evidence::new(say::text_finding(&passage.place, finding.rule), passage.url.as_deref());
    evidence.location = passage.location.clone();
    evidence.quote = Some(Quote {
        before: reveal(before.unwrap_or_default()),
        text: excerpt(&text[start..end]),
        after: reveal(after.unwrap_or_default()),
        decoded: finding.decoded.as_deref().map(excerpt),
        rule: finding.rule.to_owned(),
        serious: finding.severity == Severity::Serious,
        pointer: passage.pointer.clone(),
    });
    evidence
}

fn excerpt(text: &str) -> String {
    let shown = &text[..text.floor_char_boundary(QUOTE_BYTES)];
    reveal(&shown.replace("\r\n", "\n")) + if shown.len() < text.len() { "…" } else { "" }
}
