//! The one box, its options, the registry search and the demos.

use std::time::Duration;

use leptos::ev::{KeyboardEvent, SubmitEvent};
use leptos::prelude::*;
use mcp_vet_collect::{Suggestion, demo};
use mcp_vet_engine::reveal;
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use mcp_vet_web::session::is_searchable;

use super::parts::{alert, engine_failed, file_button, list, paragraph, styled_link};
use crate::state::{self, APP, language, t, word};
use crate::{browser, checking, given};

const TYPING_PAUSE: Duration = Duration::from_millis(250);

pub(super) fn view() -> AnyView {
    let searches = RwSignal::new(false);
    let submit = move |files| {
        searches.set(false);
        checking::submit(files);
    };
    let on_submit = move |event: SubmitEvent| {
        event.prevent_default();
        submit(Vec::new());
    };
    let on_key = move |event: KeyboardEvent| {
        if event.key() == "Enter" && !event.shift_key() && !event.is_composing() {
            event.prevent_default();
            submit(Vec::new());
        }
    };
    let on_input = move |event| {
        browser::warm_up();
        given::forget_additions();
        APP.text.set(event_target_value(&event));
    };
    let heading = t(
        "Check an MCP server before you install it",
        "Prüfen Sie einen MCP-Server, bevor Sie ihn installieren",
    );
    let lead = t(
        "Eleven checks on public data, in your browser. The server is never run, and your keys \
         stay here.",
        "Elf Prüfungen öffentlicher Daten, in Ihrem Browser. Der Server wird nie ausgeführt, und \
         Ihre Schlüssel bleiben hier.",
    );
    let label = t(
        "Repository, package, command, endpoint or a whole client config",
        "Repository, Paket, Befehl, Endpunkt oder eine ganze Client-Konfiguration",
    );
    let search_label = t("Search the MCP Registry", "In der MCP Registry suchen");
    view! {
        <h1>{heading}</h1>
        <p class="lead">{lead}</p>
        <form class="ask" on:submit=on_submit>
            <label for="target">{label}</label>
            <div class="ask-row">
                // Some browsers send what they spell-check to a server.
                <textarea id="target" rows="1" placeholder="https://github.com/owner/name"
                    spellcheck="false" autocomplete="off" autocapitalize="off"
                    prop:value=move || APP.text.get() on:input=on_input on:keydown=on_key
                ></textarea>
                <button id="check" class="primary" type="submit">{t("Check", "Prüfen")}</button>
            </div>
            <div class="row">
                {switch(search_label, searches, || browser::focus_soon("target", false))}
                {switch(t("Strict mode", "Strenger Modus"), APP.strict, checking::repeat)}
                {file_button(t("Add files…", "Dateien hinzufügen …"), Box::new(submit))}
            </div>
            {files}
            {move || searches.get().then(|| untrack(|| suggestions(submit)))}
            {options()}
        </form>
        {demos()}
    }
    .into_any()
}

/// The files that the next check uses too.
fn files() -> AnyView {
    let file = |name: String| {
        let shown = reveal(&name);
        let label = t(format!("Remove {shown}"), format!("{shown} entfernen"));
        view! {
            <code>{shown}</code>
            <button type="button" aria-label=label on:click=move |_| checking::remove_file(&name)>
                {t("Remove", "Entfernen")}
            </button>
        }
        .into_any()
    };
    let names = APP.files.get();
    let lead = t(
        "With these files (not uploaded):",
        "Mit diesen Dateien (nicht hochgeladen):",
    );
    (!names.is_empty())
        .then(|| {
            let files = list("plain row", names.into_iter().map(file));
            view! { <div id="files">{paragraph("soft", lead)}{files}</div> }
        })
        .into_any()
}

fn switch(label: &'static str, is_on: RwSignal<bool>, then: fn()) -> AnyView {
    let toggle = move |event| {
        is_on.set(event_target_checked(&event));
        then();
    };
    view! {
        <label class="switch">
            <input type="checkbox" prop:checked=move || is_on.get() on:change=toggle/>
            {label}
        </label>
    }
    .into_any()
}

