//! The share link, the exports and the badge.

use std::sync::Arc;

use leptos::prelude::*;
use mcp_vet_engine::encode_component;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::render::{Badge, markdown};
use mcp_vet_engine::internal::report::{Report, ReportFile};
use mcp_vet_web::route::Route;
use mcp_vet_web::snippets::snippets;

use super::parts::{button, copy_button, panel, paragraph};
use crate::browser;
use crate::checking::{Finished, Row, RowState};
use crate::state::{APP, language, t};

fn site() -> String {
    let public = APP
        .site
        .read_untracked()
        .site_url
        .clone()
        .filter(|url| url.starts_with("http"));
    public.map_or_else(browser::site_address, |url| {
        format!("{}/", url.trim_end_matches('/'))
    })
}

pub(super) fn for_report(done: Arc<Finished>) -> AnyView {
    let report = &done.report;
    let own = Route::Check {
        target: report.target.clone(),
        strict: report.strict,
    };
    let is_repeatable = report.subject.is_checkable() && !report.replayed;
    let route = if report.demo {
        APP.run_route.get_untracked()
    } else if is_repeatable {
        own
    } else {
        Route::Home
    };
    let for_badge = done.clone();
    let badge = is_repeatable.then(|| {
        panel(
            t("Badge for your README", "Badge für Ihre README").to_owned(),
            false,
            Box::new(move || badge(&for_badge)),
        )
    });
    (badge, actions(&route, vec![done], Vec::new())).into_any()
}

pub(super) fn for_rows(rows: &[Row]) -> AnyView {
    let (mut finished, mut unchecked) = (Vec::new(), Vec::new());
    for row in rows {
        match row.state.get_untracked() {
            RowState::Finished(done) => finished.push(done),
            RowState::Choice { question, .. } => unchecked.push(Subject {
                unsupported: vec![question],
                ..row.subject.clone()
            }),
            _ => unchecked.push(row.subject.clone()),
        }
    }
    actions(&APP.run_route.get_untracked(), finished, unchecked)
}

fn actions(route: &Route, finished: Vec<Arc<Finished>>, unchecked: Vec<Subject>) -> AnyView {
    let file = Arc::new(move || {
        let with_facts = |done: &Arc<Finished>| Report {
            facts: done
                .facts
                .as_ref()
                .and_then(|json| serde_json::from_str(json).ok()),
            ..done.report.clone()
        };
        ReportFile::new(finished.iter().map(with_facts).collect(), unchecked.clone())
    });
    let for_json = file.clone();
    let save_json = move || {
        browser::download(
            "mcp-vet-report.json",
            &serde_json::to_string(&for_json()).unwrap_or_default(),
        )
    };
    let save_markdown =
        move || browser::download("mcp-vet-report.md", &markdown(&file(), language()));
    view! {
        <div class="row">
            {(*route != Route::Home).then(|| copy_button(t("Copy link", "Link \
                kopieren"), site() + &route.href()))}
            {button(t("Save as JSON", "Als JSON speichern"), save_json)}
            {button(t("Save as Markdown", "Als Markdown speichern"), save_markdown)}
        </div>
    }
    .into_any()
}

fn badge(done: &Finished) -> AnyView {
    let report = done
        .history
        .as_ref()
        .and_then(|history| history.for_badge())
        .unwrap_or(&done.report);
    let badge = Badge::of(report, browser::now());
    let svg = badge.svg();
    let image = view! { <img src=format!("data:image/svg+xml,{}", encode_component(&svg)) alt=badge.title().to_owned()/> };
    // Only `mcp-vet serve` is its own proxy, and it also serves badges.
    let is_live = APP.site.read_untracked().proxy.as_deref() == Some(".");
    let advice = match is_live {
        true => t(
            "This site serves the badge and keeps it fresh. Its link runs the check again in the \
             reader's browser.",
            "Diese Seite liefert das Badge aus und hält es aktuell. Sein Link führt die Prüfung \
             im Browser des Lesers erneut aus.",
        ),
        false => t(
            "Commit the file beside your README. Its link runs the check again in the reader's \
             browser. To keep the image fresh, run mcp-vet watch or its GitHub Action every week.",
            "Legen Sie die Datei neben Ihre README. Ihr Link führt die Prüfung im Browser des \
             Lesers erneut aus. Damit das Bild aktuell bleibt, wöchentlich mcp-vet watch oder die \
             GitHub Action ausführen.",
        ),
    };
    let snippet = |(format, text): (&'static str, String)| {
        view! { <div class="snippet">{format}{copy_button(t("Copy", "Kopieren"), text.clone())}</div><div class="text">{text}</div> }
    };
    let snippets = (!report.demo).then(|| {
        snippets(&site(), &report.target, is_live)
            .into_iter()
            .map(snippet)
            .collect_view()
    });
    view! {
        <div class="row">{image}{button(t("Download badge.svg", "badge.svg \
            herunterladen"), move || browser::download("badge.svg", &svg))}</div>
        {paragraph("soft", advice)}
        {snippets}
    }
    .into_any()
}
