//! A watch folder, to browse, search and sort.

use std::sync::Arc;

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::internal::history::{Directory, DirectoryEntry, History};
use mcp_vet_engine::{Message, encode_component, reveal};
use mcp_vet_web::route::Route;

use super::parts::{
    alert, button_link, fresh, link, outcome_tag, paragraph, score_text, show_more, table,
    table_body, table_row,
};
use super::timeline;
use crate::browser;
use crate::state::{APP, local_date, t, word};

const PORTION: usize = 50;

pub(super) fn view(folder: Option<String>) -> AnyView {
    let content = move || {
        let base = APP.site.read().directory.clone();
        fresh(|| match (base, &folder) {
            (None, _) => paragraph(
                "",
                t(
                    "This site has no directory.",
                    "Diese Seite hat kein Verzeichnis.",
                ),
            ),
            (Some(base), None) => loaded(&base, "index.json", |text| {
                Directory::parse(text).map(overview)
            }),
            // The address only picks a folder of the site's own directory, and cannot lead out of
            // it.
            (Some(base), Some(folder)) => {
                let path = format!(
                    "{}/history.json",
                    encode_component(folder.trim_start_matches('.'))
                );
                loaded(&base, &path, |text| History::parse(text).map(server))
            }
        })
    };
    view! {
        <h1>{t("Directory", "Verzeichnis")}</h1>
        {paragraph("lead", t("Servers that this site's operator checks regularly. The results are \
            stored, not live.", "Server, die der Betreiber dieser Seite regelmäßig prüft. Die \
            Ergebnisse sind gespeichert, nicht live."))}
        {content}
    }
    .into_any()
}

fn loaded(base: &str, path: &str, draw: fn(&str) -> Result<AnyView, Message>) -> AnyView {
    let (url, text) = (
        format!("{}/{path}", base.trim_end_matches('/')),
        RwSignal::new(None),
    );
    spawn_local(async move { _ = text.try_set(Some(browser::fetch_text(&url).await)) });
    let content = move || {
        text.with(|text| match text {
            None => paragraph("soft", t("Loading…", "Wird geladen …")),
            Some(None) => alert(t(
                "This part of the directory could not be loaded.",
                "Dieser Teil des Verzeichnisses konnte nicht geladen werden.",
            )),
            Some(Some(text)) => fresh(|| draw(text).unwrap_or_else(|reason| alert(word(&reason)))),
        })
    };
    content.into_any()
}

fn server(history: History) -> AnyView {
    let check = |target| {
        button_link(
            Route::Check {
                target,
                strict: false,
            },
            t("Check it now", "Jetzt prüfen"),
        )
    };
    let live = history
        .results()
        .last()
        .map(|report| check(report.target.clone()));
    view! { <div class="row">{button_link(Route::Directory(None), t("All servers", "Alle Server"))}{live}</div>{timeline::with_report(history)} }.into_any()
}

fn overview(directory: Directory) -> AnyView {
    let searchable = |entry: DirectoryEntry| {
        (
            format!("{} {}", entry.title, entry.target).to_lowercase(),
            entry,
        )
    };
    let servers: Arc<[_]> = directory.servers.into_iter().map(searchable).collect();
    let (search, order, shown) = (
        RwSignal::new(String::new()),
        RwSignal::new(String::new()),
        RwSignal::new(PORTION),
    );
    let content = move || {
        let (search, order) = (search.read().trim().to_lowercase(), order.get());
        let mut found: Vec<_> = servers
            .iter()
            .filter(|(text, _)| text.contains(&search))
            .collect();
        found.sort_by(
            |(own_text, own), (other_text, other)| match order.as_str() {
                "worst" => (!own.serious, own.verdict, own.score).cmp(&(
                    !other.serious,
                    other.verdict,
                    other.score,
                )),
                "best" => (other.verdict, other.score).cmp(&(own.verdict, own.score)),
                "newest" => other.checked_at.cmp(&own.checked_at),
                _ => own_text.cmp(other_text),
            },
        );
        let rows = found
            .iter()
            .take(shown.get())
            .map(|(_, entry)| row(entry))
            .collect();
        let headings = [
            "Server",
            t("Verdict", "Urteil"),
            t("Score", "Wertung"),
            t("Checked", "Geprüft"),
        ];
        let count = view! { <p class="soft" role="status">{format!("{}: {}", t("Servers", "Server"), found.len())}</p> };
        (
            count,
            fresh(|| table("", &headings, table_body(rows))),
            show_more(shown, found.len(), PORTION),
        )
            .into_any()
    };
    let orders = [
        ("name", "Name"),
        ("worst", t("Worst first", "Schlechteste zuerst")),
        ("best", t("Best first", "Beste zuerst")),
        ("newest", t("Newest first", "Neueste zuerst")),
    ];
    view! {
        <div class="fields">
            <label>{t("Search", "Suchen")}<input type="search" on:input=move |event| search.set(event_target_value(&event))/></label>
            <label>{t("Order", "Reihenfolge")}
                <select on:change=move |event| order.set(event_target_value(&event))>
                    {orders.into_iter().map(|(value, label)| view! { <option value=value>{label}</option> }).collect_view()}
                </select>
            </label>
        </div>
        {content}
    }
    .into_any()
}

fn row(entry: &DirectoryEntry) -> AnyView {
    let standing = entry.standing();
    let date = local_date(entry.checked_at);
    let cells = vec![
        (None, outcome_tag(standing)),
        (
            Some(t("Score", "Wertung")),
            score_text(entry.score.filter(|_| standing.has_score())).into_any(),
        ),
        (None, date.into_any()),
    ];
    table_row(
        link(
            Route::Directory(Some(entry.folder.clone())),
            reveal(&entry.title),
        ),
        cells,
        None,
    )
}
