//! The outcome of a check: one report, or a table with a row a server.

use std::time::Duration;

use leptos::prelude::*;
use mcp_vet_engine::Subject;
use mcp_vet_engine::approvals::{Decision, Ruling};
use mcp_vet_engine::render::Headline;
use mcp_vet_engine::report::{Report, Verdict};
use mcp_vet_engine::{Message, reveal, say};
use mcp_vet_web::route::Route;

use super::parts::{
    after, alert, button, button_link, engine_failed, fresh, list, outcome_tag, paragraph,
    shown_score, table, table_row, tag,
};
use super::{headline, report, sharing, timeline};
use crate::browser;
use crate::checking::{self, Row, RowState, Run, tally};
use crate::state::{APP, language, t, with_local_times, word};
use crate::stored::Failure;

/// A check that ends this soon goes straight to its report. Showing its progress would delay it.
const QUICK_CHECK: Duration = Duration::from_millis(100);

pub(super) fn view() -> AnyView {
    let notes = || {
        let files = reveal(&APP.run_files.read().join(", "));
        let files = (!files.is_empty()).then(|| {
            t(
                format!("With {files} (not uploaded)"),
                format!("Mit {files} (nicht hochgeladen)"),
            )
        });
        // They are not quoted, since an endpoint may have been typed with its key.
        let added = (!APP.run_additions.read().is_empty()).then(|| {
            t(
                "With the parts that you added under More options",
                "Mit den Teilen, die Sie unter Weitere Optionen ergänzt haben",
            )
            .to_owned()
        });
        let settings = Vec::from_iter(APP.misspelt_settings.read().iter().map(word));
        let unstored = APP.run_unstored.get().map(|failure| match failure {
            Failure::Refused => paragraph("soft", failure.reason()),
            Failure::Full => {
                let fact = t(
                    "This check was not stored.",
                    "Diese Prüfung wurde nicht gespeichert.",
                );
                alert(format!("{fact} {}", failure.reason()))
            }
        });
        let notes = files.into_iter().chain(added).chain(settings);
        Vec::from_iter(notes.map(|note| paragraph("soft", note)).chain(unstored))
    };
    let content = || {
        let run = APP.run.get();
        fresh(move || match run.clone() {
            Run::Idle => ().into_any(),
            Run::Starting => starting(),
            Run::Refused(None, reason) => alert(word(&reason)),
            Run::Refused(Some(file), reason) => {
                alert(format!("{}: {}", reveal(&file), word(&reason)))
            }
            Run::Crashed => engine_failed(),
            Run::Rows(rows) if rows.len() == 1 => one_server(rows[0].clone(), true),
            Run::Rows(rows) => servers(rows),
        })
    };
    view! {
        <section id="results" tabindex="-1" aria-label=t("Results", "Ergebnisse")>
            {notes}
            {content}
        </section>
    }
    .into_any()
}

fn starting() -> AnyView {
    paragraph("soft", t("Starting the checks…", "Die Prüfungen starten …"))
}

/// `is_marked` is whether the report carries `data-verdict` itself; in a table its row does.
fn one_server(row: Row, is_marked: bool) -> AnyView {
    let content = move || {
        let (state, row) = (row.state.get(), row.clone());
        fresh(move || match state.clone() {
            RowState::Running => after(
                QUICK_CHECK,
                starting,
                Box::new(move || report::running(&row)),
            ),
            RowState::Unchecked => (unchecked(&row.subject), from_outside(&row)).into_any(),
            RowState::Finished(done) => {
                let retry = (is_marked && state.is_incomplete()).then(retry_button);
                report::finished(done, (from_outside(&row), retry).into_any(), is_marked)
            }
            RowState::Choice {
                question,
                choices,
                all,
            } => choice(&question, &choices, all),
        })
    };
    content.into_any()
}

fn retry_button() -> AnyView {
    button(t("Try again", "Erneut versuchen"), || {
        checking::retry_incomplete();
        // The button itself goes away while its rows run.
        browser::focus_soon("results", false);
    })
}

