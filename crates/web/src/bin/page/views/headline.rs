//! The top of a report: the outcome, the advice, the cause, and what the server can do.

use leptos::prelude::*;
use mcp_vet_engine::render::{Grant, Headline, Reason, capabilities_note, grants, mistake_link};
use mcp_vet_engine::report::{Evidence, Outcome, ReleaseNote, Report, Warning, WarningId};
use mcp_vet_engine::{Message, say};

use super::checks;
use super::parts::{copy_button, list, outside_link, paragraph, tone};
use crate::state::{APP, language, t, with_local_times, word};

/// What stands in a headline and is no part of the report.
#[derive(Default)]
pub(super) struct Beside {
    /// What the other rows and the lock file say.
    pub(super) notes: Option<AnyView>,
    pub(super) retry_button: Option<AnyView>,
}

pub(super) fn view(report: &Report, beside: Beside) -> AnyView {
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
        .shown_score()
        .filter(|_| report.subject.is_checkable());
    let score = score.map(
        |score| view! { <p class="score"><strong>{score}</strong>" "{t("of 100", "von 100")}</p> },
    );
    let causes = list(
        "causes",
        headline.causes.iter().map(|reason| cause(reason, report)),
    );
    let outage = (headline.outage.as_ref()).map(|text| outage(text, report, beside.retry_button));
    let caveat =
        (headline.outcome == Outcome::Verified).then(|| paragraph("caveat", word(&say::caveat())));
    let report_url = APP.site.read_untracked().report_url.clone();
    let mistake = mistake_link(report, report_url.as_deref()).map(|link| {
        view! { <p class="soft">{outside_link(link, &word(&say::report_mistake()))}</p> }
    });
    view! {
        {notes}
        <div class=format!("summary {}", tone(headline.outcome)) data-outcome=headline.outcome.key()>
            <div class="headline">
                <div><h2>{headline.title}</h2>{paragraph("server", report.subject.title())}</div>
                {score}
            </div>
            {outage}
            {policy(report)}
            {paragraph("advice", headline.advice)}
            {causes}
            {warnings(&headline.warnings, report.pinned_line.as_ref())}
            {beside.notes}
            {caveat}
            {mistake}
        </div>
    }
    .into_any()
}

pub(super) fn outage(text: &str, report: &Report, retry_button: Option<AnyView>) -> AnyView {
    view! { <p class="notice open outage">{with_local_times(text, report)}" "{retry_button}</p> }
        .into_any()
}

/// Whether this site's policy lets its people use the server, and which rule says no.
pub(super) fn policy(report: &Report) -> AnyView {
    let (class, key) = match (report.breaks_policy(), report.policy_open.is_empty()) {
        (true, _) => ("notice bad", "broken"),
        (false, false) => ("notice open", "open"),
        (false, true) => ("notice good", "kept"),
    };
    let note = |note: Message| view! { <p class=class data-policy=key>{word(&note)}</p> };
    report
        .policy_notes()
        .into_iter()
        .map(note)
        .collect_view()
        .into_any()
}

fn cause(reason: &Reason, report: &Report) -> AnyView {
    if let Some(warning) = &reason.safeguard {
        let grounds = grounds(warning, !report.demo);
        return view! { <div data-warning=warning.id.key()>{word(&warning.message)}{grounds}</div> }.into_any();
    }
    let evidence = reason.evidence.as_ref();
    // An invented server's links would lead nowhere, or to a stranger.
    let link = evidence
        .filter(|_| !report.demo)
        .and_then(checks::source_link);
    let quote = evidence
        .and_then(|evidence| evidence.quote.as_ref())
        .map(checks::quote);
    (with_local_times(&reason.text, report), " ", link, quote).into_any()
}

/// A warning's evidence and advice.
fn grounds(warning: &Warning, with_links: bool) -> AnyView {
    let is_only_a_link = |item: &&Evidence| item.message == warning.message && item.quote.is_none();
    let (links, steps): (Vec<_>, Vec<_>) = warning.evidence.iter().partition(is_only_a_link);
    let links = links.into_iter().filter(|_| with_links);
    let links = Vec::from_iter(links.map(|item| (" ", checks::source_link(item))));
    let steps = list(
        "steps",
        steps
            .into_iter()
            .map(|item| checks::evidence(item, with_links)),
    );
    let advice = warning
        .advice
        .as_ref()
        .map(|advice| paragraph("", word(advice)));
    (links, steps, advice).into_any()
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
    let one = |grant: Grant| {
        let ground = |ground| view! { <div class="parts">{ground}</div> };
        let grounds = grant.grounds.into_iter().map(ground).collect_view();
        view! { <b data-capability=grant.key>{grant.text}</b>{grounds} }.into_any()
    };
    view! {
        <h3>{t("What it can do", "Was er kann")}</h3>
        {list("plain capabilities", grants(report, language()).into_iter().map(one))}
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
