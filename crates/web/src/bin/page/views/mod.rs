//! The frame of the page, and the view for each route.

mod badge;
mod checks;
mod compare;
mod directory;
mod form;
mod glossary;
mod headline;
mod history;
mod method;
mod parts;
mod report;
mod results;
mod servers;
mod sharing;
mod sources;
mod timeline;
mod tools;

use leptos::prelude::*;
use mcp_vet_engine::Language;
use mcp_vet_engine::Subject;
use mcp_vet_web::route::Route;

use crate::browser;
use crate::rows::Row;
use crate::state::{self, APP, t};
use parts::{anchor, fresh, styled_link};

/// A browser compiles each function when it first runs, and a whole page of them would block it for
/// long. So each part is drawn once, unseen, in a task of its own.
pub(crate) async fn rehearse() {
    let running = || report::running(&Row::new(Subject::default(), true));
    for part in [footer, masthead, form::view, results::view, running] {
        browser::next_task().await;
        Owner::new().with(|| drop(part().build()));
    }
    browser::next_task().await;
}

pub(crate) fn page() -> impl IntoView {
    // Checks share one view, so that starting one leaves the form as it is.
    let view = Memo::new(|_| {
        APP.route.with(|route| {
            if route.section() == Route::Home {
                Route::Home
            } else {
                route.clone()
            }
        })
    });
    let content = move || {
        let named = |title: &str, draw: fn() -> AnyView| {
            document().set_title(&format!("{title} · mcp-vet"));
            fresh(draw)
        };
        match view.get() {
            Route::History(server) => fresh(|| history::view(server)),
            Route::Directory(folder) => fresh(|| directory::view(folder)),
            Route::Method => named(t("Method", "Methode"), method::view),
            Route::Sources => named(t("Sources", "Quellen"), sources::view),
            _ => named(t("Check an MCP server", "MCP-Server prüfen"), || {
                (form::view(), results::view()).into_any()
            }),
        }
    };
    view! {
        {move || {
            APP.language.track();
            let main = move || view! { <main id="main" tabindex="-1">{content}</main> };
            fresh(|| (masthead(), main(), footer()).into_any())
        }}
        <div class="unseen" role="status">{APP.announcement}</div>
    }
}

fn masthead() -> AnyView {
    let entry = |route: Route, label: &'static str| {
        let section = route.section();
        anchor(
            route,
            label.to_owned(),
            None,
            Signal::derive(move || (APP.route.read().section() == section).then_some("page")),
            state::return_to,
        )
    };
    let directory = move || {
        let has_one = APP.site.read().directory.is_some();
        has_one.then(|| entry(Route::Directory(None), t("Directory", "Verzeichnis")))
    };
    let switch = |_| {
        let (code, language) = t(("de", Language::German), ("en", Language::English));
        leptos::task::spawn_local(async move {
            browser::pick_language(code).await;
            APP.language.set(language);
            browser::focus_soon("language", false);
        });
    };
    view! {
        <header class="masthead">
            {styled_link(Route::Home, "mcp-vet".to_owned(), Some("brand"), Signal::stored(None))}
            <nav>
                {move || entry(APP.run_route.get(), t("Check", "Prüfen"))}
                {entry(Route::History(None), t("History", "Verlauf"))}
                {directory}
                {entry(Route::Method, t("Method", "Methode"))}
                {entry(Route::Sources, t("Sources", "Quellen"))}
            </nav>
            <button id="language" type="button" lang=t("de", "en") on:click=switch>
                {t("Deutsch", "English")}
            </button>
        </header>
    }
    .into_any()
}

fn footer() -> AnyView {
    let hosts = || {
        let site = location().host().unwrap_or_default();
        let others = APP.contacted.get().into_iter().filter(|host| *host != site);
        [format!("{site} ({})", t("this site", "diese Seite"))]
            .into_iter()
            .chain(others)
            .collect::<Vec<_>>()
    };
    let title = t(
        "Hosts that this page has contacted",
        "Hosts, die diese Seite kontaktiert hat",
    );
    let item = |host| view! { <li><code>{host}</code></li> };
    let promise = t(
        "No telemetry, no cookies. Files that you drop here are never uploaded.",
        "Keine Telemetrie, keine Cookies. Hier abgelegte Dateien werden nie hochgeladen.",
    );
    view! {
        <footer>
            <details id="contacted">
                <summary>{move || format!("{title} ({})", hosts().len())}</summary>
                <ul>{move || hosts().into_iter().map(item).collect_view()}</ul>
            </details>
            <p>{promise}</p>
        </footer>
    }
    .into_any()
}
