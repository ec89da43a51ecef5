//! The check on show: starting it, and following its events.

use std::cell::RefCell;
use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_collect::{Additions, demo};
use mcp_vet_engine::Message;
use mcp_vet_engine::Subject;
use mcp_vet_engine::approvals::Decision;
use mcp_vet_engine::history::History;
use mcp_vet_engine::render::Headline;
use mcp_vet_engine::report::{CheckResult, Report, Verdict, Warning};
use mcp_vet_web::protocol::{Check, Event, Job};
use mcp_vet_web::route::Route;
use web_sys::File;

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

#[derive(Clone)]
pub(crate) struct Row {
    pub(crate) subject: Subject,
    pub(crate) state: ArcRwSignal<RowState>,
    pub(crate) settled: ArcRwSignal<Vec<CheckResult>>,
    /// Those that come from the other rows.
    pub(crate) warnings: ArcRwSignal<Vec<Warning>>,
    pub(crate) decision: ArcRwSignal<Option<Decision>>,
}

impl Row {
    pub(crate) fn new(subject: Subject, is_checked: bool) -> Self {
        Self {
            subject,
            state: ArcRwSignal::new(if is_checked {
                RowState::Running
            } else {
                RowState::Unchecked
            }),
            settled: ArcRwSignal::default(),
            warnings: ArcRwSignal::default(),
            decision: ArcRwSignal::default(),
        }
    }
}

#[derive(Clone)]
pub(crate) enum RowState {
    Running,
    Unchecked,
    Finished(Arc<Finished>),
    Choice {
        question: Message,
        choices: Vec<Subject>,
        all: Option<String>,
    },
}

impl RowState {
    pub(crate) fn is_incomplete(&self) -> bool {
        let Self::Finished(done) = self else {
            return false;
        };
        let report = &done.report;
        report.verdict == Verdict::Incomplete
            && done.facts.is_some()
            && !report.demo
            && !report.replayed
    }
}

pub(crate) struct Finished {
    pub(crate) report: Report,
    /// As JSON. A report out of a history has none.
    pub(crate) facts: Option<String>,
    pub(crate) history: Option<History>,
    /// Whether the user's own files were judged with it.
    pub(crate) rests_on_files: bool,
}

#[derive(Clone, Default)]
struct Current {
    job: u32,
    check: Check,
    files: Vec<File>,
    faulty_file: Option<String>,
}

thread_local! {
    static CURRENT: RefCell<Current> = RefCell::default();
}

/// The parts that were added to the check on show belong to its target, and not to the next.
pub(crate) fn forget_additions() {
    let used = APP.run_additions.get_untracked();
    for field in APP.additions {
        if used
            .iter()
            .any(|part| part == field.read_untracked().trim())
        {
            field.set(String::new());
        }
    }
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
    let [repository, package, endpoint] = APP
        .additions
        .map(|field| Some(field.get_untracked().trim().to_owned()).filter(|text| !text.is_empty()));
    let additions = Additions {
        repository,
        packages: package.into_iter().collect(),
        endpoints: endpoint.into_iter().collect(),
    };
    APP.route.set(Route::Home);
    start(
        Check {
            text: APP.text.get_untracked(),
            additions,
            strict: APP.strict.get_untracked(),
            ..Check::default()
        },
        files,
        false,
    );
    browser::focus_soon("results", true);
}

/// Runs the check on show again, in the present mode.
pub(crate) fn repeat() {
    let Current { check, files, .. } = CURRENT.with_borrow(Clone::clone);
    if !matches!(APP.run.get_untracked(), Run::Idle) {
        start(
            Check {
                strict: APP.strict.get_untracked(),
                ..check
            },
            files,
            true,
        );
    }
}

/// Runs only the incomplete rows again.
pub(crate) fn retry_incomplete() {
    let Run::Rows(rows) = APP.run.get_untracked() else {
        return;
    };
    let incomplete = rows
        .iter()
        .enumerate()
        .filter(|(_, row)| row.state.read_untracked().is_incomplete());
    let only: Vec<_> = incomplete.map(|(index, _)| index).collect();
    for index in &only {
        rows[*index].settled.write().clear();
        rows[*index].state.set(RowState::Running);
    }
    let Current { check, files, .. } = CURRENT.with_borrow(Clone::clone);
    let job = Job::Check(Check {
        only: Some(only),
        ..check.clone()
    });
    let job = state::start_job(&job, files, move |event| receive(event, &check, true));
    CURRENT.with_borrow_mut(|current| current.job = job);
}

