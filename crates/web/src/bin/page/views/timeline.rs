//! A server's score over time, and what changed in each result.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::internal::history::{Change, Edit, History};
use mcp_vet_engine::internal::report::Report;
use mcp_vet_engine::rules::SCORE_NEEDED;

use super::parts::{button, fresh, list, outcome_tag, panel, score_text, tone};
use super::report;
use crate::checking::Finished;
use crate::state::{local_date, t, word};

const CHANGES_SHOWN: usize = 50;

/// A stored history as a view of its own: the timeline, and the result that is picked in it.
pub(super) fn with_report(history: History) -> AnyView {
    let newest = history.results().len().saturating_sub(1);
    let (picked, results) = (RwSignal::new(newest), history.results().to_vec());
    let report = move || {
        let done = results.get(picked.get()).map(|report| Finished {
            report: report.clone(),
            facts: None,
            history: None,
        });
        done.map(|done| fresh(|| report::finished(Arc::new(done), ().into_any(), true)))
    };
    let timeline = panel(
        t("Results over time", "Ergebnisse im Verlauf").to_owned(),
        true,
        Box::new(move || view(&history, Some(picked))),
    );
    view! { {timeline}<div id="results" tabindex="-1">{report}</div> }.into_any()
}

pub(super) fn view(history: &History, picked: Option<RwSignal<usize>>) -> AnyView {
    let entry = |(index, report): (usize, &Report)| {
        let pick = picked.map(|picked| {
            button(t("Show", "Anzeigen"), move || {
                picked.set(index);
                crate::browser::focus_soon("results", true);
            })
        });
        let facts = format!(
            "{} · {} {}",
            local_date(report.checked_at),
            t("score", "Wertung"),
            score_text(report.score)
        );
        let changes = list(
            "changes",
            history
                .changes_at(index)
                .iter()
                .take(CHANGES_SHOWN)
                .map(change),
        );
        view! { <div class="row">{outcome_tag(report.standing())}<span class="number">{facts}</span>{pick}</div>{changes} }
            .into_any()
    };
    let results = history.results();
    (
        (results.len() > 1).then(|| trend(results)),
        list(
            "plain timeline",
            results.iter().enumerate().rev().map(entry),
        ),
    )
        .into_any()
}

pub(super) fn change(change: &Change) -> AnyView {
    let edit = |edit: &Edit| match edit.clone() {
        Edit::Kept(text) => text.into_any(),
        Edit::Removed(text) => view! { <del>{text}</del> }.into_any(),
        Edit::Added(text) => view! { <ins>{text}</ins> }.into_any(),
    };
    let diff: Vec<_> = change.diff.iter().map(edit).collect();
    view! { {word(&change.message)}{(!diff.is_empty()).then(|| view! { <div class="text">{diff}</div> })} }.into_any()
}

fn trend(results: &[Report]) -> AnyView {
    let height = |score: u32| (108 - score.min(100)).to_string();
    let place = |(index, report): (usize, &Report)| {
        (
            (34 + index * 436 / (results.len() - 1)).to_string(),
            height(report.score.unwrap_or_default()),
        )
    };
    let points: Vec<_> = results.iter().enumerate().map(place).collect();
    let line = points
        .iter()
        .map(|(x, y)| format!("{x},{y}"))
        .collect::<Vec<_>>()
        .join(" ");
    let dots = points
        .into_iter()
        .zip(results)
        .map(|((x, y), report)| view! { <circle cx=x cy=y r="6" class=tone(report.standing())/> })
        .collect_view();
    let scores: Vec<_> = results
        .iter()
        .map(|report| score_text(report.score))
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
