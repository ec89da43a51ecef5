//! A watch folder, to browse, search and sort.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::history::{Directory, DirectoryEntry, History};
use mcp_vet_engine::stored::Unopened;
use mcp_vet_engine::{encode_component, reveal};
use mcp_vet_web::directory::{Catalogue, Order, words_for};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;

use super::parts::{
    alert, button_link, dated, fresh, heading, link, outcome_tag, paragraph, result_headings,
    score_text, show_more, table, table_body, table_row,
};
use super::timeline;
use crate::browser;
use crate::state::{self, APP, t, word};

const PORTION: usize = 50;

pub(super) fn view(folder: Option<String>) -> AnyView {
    let content = move || {
        let base = APP.site.read().directory.clone();
        fresh(|| match (base, &folder) {
            (None, _) => {
                let text = t(
                    "This site has no directory.",
                    "Diese Seite hat kein Verzeichnis.",
                );
                framed(paragraph("", text))
            }
            (Some(base), None) => loaded(&base, "index.json", |text| {
                Directory::parse(text).map(|directory| framed(overview(directory)))
            }),
            // The address only picks a folder of the site's own directory, and cannot lead out of
            // it.
            (Some(base), Some(folder)) => {
                let folder = encode_component(folder.trim_start_matches('.'));
                loaded(&base, &format!("{folder}/history.json"), |text| {
                    History::parse(text).map(server)
                })
            }
        })
    };
    content.into_any()
}

fn framed(content: AnyView) -> AnyView {
    let lead = t(
        "Servers that this site's operator checks regularly. The results are stored, not live.",
        "Server, die der Betreiber dieser Seite regelmäßig prüft. Die Ergebnisse sind \
         gespeichert, nicht live.",
    );
    let title = heading(t("Directory", "Verzeichnis").to_owned());
    (title, paragraph("lead", lead), content).into_any()
}

fn loaded(base: &str, path: &str, draw: fn(&str) -> Result<AnyView, Unopened>) -> AnyView {
    let (url, text) = (
        format!("{}/{path}", base.trim_end_matches('/')),
        RwSignal::new(None),
    );
    spawn_local(async move { _ = text.try_set(Some(browser::fetch_text(&url).await)) });
    let content = move || {
        text.with(|text| {
            fresh(|| match text {
                None => framed(paragraph("soft", t("Loading…", "Wird geladen …"))),
                Some(None) => framed(alert(t(
                    "This part of the directory could not be loaded.",
                    "Dieser Teil des Verzeichnisses konnte nicht geladen werden.",
                ))),
                Some(Some(text)) => {
                    draw(text).unwrap_or_else(|error| framed(alert(word(&error.into()))))
                }
            })
        })
    };
    content.into_any()
}

fn server(history: History) -> AnyView {
    timeline::page(history, Route::Directory(None), |check| {
        button_link(check, t("Check it now", "Jetzt prüfen"))
    })
}

/// The servers that the search names, if the Check box would take it.
fn understood_search() -> RwSignal<Vec<String>> {
    let (words, job) = (RwSignal::new(Vec::new()), StoredValue::new(0));
    Effect::new(move || {
        let text = APP.directory_search.get();
        browser::cancel_job(job.get_value());
        words.set(Vec::new());
        if !text.trim().is_empty() {
            job.set_value(state::start_job(
                &Job::Understand(text),
                Vec::new(),
                move |event| {
                    if let Event::Understood(subjects) = event {
                        words.try_set(words_for(&subjects));
                    }
                },
            ));
        }
    });
    words
}

fn overview(directory: Directory) -> AnyView {
    let catalogue = Catalogue::new(directory);
    let (understood, shown) = (understood_search(), RwSignal::new(PORTION));
    let content = move || {
        let order = APP.directory_order.get();
        let found = catalogue.find(&APP.directory_search.read(), &understood.read(), order);
        let rows = found
            .iter()
            .take(shown.get())
            .map(|entry| row(entry))
            .collect();
        let count = format!("{}: {}", t("Servers", "Server"), found.len());
        view! {
            <p class="soft" role="status">{count}</p>
            {fresh(|| table("", &result_headings(), table_body(rows)))}
            {show_more(shown, found.len(), PORTION)}
        }
        .into_any()
    };
    view! { <div class="fields">{search_box()}{order_box()}</div>{content} }.into_any()
}

fn search_box() -> AnyView {
    view! {
        <label>
            {t("Search", "Suchen")}
            <input
                type="search"
                spellcheck="false"
                autocomplete="off"
                placeholder=t("Name, URL or command", "Name, URL oder Befehl")
                prop:value=APP.directory_search.get_untracked()
                on:input=|event| APP.directory_search.set(event_target_value(&event))
            />
        </label>
    }
    .into_any()
}

fn order_box() -> AnyView {
    let orders = [
        (Order::Name, "name", "Name"),
        (
            Order::Worst,
            "worst",
            t("Worst first", "Schlechteste zuerst"),
        ),
        (Order::Best, "best", t("Best first", "Beste zuerst")),
        (Order::Newest, "newest", t("Newest first", "Neueste zuerst")),
    ];
    let options = orders.map(|(order, value, label)| {
        let is_chosen = order == APP.directory_order.get_untracked();
        view! { <option value=value selected=is_chosen>{label}</option> }
    });
    let choose = move |event| {
        let value = event_target_value(&event);
        if let Some((order, ..)) = orders.iter().find(|(_, key, _)| *key == value) {
            APP.directory_order.set(*order);
        }
    };
    let select = view! { <select on:change=choose>{Vec::from(options)}</select> };
    view! { <label>{t("Order", "Reihenfolge")}{select}</label> }.into_any()
}

fn row(entry: &DirectoryEntry) -> AnyView {
    let outcome = entry.outcome;
    let score = score_text(entry.score.filter(|_| outcome.has_score()));
    let cells = vec![
        (None, outcome_tag(outcome)),
        (Some(t("Score", "Wertung")), score.into_any()),
        (None, dated(entry.checked_at)),
    ];
    let route = Route::Directory(Some(entry.folder.clone()));
    table_row(link(route, reveal(&entry.title)), cells, None)
}
