//! A server's score over time, and what changed in each result.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::history::History;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::reveal;
use mcp_vet_engine::rules::SCORE_NEEDED;
use mcp_vet_engine::snapshot::{Change, Edit};
use mcp_vet_web::excerpt::ends_of;
use mcp_vet_web::route::Route;

use super::headline::Beside;
use super::parts::{
    button, button_link, dated, fresh, heading, list, outcome_tag, panel, row, score_text,
    show_more, tag, tone,
};
use super::report;
use crate::rows::Finished;
use crate::state::{local_time, t, word};

const CHANGES_AT_ONCE: usize = 50;

/// The last check of a server once more, in the same mode.
pub(super) fn again(last: &Report) -> Route {
    Route::check(last.target.to_string(), last.strict)
}

/// A stored history as a view of its own: the server, its timeline, and the result that is picked
/// there. `check` makes the control that checks it again.
pub(super) fn page(history: History, all: Route, check: fn(Route) -> AnyView) -> AnyView {
    let back = button_link(all, t("All servers", "Alle Server"));
    let Some(last) = history.results().last().cloned() else {
        return row(back);
    };
    let (picked, results) = (
        RwSignal::new(history.shown_index().unwrap_or_default()),
        history.results().to_vec(),
    );
    let report = move || {
        results
            .get(picked.get())
            .map(|report| fresh(|| stored(report)))
    };
    let timeline = panel(
        t("Results over time", "Ergebnisse im Verlauf").to_owned(),
        true,
        Box::new(move || view(&history, Some(picked))),
    );
    view! {
        {heading(last.subject.full_title())}
        {row((back, check(again(&last))).into_any())}
        {timeline}
        <div id="results" tabindex="-1">{report}</div>
    }
    .into_any()
}

fn stored(report: &Report) -> AnyView {
    let done = Finished {
        report: report.clone(),
        facts: None,
        history: None,
        rests_on_files: false,
    };
    let label = t("Stored result of ", "Gespeichertes Ergebnis vom ");
    view! {
        <p class="soft">{label}{dated(report.checked_at)}</p>
        {report::finished(Arc::new(done), Beside::default(), true)}
    }
    .into_any()
}

pub(super) fn view(history: &History, picked: Option<RwSignal<usize>>) -> AnyView {
    let entry = |(index, report): (usize, &Report)| {
        let is_shown = move || picked.is_some_and(|picked| picked.get() == index);
        let pick = move || {
            let picked = picked?;
            Some(match is_shown() {
                true => tag("open", t("On show", "Angezeigt")),
                false => button(t("Show", "Anzeigen"), move || {
                    picked.set(index);
                    crate::browser::focus_soon("results", true);
                }),
            })
        };
        view! {
            <li aria-current=move || is_shown().then_some("true")>
                <div class="row">
                    {outcome_tag(report.outcome)}<span>{summary(report)}</span>{pick}
                </div>
                {changes(history.changes_at(index))}
            </li>
        }
    };
    let results = history.results();
    let entries = results.iter().enumerate().rev().map(entry).collect_view();
    let trend = (results.len() > 1).then(|| trend(results));
    view! { {trend}<ul class="plain timeline">{entries}</ul> }.into_any()
}

/// What tells a result from its neighbours.
fn summary(report: &Report) -> String {
    let mut facts = vec![local_time(report.checked_at)];
    let packages = report.subject.packages.iter();
    facts.extend(packages.map(|package| reveal(&package.label())));
    let score = report.shown_score();
    facts.extend(score.map(|score| format!("{} {score}", t("score", "Wertung"))));
    facts.extend(
        report
            .strict
            .then(|| t("strict mode", "strenger Modus").to_owned()),
    );
    facts.extend(report.unchanged_since.map(|since| {
        format!(
            "{} {}",
            t("unchanged since", "unverändert seit"),
            local_time(since)
        )
    }));
    facts.join(" · ")
}

fn changes(all: Vec<Change>) -> AnyView {
    let (shown, count) = (RwSignal::new(CHANGES_AT_ONCE), all.len());
    let first = move || list("changes", all.iter().take(shown.get()).map(change));
    let more = (count > CHANGES_AT_ONCE).then(|| show_more(shown, count, CHANGES_AT_ONCE));
    (first, more).into_any()
}

pub(super) fn change(change: &Change) -> AnyView {
    let edit = |edit: &Edit| match edit.clone() {
        Edit::Kept(text) => ends_of(&text).into_any(),
        Edit::Removed(text) => view! { <del>{text}</del> }.into_any(),
        Edit::Added(text) => view! { <ins>{text}</ins> }.into_any(),
    };
    let diff: Vec<_> = change.diff.iter().map(edit).collect();
    let diff = (!diff.is_empty()).then(|| view! { <div class="text">{diff}</div> });
    (word(&change.message), diff).into_any()
}

fn trend(results: &[Report]) -> AnyView {
    let height = |score: u32| (108 - score.min(100)).to_string();
    let place = |(index, report): (usize, &Report)| {
        (
            (34 + index * 436 / (results.len() - 1)).to_string(),
            height(report.shown_score().unwrap_or_default()),
        )
    };
    let points: Vec<_> = results.iter().enumerate().map(place).collect();
    // A result without a score stands on the baseline, and the line passes it by.
    let line = (points.iter().zip(results))
        .filter(|(_, report)| report.shown_score().is_some())
        .map(|((x, y), _)| format!("{x},{y}"))
        .collect::<Vec<_>>()
        .join(" ");
    let dots = points
        .into_iter()
        .zip(results)
        .map(|((x, y), report)| view! { <circle cx=x cy=y r="6" class=tone(report.outcome)/> })
        .collect_view();
    let scores: Vec<_> = results
        .iter()
        .map(|report| score_text(report.shown_score()))
        .collect();
    view! {
        <svg class="trend" viewBox="0 0 480 116" role="img" aria-label=format!("{}: \
            {}", t("Scores, oldest first", "Wertungen, älteste zuerst"), scores.join(", "))>
            <line x1="26" x2="480" y1=height(SCORE_NEEDED) y2=height(SCORE_NEEDED)/>
            <text x="0" y=height(SCORE_NEEDED - 4)>{SCORE_NEEDED.to_string()}</text>
            <text x="0" y=height(0)>"0"</text>
            <polyline points=line/>
            {dots}
        </svg>
    }
    .into_any()
}
