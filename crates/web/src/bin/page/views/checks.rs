//! The eleven checks in their groups, each unfolding to its evidence.

use leptos::prelude::*;
use mcp_vet_engine::report::{CheckResult, Evidence, Quote};
use mcp_vet_engine::reveal;
use mcp_vet_engine::rules::{CheckId, Group};

use super::parts::{list, mark, outside_link, paragraph, status_look};
use crate::state::{language, t, with_local_time, word};

pub(super) fn group(group: Group, check: &dyn Fn(CheckId) -> AnyView) -> AnyView {
    let ids = CheckId::ALL.into_iter().filter(|id| id.group() == group);
    let checks: Vec<_> = ids.map(check).collect();
    view! { <h3>{group.title(language())}</h3><div class="checks">{checks}</div> }.into_any()
}

pub(super) fn pending(id: CheckId) -> AnyView {
    view! {
        <div data-check=id.key() data-status="pending">
            <div class="check-line">
                {mark("quiet", "", t("waiting", "ausstehend"))}
                <b>{id.title(language())}</b>
                <span class="reason">{t("Waiting for its source…", "Wartet auf die Quelle …")}</span>
            </div>
        </div>
    }
    .into_any()
}

pub(super) fn one(check: &CheckResult, with_links: bool) -> AnyView {
    let (tone, sign) = status_look(check.status);
    let status = check.status_title(language());
    let points = match check.status.counts() {
        true if check.serious => format!("{status}, 0/{}", check.weight),
        true => format!(
            "{}/{}",
            check.earned.to_string().replace('.', t(".", ",")),
            check.weight
        ),
        false => status.to_owned(),
    };
    let remedy = check
        .remedy
        .as_ref()
        .map(|remedy| view! { <p><b>{t("To mend it: ", "Abhilfe: ")}</b>{word(remedy)}</p> });
    view! {
        <details class=tone data-check=check.id.key() data-status=check.status.key() open=check.serious>
            <summary class="check-line">
                {mark(tone, sign, status)}
                <b>{check.id.title(language())}</b>
                <span class="reason">{word(&check.reason)}</span>
                <span class="points">{points}</span>
            </summary>
            <div class="evidence">
                {list("plain", check.evidence.iter().map(|item| evidence(item, with_links)))}
                {remedy}
                {paragraph("soft", check.id.description(language()))}
            </div>
        </details>
    }
    .into_any()
}

pub(super) fn evidence(evidence: &Evidence, with_links: bool) -> AnyView {
    let text = with_local_time(evidence.describe(language()), &evidence.message);
    let place = evidence
        .location
        .as_ref()
        .map(ToString::to_string)
        .filter(|place| !text.contains(place));
    let source = with_links.then(|| source_link(evidence));
    let place = place.map(|place| view! { <code>{place}</code>" " });
    view! { {text}" "{place}{source}{evidence.quote.as_ref().map(quote)} }.into_any()
}

pub(super) fn source_link(evidence: &Evidence) -> Option<AnyView> {
    let label = format!("{} ↗", evidence.link_title(language()));
    Some(outside_link(evidence.url()?.to_owned(), &label))
}

/// A report can come from an imported file, so its text is revealed once more.
pub(super) fn quote(quote: &Quote) -> AnyView {
    let decoded = quote.decoded.as_ref().map(|text| {
        view! { <p><b>{t("Decoded: ", "Entschlüsselt: ")}</b><code>{reveal(text)}</code></p> }
    });
    view! {
        <blockquote class="text">
            {reveal(&quote.before)}
            <mark>{reveal(&quote.text)}</mark>
            {reveal(&quote.after)}
        </blockquote>
        {decoded}
    }
    .into_any()
}
