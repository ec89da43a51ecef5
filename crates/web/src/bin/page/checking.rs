//! The check on show: starting it, and following its events.

use std::cell::RefCell;
use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_collect::demo;
use mcp_vet_engine::render::Headline;
use mcp_vet_engine::{Message, Subject};
use mcp_vet_web::protocol::{Check, Event, Job, Link};
use mcp_vet_web::route::Route;
use mcp_vet_web::selection::Selection;
use web_sys::File;

use crate::given::{self, Given};
use crate::rows::{self, Finished, Row, RowState};
use crate::state::{self, APP, language, t, word};
use crate::{browser, importing, stored};

#[derive(Clone, Default)]
pub(crate) enum Run {
    #[default]
    Idle,
    Starting,
    /// Perhaps for one of the files.
    Refused(Option<String>, Message),
    Crashed,
    Rows(Vec<Row>),
}

/// How a check came to be started.
#[derive(Clone, Copy, Default, PartialEq)]
enum Start {
    /// It gets an address of its own.
    #[default]
    Form,
    /// The address already stands for it.
    Address,
    /// The same, and the address was made of a configuration that is not at hand.
    PartialLink,
}

#[derive(Clone, Default)]
struct Current {
    job: u32,
    given: Given,
    start: Start,
    faulty_file: Option<String>,
}

thread_local! {
    static CURRENT: RefCell<Current> = RefCell::default();
    /// What the addresses of this visit leave out, so that Back brings it again. It may hold
    /// secrets, and stays in memory.
    static LEFT_OUT: RefCell<Vec<(Route, Given)>> = RefCell::default();
}

/// Checks what the form holds, with the files that were just given. History exports are imported.
pub(crate) fn submit(files: Vec<File>) {
    if files.is_empty() {
        return check_form(files);
    }
    leptos::task::spawn_local(async move {
        if !importing::take_exports(&files).await {
            check_form(files);
        }
    });
}

fn check_form(files: Vec<File>) {
    let given = Given::from_form(files);
    let Current {
        given: shown,
        start: was,
        ..
    } = CURRENT.with_borrow(Clone::clone);
    let is_same_link = was == Start::PartialLink && shown.is_in_form();
    APP.route.set(Route::Home);
    start(given, if is_same_link { was } else { Start::Form });
    browser::focus_soon("results", true);
}

/// Checks again without this file.
pub(crate) fn remove_file(name: &str) {
    given::remove_file(name);
    match Given::from_form(Vec::new()).is_empty() {
        true => {
            stop();
            state::return_to(Route::Home);
        }
        false => check_form(Vec::new()),
    }
}

/// Runs the check on show again in the present mode, unless the user is already naming the next.
pub(crate) fn repeat() {
    let Current {
        mut given,
        start: was,
        ..
    } = CURRENT.with_borrow(Clone::clone);
    if !matches!(APP.run.get_untracked(), Run::Idle) && given.is_in_form() {
        given.check.strict = APP.strict.get_untracked();
        start(
            given,
            if was == Start::Form {
                Start::Address
            } else {
                was
            },
        );
    }
}

/// Runs only the rows again that met an outage.
pub(crate) fn retry() {
    let Run::Rows(rows) = APP.run.get_untracked() else {
        return;
    };
    let can_be_retried = |index: &usize| rows[*index].state.read_untracked().can_be_retried();
    let only = Vec::from_iter((0..rows.len()).filter(can_be_retried));
    for index in &only {
        rows[*index].settled.write().clear();
        rows[*index].state.set(RowState::Running);
    }
    let Given { mut check, files } = CURRENT.with_borrow(|current| current.given.clone());
    check.only = Some(only);
    let job = state::start_job(&Job::Check(check), files, receive);
    CURRENT.with_borrow_mut(|current| current.job = job);
}

/// Runs the check that an address asks for.
pub(crate) fn follow(route: &Route) {
    let of_text = |text: &str, strict: &bool, demo| Given {
        check: Check {
            text: text.to_owned(),
            strict: *strict,
            demo,
            ..Check::default()
        },
        files: Vec::new(),
    };
    let whole = LEFT_OUT.with_borrow(|all| all.iter().rfind(|(at, _)| at == route).cloned());
    let (given, how) = match (route, whole) {
        (_, Some((_, given))) => (given, Start::Address),
        (
            Route::Check {
                target,
                strict,
                is_partial,
            },
            _,
        ) => (
            of_text(target, strict, false),
            if *is_partial {
                Start::PartialLink
            } else {
                Start::Address
            },
        ),
        (Route::Demo { id, strict }, _) => {
            let server = demo::SERVERS.iter().find(|server| server.id == id);
            let target = server.unwrap_or(&demo::SERVERS[0]).target;
            (of_text(target, strict, true), Start::Address)
        }
        _ => return stop(),
    };
    given.fill_form();
    start(given, how);
}

fn stop() {
    browser::cancel_job(CURRENT.take().job);
    APP.run_route.set(Route::Home);
    APP.run_unstored.set(None);
    APP.run_is_partial.set(false);
    APP.run_additions.set(Vec::new());
    APP.run.set(Run::Idle);
}

fn start(given: Given, start: Start) {
    browser::cancel_job(CURRENT.with_borrow(|current| current.job));
    APP.run.set(Run::Starting);
    APP.run_unstored.set(None);
    APP.run_is_partial.set(start == Start::PartialLink);
    APP.run_additions.set(Vec::new());
    APP.announcement
        .set(t("Checking…", "Prüfung läuft …").to_owned());
    let job = Job::Check(given.check.clone());
    CURRENT.set(Current {
        job: state::start_job(&job, given.files.clone(), receive),
        given,
        start,
        faulty_file: None,
    });
}

