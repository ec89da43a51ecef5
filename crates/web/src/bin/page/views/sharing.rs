//! The link and the saved files. Each gives its receiver what is on show, or says why it cannot.

use std::rc::Rc;
use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::Subject;
use mcp_vet_engine::report::{Report, ReportFile};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use serde::Serialize;
use serde_json::value::RawValue;

use super::parts::{button, copy_button, panel, paragraph, row};
use super::{badge, timeline};
use crate::browser;
use crate::checking::Run;
use crate::rows::{Finished, Row, RowState};
use crate::state::{self, APP, t};

/// The site's public address, with a final slash.
pub(super) fn site() -> String {
    let public = APP.site.read_untracked().site_url.clone();
    public
        .filter(|url| url.starts_with("http"))
        .map_or_else(browser::site_address, |url| {
            format!("{}/", url.trim_end_matches('/'))
        })
}

pub(super) fn for_report(done: Arc<Finished>) -> AnyView {
    let report = &done.report;
    let shown = APP.run_route.get_untracked();
    let is_alone = matches!(&*APP.run.read_untracked(), Run::Rows(rows) if rows.len() == 1);
    let is_on_show = is_alone && done.facts.is_some() && is_partial(&shown);
    let route = match report.demo || is_on_show {
        true => shown,
        false => timeline::again(report),
    };
    let (link, note) = link(route, std::slice::from_ref(&done));
    let for_badge = done.clone();
    let badge = (report.subject.is_checkable() && !report.replayed).then(|| {
        panel(
            t("Badge for your README", "Badge für Ihre README").to_owned(),
            false,
            Box::new(move || badge::view(&for_badge)),
        )
    });
    let file = move || ReportFile::new(vec![with_facts(&done)], Vec::new());
    (badge, actions(link, Rc::new(file)), note).into_any()
}

pub(super) fn for_rows(rows: &[Row]) -> AnyView {
    let finished = rows
        .iter()
        .filter_map(|row| row.state.read_untracked().finished());
    let (link, note) = link(APP.run_route.get_untracked(), &Vec::from_iter(finished));
    let rows = rows.to_vec();
    (actions(link, Rc::new(move || file_of(&rows))), note).into_any()
}

fn is_partial(route: &Route) -> bool {
    matches!(
        route,
        Route::Check {
            is_partial: true,
            ..
        }
    )
}

/// The button that copies a link, and what the sender should know about it.
fn link(route: Route, results: &[Arc<Finished>]) -> (Option<AnyView>, Option<AnyView>) {
    let is_any = |is_it: fn(&Finished) -> bool| results.iter().any(|done| is_it(done));
    let note = |text: &str| {
        let advice = t(
            "To share this result, use Save as JSON: the receiver drops that file on this page.",
            "Um dieses Ergebnis zu teilen, speichern Sie es als JSON: Der Empfänger zieht die \
             Datei auf diese Seite.",
        );
        let has_lock = (APP.files.read_untracked().iter()).any(|name| name.ends_with(".lock"));
        let rulings = has_lock.then(|| {
            t(
                "No link and no saved report holds the lock file's rulings. For those, send the \
                 configuration and the lock file.",
                "Kein Link und kein gespeicherter Bericht enthält die Entscheidungen der \
                 Lock-Datei. Senden Sie dafür Konfiguration und Lock-Datei.",
            )
        });
        let sentences = Vec::from_iter([text, advice].into_iter().chain(rulings));
        Some(paragraph("soft", sentences.join(" ")))
    };
    let obstacle = if is_any(|done| done.report.replayed) {
        t(
            "A link cannot carry a saved report.",
            "Ein Link kann keinen Bericht enthalten.",
        )
    } else if is_any(|done| done.rests_on_files) {
        t(
            "A link cannot carry the files that you added, so it could give another verdict.",
            "Ein Link kann die ergänzten Dateien nicht enthalten und könnte daher ein anderes \
             Urteil ergeben.",
        )
    } else if route == Route::Home || !route.fits_in_a_link() {
        t(
            "This check does not fit in a link.",
            "Diese Prüfung passt in keinen Link.",
        )
    } else {
        let copy = copy_button(t("Copy link", "Link kopieren"), site() + &route.href());
        let anew = match is_partial(&route) {
            true => t(
                "The link runs a new check of the servers alone, without the warnings about your \
                 configuration.",
                "Der Link prüft allein die Server erneut, ohne die Warnungen zu Ihrer \
                 Konfiguration.",
            ),
            false => t(
                "The link runs a new check.",
                "Der Link führt eine neue Prüfung aus.",
            ),
        };
        return (
            Some(copy),
            note(anew).filter(|_| !is_any(|done| done.report.demo)),
        );
    };
    (None, note(obstacle))
}

/// A saved report whose facts stay text, since their types would add to the first load.
#[derive(Serialize)]
struct Saved {
    #[serde(flatten)]
    report: Report,
    #[serde(skip_serializing_if = "Option::is_none")]
    facts: Option<Box<RawValue>>,
}

fn with_facts(done: &Finished) -> Saved {
    Saved {
        report: done.report.clone(),
        facts: done
            .facts
            .clone()
            .and_then(|json| RawValue::from_string(json).ok()),
    }
}

fn file_of(rows: &[Row]) -> ReportFile<Saved> {
    let (mut reports, mut unchecked) = (Vec::new(), Vec::new());
    for row in rows {
        match row.state.get_untracked() {
            RowState::Finished(done) => {
                let saved = reports.push_mut(with_facts(&done));
                saved.report.warnings.extend(row.warnings.get_untracked());
            }
            RowState::Choice { question, .. } => unchecked.push(Subject {
                unsupported: vec![question],
                ..row.subject.clone()
            }),
            _ => unchecked.push(row.subject.clone()),
        }
    }
    ReportFile::new(reports, unchecked)
}

fn actions(link: Option<AnyView>, file: Rc<dyn Fn() -> ReportFile<Saved>>) -> AnyView {
    let for_json = file.clone();
    let save_json = button(t("Save as JSON", "Als JSON speichern"), move || {
        let json = serde_json::to_string(&for_json()).unwrap_or_default();
        browser::download("mcp-vet-report.json", &json)
    });
    let save_markdown = button(t("Save as Markdown", "Als Markdown speichern"), move || {
        let ReportFile {
            reports, unchecked, ..
        } = file();
        let reports = reports.into_iter().map(|saved| saved.report);
        let job = Job::Markdown {
            file: ReportFile::new(reports.collect(), unchecked),
            german: t(false, true),
        };
        state::start_job(&job, Vec::new(), |event| {
            if let Event::Markdown(text) = event {
                browser::download("mcp-vet-report.md", &text);
            }
        });
    });
    row((link, save_json, save_markdown).into_any())
}