/// What the other rows and the lock file say about this one.
fn from_outside(row: &Row) -> AnyView {
    let (warnings, decision) = (row.warnings.clone(), row.decision.clone());
    let ruling = move || decision.get().map(|decision| ruling(&decision));
    (move || headline::warnings(&warnings.read(), None), ruling).into_any()
}

fn ruling(decision: &Decision) -> AnyView {
    let (tone, key) = match decision.ruling {
        Ruling::NotApproved => ("bad", "not_approved"),
        Ruling::Unknown => ("open", "unknown"),
        Ruling::Approved => ("good", "approved"),
    };
    view! {
        <div class="ruling" data-ruling=key>
            {t("Lock file: ", "Lock-Datei: ")}
            {tag(tone, decision.ruling.title(language()))}
            {list("changes", decision.reasons.iter().map(timeline::change))}
        </div>
    }
    .into_any()
}

fn reasons(subject: &Subject) -> String {
    subject
        .unsupported
        .iter()
        .map(word)
        .collect::<Vec<_>>()
        .join(" ")
}

fn unchecked(subject: &Subject) -> AnyView {
    let advice = t(
        "If its source is public, check its repository instead.",
        "Falls sein Quellcode öffentlich ist, prüfen Sie stattdessen das Repository.",
    );
    view! {
        <div class="summary quiet">
            <div class="headline"><h2>{t("Not checked", "Nicht geprüft")}</h2></div>
            {paragraph("server", subject.title())}
            {paragraph("", reasons(subject))}
            {paragraph("soft", advice)}
        </div>
    }
    .into_any()
}

fn choice(question: &Message, choices: &[Subject], all: Option<String>) -> AnyView {
    let check = |target, label: String| {
        button_link(
            Route::Check {
                target,
                strict: APP.strict.get_untracked(),
            },
            label,
        )
    };
    let label = |subject: &Subject| match subject.packages.first() {
        Some(package) => format!("{}:{}", package.ecosystem().key(), package.label()),
        None => subject.subfolder.clone().unwrap_or_default(),
    };
    let each = choices
        .iter()
        .map(|subject| check(subject.target(), label(subject)));
    let all = all.map(|target| {
        let label = t("Check them all", "Alle prüfen").to_owned();
        view! { <div class="row">{check(target, label)}</div> }
    });
    view! {
        <div class="summary quiet">
            {paragraph("server", word(question))}
            {list("plain choices", each)}
            {all}
        </div>
    }
    .into_any()
}

fn servers(rows: Vec<Row>) -> AnyView {
    let rows = StoredValue::new(rows);
    let states =
        move || rows.with_value(|rows| rows.iter().map(|row| row.state.get()).collect::<Vec<_>>());
    // What could not be checked stands before what was verified, so that it is not overlooked.
    let worst_first = move || {
        let states = states();
        let mut order: Vec<_> = (0..states.len()).collect();
        order.sort_by_key(|index| match &states[*index] {
            RowState::Finished(done) if done.report.verdict == Verdict::Verified => {
                (2, Some(done.report.rank()))
            }
            RowState::Finished(done) => (0, Some(done.report.rank())),
            RowState::Running => (3, None),
            _ => (1, None),
        });
        order
    };
    let is_running = move || {
        states()
            .iter()
            .any(|state| matches!(state, RowState::Running))
    };
    let is_running = Memo::new(move |_| is_running());
    let is_any = move |is_it: fn(&Report) -> bool| {
        states()
            .iter()
            .any(|state| matches!(state, RowState::Finished(done) if is_it(&done.report)))
    };
    let is_replay = Memo::new(move |_| is_any(|report| report.replayed));
    let heading = move || match (is_running.get(), is_replay.get()) {
        (true, _) => t("Checking…", "Prüfung läuft …").to_owned(),
        (false, true) => format!("{}: {}", t("Replay", "Wiedergabe"), tally(&states())),
        (false, false) => tally(&states()),
    };
    let origin = move || {
        let demo = is_any(|report| report.demo).then(|| {
            t(
                "Demo: these servers and all their data are invented.",
                "Demo: Diese Server und alle ihre Daten sind erfunden.",
            )
            .to_owned()
        });
        let replay = is_replay.get().then(|| word(&say::from_file()));
        let notes = demo.into_iter().chain(replay);
        Vec::from_iter(notes.map(|note| paragraph("notice demo", note)))
    };
    let entry = move |index: usize| table_entry(rows.with_value(|rows| rows[index].clone()));
    let bodies = view! { <For each=worst_first key=|index| *index children=entry/> };
    let share = move || rows.with_value(|rows| sharing::for_rows(rows));
    let headings = [
        t("Server", "Server"),
        t("Outcome", "Ergebnis"),
        t("Score", "Wertung"),
        t("Main finding", "Wichtigster Befund"),
    ];
    let can_retry = move || !is_running.get() && states().iter().any(RowState::is_incomplete);
    view! {
        <h2>{heading}</h2>
        {origin}
        {table("servers", &headings, bodies.into_any())}
        <div class="row">{move || can_retry().then(retry_button)}</div>
        {paragraph("caveat", word(&say::caveat()))}
        {move || (!is_running.get()).then(|| untrack(share))}
    }
    .into_any()
}

