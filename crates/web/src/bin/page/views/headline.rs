//! The top of a report: the outcome, the advice, the cause, and what the server can do.

use leptos::prelude::*;
use mcp_vet_engine::facts::Capability;
use mcp_vet_engine::render::{Headline, Reason, capabilities_note};
use mcp_vet_engine::report::{ReleaseNote, Report, Warning, WarningId};
use mcp_vet_engine::say;

use super::checks;
use super::parts::{copy_button, list, outside_link, paragraph, tone};
use crate::state::{language, t, with_local_times, word};

/// `beside` is what the other rows and the lock file say, and a button to try again.
pub(super) fn view(report: &Report, beside: AnyView) -> AnyView {
    let headline = Headline::of(report, language());
    let notes = [
        report.demo.then(say::from_demo),
        report.replayed.then(say::from_file),
    ];
    let notes: Vec<_> = notes
        .iter()
        .flatten()
        .map(|note| paragraph("notice demo", word(note)))
        .collect();
    let score = report
        .score
        .filter(|_| headline.outcome.has_score() && report.subject.is_checkable());
    let score = score.map(
        |score| view! { <p class="score"><strong>{score}</strong>" "{t("of 100", "von 100")}</p> },
    );
    let causes = list(
        "causes",
        headline.causes.iter().map(|reason| cause(reason, report)),
    );
    view! {
        {notes}
        <div class=format!("summary {}", tone(headline.outcome)) data-outcome=headline.outcome.key()>
            <div class="headline">
                <div><h2>{headline.title}</h2>{paragraph("server", report.subject.title())}</div>
                {score}
            </div>
            {paragraph("advice", headline.advice)}
            {causes}
            {warnings(&headline.warnings, report.pinned_line.as_ref())}
            {beside}
            {paragraph("caveat", word(&say::caveat()))}
        </div>
    }
    .into_any()
}

fn cause(reason: &Reason, report: &Report) -> AnyView {
    if let Some(warning) = &reason.safeguard {
        let grounds = grounds(warning, !report.demo);
        return view! { <div data-warning=warning.id.key()>{word(&warning.message)}{grounds}</div> }.into_any();
    }
    let evidence = reason.evidence.as_ref();
    // An invented server's links would lead nowhere, or to a stranger.
    let url = evidence
        .and_then(|evidence| evidence.url())
        .filter(|_| !report.demo);
    let link = url.map(|url| outside_link(url.to_owned(), t("Source ↗", "Quelle ↗")));
    let quote = evidence
        .and_then(|evidence| evidence.quote.as_ref())
        .map(checks::quote);
    (with_local_times(&reason.text, report), " ", link, quote).into_any()
}

/// A warning's evidence and advice.
fn grounds(warning: &Warning, with_links: bool) -> AnyView {
    let evidence = warning
        .evidence
        .iter()
        .map(|item| checks::evidence(item, with_links));
    let evidence = (!warning.evidence.is_empty()).then(|| list("steps", evidence));
    let advice = warning
        .advice
        .as_ref()
        .map(|advice| paragraph("", word(advice)));
    (evidence, advice).into_any()
}

pub(super) fn warnings(warnings: &[Warning], pinned_line: Option<&String>) -> AnyView {
    let warning = |warning: &Warning| {
        let line = pinned_line.filter(|_| warning.id == WarningId::UnpinnedVersion);
        let copy = line.map(|line| copy_button(t("Copy", "Kopieren"), line.clone()));
        view! {
            <div class="notice unsure" data-warning=warning.id.key()>
                {word(&warning.message)}" "{copy}{grounds(warning, false)}
            </div>
        }
    };
    warnings.iter().map(warning).collect_view().into_any()
}

pub(super) fn capabilities(report: &Report) -> AnyView {
    let one = |capability: &Capability| {
        let places: Vec<_> = capability
            .locations
            .iter()
            .map(ToString::to_string)
            .collect();
        view! {
            <b data-capability=capability.id.key()>{capability.describe(language())}</b>
            <div class="parts">{places.join(", ")}</div>
        }
        .into_any()
    };
    view! {
        <h3>{t("What it can do", "Was er kann")}</h3>
        {list("plain capabilities", report.capabilities.iter().map(one))}
        {paragraph("soft", word(&capabilities_note(report)))}
    }
    .into_any()
}

pub(super) fn releases(report: &Report) -> Option<AnyView> {
    let one = |release: &ReleaseNote| {
        let news = release
            .news
            .iter()
            .map(|news| paragraph("soft", word(news)));
        (release.describe(language()), Vec::from_iter(news)).into_any()
    };
    (!report.releases.is_empty()).then(|| {
        view! {
            <h3>{t("The release", "Die Version")}</h3>
            {list("plain releases", report.releases.iter().map(one))}
        }
        .into_any()
    })
}
