//! One server's report, while it runs and when it is finished.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::report::{CheckResult, Condition, Report, Step, Verdict, Warning};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{reveal, say};

use super::parts::{
    button, fresh, list, mark, panel, paragraph, score_text, status_look, verdict_tone,
};
use super::{checks, sharing, timeline, tools};
use crate::checking::{self, Finished, Row};
use crate::state::{language, t, word};

pub(super) fn running(row: &Row) -> AnyView {
    let settled = RwSignal::from(row.settled.clone());
    let progress = move || {
        let (done, all) = (settled.read().len(), CheckId::ALL.len());
        t(
            format!("{done} of {all} checks done"),
            format!("{done} von {all} Prüfungen fertig"),
        )
    };
    let check = |id: CheckId| {
        let result =
            Memo::new(move |_| settled.read().iter().find(|check| check.id == id).cloned());
        (move || {
            result.with(|result| {
                fresh(|| {
                    result
                        .as_ref()
                        .map_or_else(|| checks::pending(id), |result| checks::one(result, true))
                })
            })
        })
        .into_any()
    };
    view! {
        <article aria-busy="true">
            <div class="summary quiet">
                <div class="headline">{identity(t("Checking…", "Prüfung läuft …"), &row.subject)}</div>
                {move || settled.with(|settled| bar(settled))}
                <p class="soft">{progress}</p>
            </div>
            {checks::grouped(&check)}
        </article>
    }
    .into_any()
}

pub(super) fn score_attribute(report: &Report) -> String {
    report
        .score
        .map(|score| score.to_string())
        .unwrap_or_default()
}

pub(super) fn finished(done: Arc<Finished>, is_marked: bool) -> AnyView {
    let report = &done.report;
    // An invented server's links would lead nowhere, or to a stranger.
    let check = |id| {
        report
            .check(id)
            .map(|check| checks::one(check, !report.demo))
            .into_any()
    };
    let history = done
        .history
        .clone()
        .filter(|history| history.results().len() > 1)
        .map(|history| {
            let changes = history.changes_at(history.results().len() - 1).len();
            let title = t(
                format!("Changes since the last check: {changes}"),
                format!("Änderungen seit der letzten Prüfung: {changes}"),
            );
            panel(
                title,
                changes > 0,
                Box::new(move || timeline::view(&history, None)),
            )
        });
    view! {
        <article data-verdict=is_marked.then(|| report.verdict.key()) data-score=is_marked.then(|| score_attribute(report))>
            {summary(report, done.facts.is_some())}
            {history}
            {checks::grouped(&check)}
            {tools::view(done.clone())}
            {sharing::for_report(done.clone())}
        </article>
    }
    .into_any()
}

fn identity(heading: &'static str, subject: &Subject) -> AnyView {
    let parts = subject
        .parts()
        .into_iter()
        .map(|part| reveal(&part.replace("/%40", "/@")).into_any());
    view! { <div><h2>{heading}</h2>{paragraph("server", subject.title())}{list("plain parts", parts)}</div> }.into_any()
}

fn summary(report: &Report, is_live: bool) -> AnyView {
    let notes = [
        report.demo.then(say::from_demo),
        report.replayed.then(say::from_file),
    ];
    let notes: Vec<_> = notes
        .iter()
        .flatten()
        .map(|note| paragraph("notice demo", word(note)))
        .collect();
    let (checked, date) = (report.checked, report.date());
    let coverage = t(
        format!("{checked} of 100 points checked on {date}"),
        format!("{checked} von 100 Punkten geprüft am {date}"),
    );
    let mode = if report.strict {
        t(", in strict mode", ", im strengen Modus")
    } else {
        ""
    };
    let condition = |Condition { id, holds }: &Condition| {
        let mark = if *holds {
            mark("good", "✓", t("holds", "erfüllt"))
        } else {
            mark("bad", "✕", t("does not hold", "nicht erfüllt"))
        };
        (mark, id.title(language())).into_any()
    };
    view! {
        {notes}
        <div class=format!("summary {}", verdict_tone(report.verdict))>
            <div class="headline">
                {identity(report.verdict.title(language()), &report.subject)}
                <p class="score"><strong>{score_text(report.score)}</strong>" "{t("score", "Wertung")}</p>
            </div>
            {warnings(report)}
            {bar(&report.checks)}
            {paragraph("soft", coverage + mode)}
            {list("plain conditions", report.conditions.iter().map(condition))}
            {next_steps(report, is_live)}
            {paragraph("caveat", word(&say::caveat()))}
        </div>
    }
    .into_any()
}

pub(super) fn warnings(report: &Report) -> AnyView {
    let warning = |Warning { id, message }: &Warning| view! { <p class="notice unsure" data-warning=id.key()>{word(message)}</p> };
    report
        .warnings
        .iter()
        .map(warning)
        .collect_view()
        .into_any()
}

/// The eleven weights side by side, each filled as far as it was earned. The list of checks says
/// the same in words.
fn bar(checks: &[CheckResult]) -> AnyView {
    let segment = |id: CheckId| {
        let check = checks.iter().find(|check| check.id == id);
        let tone = check.map_or("quiet working", |check| status_look(check.status).0);
        let share = check
            .and_then(|check| check.earned.percent_of(check.weight))
            .unwrap_or_default();
        let title = format!(
            "{} ({}): {}",
            id.title(language()),
            id.weight(),
            check.map_or("…", |check| check.status_title(language()))
        );
        view! { <span class=tone title=title style:flex-grow=id.weight().to_string()><span style:width=format!("{share}%")></span></span> }
    };
    view! { <div class="bar" aria-hidden="true">{CheckId::ALL.into_iter().map(segment).collect_view()}</div> }
        .into_any()
}

fn next_steps(report: &Report, is_live: bool) -> AnyView {
    if report.verdict == Verdict::Verified {
        return paragraph("soft", word(&report.next_steps.message));
    }
    let step = |Step { check, messages }: &Step| {
        let text = messages.iter().map(word).collect::<Vec<_>>().join(" ");
        view! { <b>{check.title(language())}": "</b>{text} }.into_any()
    };
    let can_retry =
        is_live && report.verdict == Verdict::Incomplete && !report.demo && !report.replayed;
    view! {
        <div class="steps">
            <h3>{t("What to do next", "Wie es weitergeht")}</h3>
            {paragraph("", word(&report.next_steps.message))}
            {list("", report.next_steps.steps.iter().map(step))}
            {can_retry.then(|| button(t("Try again", "Erneut versuchen"), checking::repeat))}
        </div>
    }
    .into_any()
}