fn options() -> AnyView {
    let field = |label: &'static str,
                 kind: &'static str,
                 example: &'static str,
                 value: RwSignal<String>| {
        view! {
            <label>
                {label}
                <input type=kind placeholder=example
                    spellcheck="false" autocomplete="off" autocapitalize="off"
                    prop:value=move || value.get()
                    on:input=move |event| value.set(event_target_value(&event))/>
            </label>
        }
        .into_any()
    };
    let [repository, package, endpoint] = APP.additions;
    let fields = vec![
        field(
            t("Add its repository", "Repository ergänzen"),
            "text",
            "https://github.com/owner/name",
            repository,
        ),
        field(
            t("Add its package", "Paket ergänzen"),
            "text",
            "npm:name, pypi:name",
            package,
        ),
        field(
            t("Add its endpoint", "Endpunkt ergänzen"),
            "text",
            "https://mcp.example.com/mcp",
            endpoint,
        ),
        field(
            t("GitHub token", "GitHub-Token"),
            "password",
            "",
            APP.github_token,
        ),
    ];
    let notes = t(
        "A token lifts GitHub's limit of 60 calls an hour. It needs no scope, stays in memory and \
         goes only to GitHub's API. Strict mode also rejects a server for the warnings that leave \
         in doubt what was checked. A file can be a config, a tools/list reply, a package \
         archive, a bundle, a saved report or a lock file; you can also drop files on the page.",
        "Ein Token hebt GitHubs Grenze von 60 Aufrufen je Stunde an. Es braucht keine Rechte, \
         bleibt im Arbeitsspeicher und geht nur an die API von GitHub. Der strenge Modus lehnt \
         einen Server auch wegen der Warnungen ab, die offenlassen, was geprüft wurde. Eine Datei \
         kann eine Konfiguration, eine tools/list-Antwort, ein Paketarchiv, ein Bundle, ein \
         gespeicherter Bericht oder eine Lock-Datei sein; Sie können Dateien auch auf die Seite \
         ziehen.",
    );
    let in_use = || {
        APP.additions
            .iter()
            .filter(|field| !field.read().trim().is_empty())
            .count()
    };
    let title = move || match in_use() {
        0 => t("More options", "Weitere Optionen").to_owned(),
        count => t(
            format!("More options ({count} set)"),
            format!("Weitere Optionen ({count} gesetzt)"),
        ),
    };
    let starts_open = untrack(in_use) > 0;
    view! {
        <details open=starts_open>
            <summary>{title}</summary>
            <div class="fields">{fields}</div>
            {paragraph("soft", notes)}
        </details>
    }
    .into_any()
}

#[derive(Clone)]
enum Search {
    Waiting,
    Found(Vec<Suggestion>),
    Failed(Option<String>),
}

/// Only drawn, and so only asking the registry, while the user has the search switched on.
fn suggestions(submit: impl Fn(Vec<web_sys::File>) + Copy + Send + 'static) -> AnyView {
    let (search, job) = (RwSignal::new(Search::Waiting), StoredValue::new(0));
    Effect::new(move || {
        let letters = APP.text.get();
        browser::cancel_job(job.get_value());
        if !is_searchable(&letters) {
            return search.set(Search::Waiting);
        }
        let ask = move || {
            if APP.text.get_untracked() == letters && !job.is_disposed() {
                job.set_value(state::start_job(
                    &Job::Search(letters),
                    Vec::new(),
                    move |event| match event {
                        Event::Suggestions(found) => _ = search.try_set(Search::Found(found)),
                        Event::Refused(reason) => {
                            _ = search.try_set(Search::Failed(Some(word(&reason))))
                        }
                        Event::Crashed => _ = search.try_set(Search::Failed(None)),
                        _ => {}
                    },
                ));
            }
        };
        set_timeout(ask, TYPING_PAUSE);
    });
    let suggestion = move |Suggestion { name, description }| {
        let target = name.clone();
        let pick = move |_| {
            APP.text.set(target.clone());
            submit(Vec::new());
        };
        view! {
            <button type="button" on:click=pick>
                <code>{name}</code>
                <span class="soft">{description}</span>
            </button>
        }
        .into_any()
    };
    let content = move || match search.get() {
        Search::Waiting => paragraph(
            "soft",
            t(
                "Type a few letters of a name. They are sent to the MCP Registry.",
                "Einige Buchstaben eines Namens eingeben. Sie werden an die MCP Registry gesendet.",
            ),
        ),
        Search::Found(found) if found.is_empty() => paragraph(
            "soft",
            t(
                "No server has these letters in its name.",
                "Kein Server hat diese Buchstaben im Namen.",
            ),
        ),
        Search::Found(found) => list("plain choices", found.into_iter().map(suggestion)),
        Search::Failed(reason) => reason.map_or_else(engine_failed, alert),
    };
    view! { <div id="suggestions" aria-live="polite">{content}</div> }.into_any()
}

fn demos() -> AnyView {
    let demo = |server: &'static demo::DemoServer| {
        let is_shown = move || {
            matches!(&*APP.run_route.read(), Route::Demo { id, .. } if id == server.id)
                .then_some("true")
        };
        let route = move || Route::Demo {
            id: server.id.to_owned(),
            strict: false,
        };
        styled_link(
            route(),
            server.title(language()).to_owned(),
            Some("button"),
            Signal::derive(is_shown),
        )
    };
    let heading = t(
        "Or try a demo: invented servers, no network needed",
        "Oder eine Demo ansehen: erfundene Server, ganz ohne Netz",
    );
    view! {
        <section class="demos"
            on:pointerenter=|_| browser::warm_up() on:focusin=|_| browser::warm_up()>
            <h2>{heading}</h2>
            {list("plain row", demo::SERVERS.iter().map(demo))}
        </section>
    }
    .into_any()
}