fn main_finding(report: &Report) -> String {
    with_local_times(Headline::of(report, language()).main_finding(), report)
}

fn table_entry(row: Row) -> AnyView {
    let is_open = RwSignal::new(false);
    let state = RwSignal::from(row.state.clone());
    let of_report = move |read: fn(&Report) -> String| {
        state.with(|state| {
            if let RowState::Finished(done) = state {
                Some(read(&done.report))
            } else {
                None
            }
        })
    };
    let title = Some(row.subject.title())
        .filter(|title| !title.is_empty())
        .unwrap_or_else(|| "–".to_owned());
    let name = view! {
        <button type="button" aria-expanded=move || is_open.get().to_string()
            on:click=move |_| is_open.update(|open| *open = !*open)>
            {title}
        </button>
    };
    let verdict = move || match state.get() {
        RowState::Running => tag("quiet working", t("Checking…", "Läuft …")),
        RowState::Unchecked => tag("unsure", t("Not checked", "Nicht geprüft")),
        RowState::Choice { .. } => tag("unsure", t("Pick one", "Bitte wählen")),
        RowState::Finished(done) => {
            let replay = done
                .report
                .replayed
                .then(|| tag("demo", t("replay", "Wiedergabe")));
            (outcome_tag(done.report.outcome), " ", replay).into_any()
        }
    };
    let (subject, own) = (row.subject.clone(), row.clone());
    let outside = move || (!is_open.get()).then(|| from_outside(&own));
    let finding = move || match state.get() {
        RowState::Running => ().into_any(),
        RowState::Unchecked => reasons(&subject).into_any(),
        RowState::Choice { question, .. } => word(&question).into_any(),
        RowState::Finished(done) => (
            main_finding(&done.report),
            (!is_open.get()).then(|| {
                headline::warnings(&done.report.warnings, done.report.pinned_line.as_ref())
            }),
        )
            .into_any(),
    };
    let score = move || of_report(shown_score).unwrap_or_else(|| "–".to_owned());
    let cells = vec![
        (None, verdict.into_any()),
        (Some(t("Score", "Wertung")), score.into_any()),
    ];
    let detail = move || {
        is_open.get().then(|| {
            let report = one_server(row.clone(), false);
            view! { <tr class="detail"><td class="long" colspan="4">{report}</td></tr> }
        })
    };
    view! {
        <tbody data-verdict=move || of_report(|report| report.verdict.key().to_owned())
            data-score=move || of_report(report::score_attribute)>
            {table_row(name.into_any(), cells, Some((finding, outside).into_any()))}
            {detail}
        </tbody>
    }
    .into_any()
}
