//! One server's report, while it runs and when it is finished.

use std::sync::Arc;
use std::time::Duration;

use leptos::prelude::*;
use mcp_vet_engine::report::{CheckResult, Report, Step, Verdict, WarningId};
use mcp_vet_engine::reveal;
use mcp_vet_engine::rules::{CheckId, Group};

use super::parts::{after, fresh, list, mark, panel, paragraph, status_look};
use super::{checks, compare, headline, sharing, timeline, tools};
use crate::rows::{Finished, Row};
use crate::state::{language, local_date, t, word};

/// The groups of a running check appear one by one, so that no frame takes long while the engine
/// needs the processor.
const GROUP_PAUSE: Duration = Duration::from_millis(60);

pub(super) fn running(row: &Row) -> AnyView {
    let settled = RwSignal::from(row.settled.clone());
    let progress = move || {
        let (done, all) = (settled.read().len(), CheckId::ALL.len());
        t(
            format!("{done} of {all} checks done"),
            format!("{done} von {all} Prüfungen fertig"),
        )
    };
    let check = move |id: CheckId| {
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
    let groups = (1..).zip(Group::ALL).map(|(place, group)| {
        after(
            GROUP_PAUSE * place,
            || ().into_any(),
            Box::new(move || checks::group(group, &check)),
        )
    });
    view! {
        <article aria-busy="true">
            <div class="summary quiet">
                <div class="headline"><h2>{t("Checking…", "Prüfung läuft …")}</h2></div>
                {paragraph("server", row.subject.title())}
                {move || settled.with(|settled| bar(settled))}
                <p class="soft">{progress}</p>
            </div>
            {Vec::from_iter(groups)}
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

pub(super) fn finished(done: Arc<Finished>, beside: headline::Beside, is_marked: bool) -> AnyView {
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
            let mut last = history.results().last().into_iter();
            let title = match last.any(|result| result.unchanged_since.is_some()) {
                true => t(
                    format!("Unchanged since the last check. Changes before that: {changes}"),
                    format!("Seit der letzten Prüfung unverändert. Änderungen davor: {changes}"),
                ),
                false => t(
                    format!("Changes since the last check: {changes}"),
                    format!("Änderungen seit der letzten Prüfung: {changes}"),
                ),
            };
            panel(
                title,
                changes > 0 || report.has_warning(WarningId::ChangedTools),
                Box::new(move || timeline::view(&history, None)),
            )
        });
    let as_saved = (report.replayed && done.facts.is_none()).then(|| {
        let text = t(
            "This report was saved without its facts. Its checks are shown as the file has them, \
             and were not judged again.",
            "Dieser Bericht wurde ohne seine Fakten gespeichert. Seine Prüfungen erscheinen, wie \
             sie in der Datei stehen, und wurden nicht neu beurteilt.",
        );
        paragraph("notice demo", text)
    });
    let verdict = is_marked.then(|| report.verdict.key());
    view! {
        <article data-verdict=verdict data-score=is_marked.then(|| score_attribute(report))>
            {as_saved}
            {headline::view(report, beside)}
            {history}
            {headline::capabilities(report)}
            {headline::releases(report)}
            {tally(report)}
            {Vec::from(Group::ALL.map(|group| checks::group(group, &check)))}
            {tools::view(done.clone())}
            {compare::view(report)}
            {for_maintainers(done.clone())}
            {sharing::for_report(done.clone())}
        </article>
    }
    .into_any()
}

/// The score, and what exactly was checked.
fn tally(report: &Report) -> AnyView {
    let parts = report.subject.parts().into_iter();
    let parts =
        parts.map(|part| reveal(&part.replace("/%40", "/@").replace("%2F", "/")).into_any());
    view! {
        <h3>{t("The eleven checks", "Die elf Prüfungen")}</h3>
        {paragraph("soft", word(&report.tally(&local_date(report.checked_at))))}
        {list("plain parts", parts)}
        {bar(&report.checks)}
    }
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
        view! {
            <span class=tone title=title style:flex-grow=id.weight().to_string()>
                <span style:width=format!("{share}%")></span>
            </span>
        }
    };
    let segments = CheckId::ALL.into_iter().map(segment).collect_view();
    view! { <div class="bar" aria-hidden="true">{segments}</div> }.into_any()
}

fn for_maintainers(done: Arc<Finished>) -> AnyView {
    if !done.report.subject.is_checkable() {
        return ().into_any();
    }
    let title = match done.report.verdict {
        Verdict::NotVerified => t(
            "For its maintainers: the way to Verified",
            "Für die Betreuer: der Weg zu „Verifiziert“",
        ),
        _ => t(
            "For its maintainers: the conditions",
            "Für die Betreuer: die Bedingungen",
        ),
    };
    panel(
        title.to_owned(),
        false,
        Box::new(move || steps(&done.report)),
    )
}

fn steps(report: &Report) -> AnyView {
    let condition = |(holds, text): (Option<bool>, String)| {
        let mark = match holds {
            Some(true) => mark("good", "✓", t("met", "erfüllt")),
            Some(false) => mark("bad", "✕", t("not met", "nicht erfüllt")),
            None => mark("open", "?", t("open", "offen")),
        };
        (mark, text).into_any()
    };
    let step = |Step { check, messages }: &Step| {
        let text = messages.iter().map(word).collect::<Vec<_>>().join(" ");
        view! { <b>{check.title(language())}": "</b>{text} }.into_any()
    };
    view! {
        {list("plain conditions", report.worded_conditions(language()).into_iter().map(condition))}
        {paragraph("", word(&report.next_steps.message))}
        {list("steps", report.next_steps.steps.iter().map(step))}
    }
    .into_any()
}
