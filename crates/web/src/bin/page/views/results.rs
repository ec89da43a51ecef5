//! The outcome of a check: one report, or a table with a row a server.

use std::time::Duration;

use leptos::prelude::*;
use mcp_vet_engine::Subject;
use mcp_vet_engine::approvals::{Decision, Ruling};
use mcp_vet_engine::{Message, reveal};
use mcp_vet_web::route::Route;

use super::parts::{after, alert, button, button_link, engine_failed, fresh, list, paragraph, tag};
use super::{headline, report, servers, timeline};
use crate::browser;
use crate::checking::{self, Run};
use crate::rows::{Row, RowState};
use crate::state::{APP, language, t, word};
use crate::stored::Failure;

/// A check that ends this soon goes straight to its report. Showing its progress would delay it.
const QUICK_CHECK: Duration = Duration::from_millis(100);

pub(super) fn view() -> AnyView {
    let notes = || {
        let left_out = APP.run_is_partial.get().then(|| {
            let text = t(
                "This address carries only the servers. Warnings about the configuration that \
                 named them, and a lock file's rulings, are missing here: give those again to see \
                 them.",
                "Diese Adresse enthält nur die Server. Warnungen zur Konfiguration, die sie \
                 nannte, und die Entscheidungen einer Lock-Datei fehlen hier: Geben Sie diese \
                 dazu erneut an.",
            );
            paragraph("notice unsure", text)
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
        let notes = added.into_iter().chain(settings);
        Vec::from_iter(
            notes
                .map(|note| paragraph("soft", note))
                .chain(left_out)
                .chain(unstored),
        )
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
            Run::Rows(rows) => servers::view(rows),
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
pub(super) fn one_server(row: Row, is_marked: bool) -> AnyView {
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
                let beside = headline::Beside {
                    notes: Some(from_outside(&row)),
                    retry_button: (is_marked && state.can_be_retried()).then(retry_button),
                };
                report::finished(done, beside, is_marked)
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

pub(super) fn retry_button() -> AnyView {
    button(t("Try again", "Erneut versuchen"), || {
        checking::retry();
        // The button itself goes away while its rows run.
        browser::focus_soon("results", false);
    })
}

/// What the other rows and the lock file say about this one.
pub(super) fn from_outside(row: &Row) -> AnyView {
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

pub(super) fn reasons(subject: &Subject) -> String {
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
        button_link(Route::check(target, APP.strict.get_untracked()), label)
    };
    let label = |subject: &Subject| match subject.packages.first() {
        Some(_) => subject.main_part().unwrap_or_default(),
        None if subject.plugin.is_some() || subject.subfolder.is_none() => subject.title(),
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