/// The address only ever holds the link that the engine made, in which no secret is left.
fn set_address(link: Option<Link>) {
    let Current { given, start, .. } = CURRENT.with_borrow(Clone::clone);
    let Check {
        text, strict, demo, ..
    } = &given.check;
    let demo = demo::SERVERS
        .iter()
        .find(|server| *demo && server.target == text);
    let is_whole_at_hand = link.as_ref().is_some_and(|link| link.is_partial);
    let route = match (demo, link) {
        (Some(server), _) => Route::Demo {
            id: server.id.to_owned(),
            strict: *strict,
        },
        (None, Some(link)) => Route::Check {
            target: link.target,
            strict: *strict,
            is_partial: link.is_partial || start == Start::PartialLink,
        },
        (None, None) => Route::Home,
    };
    let route = Some(route)
        .filter(Route::fits_in_a_link)
        .unwrap_or_default();
    if is_whole_at_hand && start != Start::PartialLink && matches!(route, Route::Check { .. }) {
        LEFT_OUT.with_borrow_mut(|all| all.push((route.clone(), given)));
    }
    APP.run_route.set(route.clone());
    if APP.route.get_untracked().section() == Route::Home {
        browser::set_address(&route.href(), start != Start::Form);
        APP.route.set(route);
    }
}

fn show_rows(rows: Vec<(Subject, bool)>, link: Option<Link>, selection: &Selection) {
    let Current {
        mut given, start, ..
    } = CURRENT.with_borrow(Clone::clone);
    given.narrow(selection);
    let mut added = Vec::from(given.added_parts());
    added.retain(|part| !part.is_empty());
    APP.run_additions.set(added);
    if start != Start::Form && link.as_ref().is_some_and(|link| !link.is_partial) {
        let servers = Vec::from_iter(rows.iter().map(|(subject, _)| subject.clone()));
        given::stand_in_for(&given.check.text, &servers);
    }
    CURRENT.with_borrow_mut(|current| current.given = given);
    set_address(link);
    let row = |(subject, is_checked)| Row::new(subject, is_checked);
    APP.run.set(Run::Rows(rows.into_iter().map(row).collect()));
    conclude();
}

fn receive(event: Event) {
    let row = |index: usize| {
        APP.run.with_untracked(|run| match run {
            Run::Rows(rows) => rows.get(index).cloned(),
            _ => None,
        })
    };
    match event {
        Event::Refused(reason) => {
            set_address(None);
            APP.announcement.set(String::new());
            let file = CURRENT.with_borrow_mut(|current| current.faulty_file.take());
            APP.run.set(Run::Refused(file, reason));
        }
        Event::FaultyFile(name) => {
            CURRENT.with_borrow_mut(|current| current.faulty_file = Some(name))
        }
        Event::Ruled {
            row: index,
            decision,
        } => row(index)
            .into_iter()
            .for_each(|row| row.decision.set(Some(decision.clone()))),
        Event::Crashed => APP.run.set(Run::Crashed),
        Event::Started {
            rows,
            link,
            selection,
        } => show_rows(rows, link, &selection),
        Event::Settled { row: index, checks } => row(index)
            .into_iter()
            .for_each(|row| row.settled.write().extend(checks.clone())),
        Event::Finished {
            row: index,
            mut report,
            facts,
            fingerprint,
            rests_on_files,
        } => {
            let Some(row) = row(index) else { return };
            leptos::task::spawn_local(async move {
                let mut history = None;
                let is_kept = !rests_on_files && !report.demo && !report.is_offline();
                if let Some(fingerprint) = fingerprint.filter(|_| is_kept) {
                    let outcome;
                    (history, outcome) = stored::record(&mut report, fingerprint).await;
                    APP.history_changed.notify();
                    if let Err(failure) = outcome {
                        APP.run_unstored.set(Some(failure));
                    }
                }
                row.state.set(RowState::Finished(Arc::new(Finished {
                    report: *report,
                    facts,
                    history,
                    rests_on_files,
                })));
                conclude();
            });
        }
        Event::Choice {
            row: index,
            question,
            choices,
            all,
        } => {
            if let Some(row) = row(index) {
                row.state.set(RowState::Choice {
                    question,
                    choices,
                    all,
                });
                conclude();
            }
        }
        _ => {}
    }
}

/// Once every row has an outcome: compares them, and tells screen readers.
fn conclude() {
    let Run::Rows(rows) = APP.run.get_untracked() else {
        return;
    };
    if untrack(|| rows.iter().any(Row::is_running)) {
        return;
    }
    rows::warn_of_clashes(&rows);
    let states: Vec<_> = rows.iter().map(|row| row.state.get_untracked()).collect();
    APP.announcement.set(match states.as_slice() {
        [RowState::Finished(done)] => {
            let (report, label) = (&done.report, t("Warnings", "Warnungen"));
            let Headline {
                title,
                outage,
                advice,
                ..
            } = Headline::of(report, language());
            let answer = Vec::from_iter(outage.into_iter().chain([advice])).join(" ");
            let (server, count) = (report.subject.title(), report.warnings.len());
            format!("{server}: {title}. {answer} {label}: {count}.")
        }
        [RowState::Choice { question, .. }] => word(question),
        _ => untrack(|| rows::tally(&rows)),
    });
}