/// Runs the check that an address asks for.
pub(crate) fn follow(route: &Route) {
    let check = match route {
        Route::Check { target, strict } => Check {
            text: target.clone(),
            strict: *strict,
            ..Check::default()
        },
        Route::Demo { id, strict } => {
            let server = demo::SERVERS
                .iter()
                .find(|server| server.id == id)
                .unwrap_or(&demo::SERVERS[0]);
            Check {
                text: server.target.to_owned(),
                strict: *strict,
                demo: true,
                ..Check::default()
            }
        }
        _ => {
            browser::cancel_job(CURRENT.take().job);
            APP.run_route.set(Route::Home);
            APP.run_files.set(Vec::new());
            APP.run_unstored.set(None);
            APP.run_additions.set(Vec::new());
            return APP.run.set(Run::Idle);
        }
    };
    APP.text.set(if check.demo {
        String::new()
    } else {
        check.text.clone()
    });
    APP.additions
        .iter()
        .for_each(|field| field.set(String::new()));
    APP.strict.set(check.strict);
    start(check, Vec::new(), true);
}

/// `is_at_address` is whether the address already stands for this check, so that it gets no entry
/// of its own.
fn start(check: Check, files: Vec<File>, is_at_address: bool) {
    browser::cancel_job(CURRENT.with_borrow(|current| current.job));
    APP.run.set(Run::Starting);
    APP.run_unstored.set(None);
    APP.run_files.set(files.iter().map(File::name).collect());
    let Additions {
        repository,
        packages,
        endpoints,
    } = check.additions.clone();
    APP.run_additions.set(
        repository
            .into_iter()
            .chain(packages)
            .chain(endpoints)
            .collect(),
    );
    APP.announcement
        .set(t("Checking…", "Prüfung läuft …").to_owned());
    let asked = check.clone();
    let job = state::start_job(&Job::Check(check.clone()), files.clone(), move |event| {
        receive(event, &asked, is_at_address)
    });
    CURRENT.set(Current {
        job,
        check,
        files,
        faulty_file: None,
    });
}

/// The address only ever holds the link that the engine made, in which no secret is left.
fn set_address(link: Option<String>, check: &Check, replace: bool) {
    let demo = demo::SERVERS
        .iter()
        .find(|server| check.demo && server.target == check.text);
    let route = match (demo, link) {
        (Some(server), _) => Route::Demo {
            id: server.id.to_owned(),
            strict: check.strict,
        },
        (None, Some(target)) => Route::Check {
            target,
            strict: check.strict,
        },
        (None, None) => Route::Home,
    };
    let route = Some(route)
        .filter(Route::fits_in_a_link)
        .unwrap_or_default();
    APP.run_route.set(route.clone());
    if APP.route.get_untracked().section() == Route::Home {
        browser::set_address(&route.href(), replace);
        APP.route.set(route);
    }
}

fn receive(event: Event, check: &Check, is_at_address: bool) {
    let row = |index: usize| {
        APP.run.with_untracked(|run| {
            if let Run::Rows(rows) = run {
                rows.get(index).cloned()
            } else {
                None
            }
        })
    };
    match event {
        Event::Refused(reason) => {
            set_address(None, check, is_at_address);
            APP.announcement.set(String::new());
            let file = CURRENT.with_borrow_mut(|current| current.faulty_file.take());
            APP.run.set(Run::Refused(file, reason));
        }
        Event::FaultyFile(name) => {
            CURRENT.with_borrow_mut(|current| current.faulty_file = Some(name))
        }
        Event::Warned {
            row: index,
            warnings,
        } => row(index)
            .into_iter()
            .for_each(|row| row.warnings.set(warnings.clone())),
        Event::Ruled {
            row: index,
            decision,
        } => row(index)
            .into_iter()
            .for_each(|row| row.decision.set(Some(decision.clone()))),
        Event::Crashed => APP.run.set(Run::Crashed),
        Event::Started { rows, link } => {
            let row = |(subject, is_checked)| Row::new(subject, is_checked);
            set_address(link, check, is_at_address);
            APP.run.set(Run::Rows(rows.into_iter().map(row).collect()));
            announce();
        }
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
                if let Some(fingerprint) = fingerprint.filter(|_| !rests_on_files && !report.demo) {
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
                announce();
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
                announce();
            }
        }
        _ => {}
    }
}

/// Tells screen readers the outcome, once every row has one.
fn announce() {
    let Run::Rows(rows) = APP.run.get_untracked() else {
        return;
    };
    let states: Vec<_> = rows.iter().map(|row| row.state.get_untracked()).collect();
    APP.announcement.set(match states.as_slice() {
        _ if states
            .iter()
            .any(|state| matches!(state, RowState::Running)) =>
        {
            return;
        }
        [RowState::Finished(done)] => {
            let (report, label) = (&done.report, t("Warnings", "Warnungen"));
            let Headline { title, advice, .. } = Headline::of(report, language());
            format!(
                "{}: {title}. {advice} {label}: {}.",
                report.subject.title(),
                report.warnings.len()
            )
        }
        [RowState::Choice { question, .. }] => word(question),
        _ => tally(&states),
    });
}

pub(crate) fn tally(states: &[RowState]) -> String {
    let is_verified = |state: &&RowState| match state {
        RowState::Finished(done) => done.report.verdict == Verdict::Verified,
        _ => false,
    };
    let (verified, all) = (states.iter().filter(is_verified).count(), states.len());
    t(
        format!("{verified} of {all} verified"),
        format!("{verified} von {all} verifiziert"),
    )
}
