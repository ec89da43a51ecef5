//! What the page remembers while it is open, and how it moves between views.

use std::sync::LazyLock;

use leptos::prelude::*;
use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::{Language, Message};
use mcp_vet_web::directory::Order;
use mcp_vet_web::history::Histories;
use mcp_vet_web::hosting::Hosting;
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use web_sys::File;

use crate::checking::{self, Run};
use crate::{browser, stored};

pub(crate) static APP: LazyLock<App> = LazyLock::new(|| App {
    language: RwSignal::new(if browser::language() == "de" {
        Language::German
    } else {
        Language::English
    }),
    ..App::default()
});

#[derive(Default)]
pub(crate) struct App {
    pub(crate) language: RwSignal<Language>,
    pub(crate) route: RwSignal<Route>,
    pub(crate) site: RwSignal<Hosting>,
    /// What the engine says of keys in the settings that mean nothing.
    pub(crate) misspelt_settings: RwSignal<Vec<Message>>,
    pub(crate) text: RwSignal<String>,
    /// The repository, package and endpoint that the user adds.
    pub(crate) additions: [RwSignal<String>; 3],
    /// The names of the files that the next check uses too.
    pub(crate) files: RwSignal<Vec<String>>,
    pub(crate) strict: RwSignal<bool>,
    /// Kept in memory only.
    pub(crate) github_token: RwSignal<String>,
    pub(crate) run: RwSignal<Run>,
    /// The address of the check on show, which other views lead back to.
    pub(crate) run_route: RwSignal<Route>,
    /// Whether the check on show came by a link that leaves out a configuration.
    pub(crate) run_is_partial: RwSignal<bool>,
    /// The parts that were added to it.
    pub(crate) run_additions: RwSignal<Vec<String>>,
    /// Why its results are not in the history.
    pub(crate) run_unstored: RwSignal<Option<stored::Failure>>,
    /// What the History view says about the last thing that was done there.
    pub(crate) history_notes: RwSignal<Vec<Result<String, String>>>,
    /// Fires when the History view has to read the storage again.
    pub(crate) history_changed: Trigger,
    /// What was deleted during this visit and can be brought back, each with its title.
    pub(crate) deleted: RwSignal<Vec<(String, Histories)>>,
    /// The Directory's search. It may hold a pasted secret, so it stays out of the address.
    pub(crate) directory_search: RwSignal<String>,
    pub(crate) directory_order: RwSignal<Order>,
    pub(crate) contacted: RwSignal<Vec<String>>,
    /// What screen readers are told.
    pub(crate) announcement: RwSignal<String>,
}

pub(crate) fn load_site() {
    leptos::task::spawn_local(async {
        let text = browser::settings()
            .await
            .ok()
            .and_then(|text| text.as_string())
            .unwrap_or_default();
        if let Some(hosting) = Hosting::read(&text) {
            return APP.site.set(hosting);
        }
        start_job(&Job::Hosting, Vec::new(), |event| {
            if let Event::Hosting(hosting) = event {
                APP.site.set(hosting);
            }
        });
    });
}

/// A change of language draws the page anew, so nothing needs to track it.
pub(crate) fn language() -> Language {
    APP.language.get_untracked()
}

/// The page's own words.
pub(crate) fn t<T>(english: T, german: T) -> T {
    language().pick(english, german)
}

pub(crate) fn engine_failure() -> &'static str {
    t(
        "The engine or this site's settings did not load. Check your connection and try again.",
        "Die Prüf-Engine oder die Einstellungen dieser Seite wurden nicht geladen. Bitte die \
         Verbindung prüfen und erneut versuchen.",
    )
}

pub(crate) fn word(message: &Message) -> String {
    with_local_time(message.text(language()), message)
}

pub(crate) fn with_local_time(text: String, message: &Message) -> String {
    let Some(utc) = message.time() else {
        return text;
    };
    let instant = utc.replace(" UTC", "Z").replace(' ', "T");
    text.replace(utc, &browser::local_time(&instant, true, t("en", "de")))
}

/// For a text that was made of a report's messages.
pub(crate) fn with_local_times(text: &str, report: &Report) -> String {
    let reasons = report.outages.iter().map(Outage::reason);
    reasons.fold(text.to_owned(), |text, reason| {
        with_local_time(text, &reason)
    })
}

/// The day of a time, where the visitor is.
pub(crate) fn local_date(time: jiff::Timestamp) -> String {
    browser::local_time(&time.to_string(), false, t("en", "de"))
}

/// The day and the time of day, where the visitor is.
pub(crate) fn local_time(time: jiff::Timestamp) -> String {
    browser::local_time(&time.to_string(), true, t("en", "de"))
}

/// Follows a link within the page. One to a check runs it, even if it is the last that was run.
pub(crate) fn navigate(route: Route) {
    if matches!(route, Route::Check { .. }) {
        APP.run_route.set(Route::Home);
    }
    return_to(route);
}

/// Follows a link of the navigation, which leads back to the check on show.
pub(crate) fn return_to(route: Route) {
    browser::set_address(&route.href(), false);
    let is_check = matches!(route, Route::Check { .. } | Route::Demo { .. });
    show(route);
    browser::focus_soon(if is_check { "results" } else { "main" }, true);
}

/// Shows the view of the present address. Coming back to the check on show does not run it again.
pub(crate) fn show(route: Route) {
    if route.section() == Route::Home && route != APP.run_route.get_untracked() {
        checking::follow(&route);
    }
    APP.history_notes.set(Vec::new());
    APP.route.set(route);
}

/// Starts a job in the engine's worker, and notes the hosts that it contacts.
pub(crate) fn start_job(job: &Job, files: Vec<File>, listener: impl Fn(Event) + 'static) -> u32 {
    start_boxed_job(job, files, Box::new(listener))
}

/// Not generic, so that the first load has one copy of it.
fn start_boxed_job(job: &Job, files: Vec<File>, listener: Box<dyn Fn(Event)>) -> u32 {
    let listener = move |event| match event {
        Event::Contacted(host) => APP.contacted.update(|hosts| {
            if let Err(place) = hosts.binary_search(&host) {
                hosts.insert(place, host);
            }
        }),
        Event::MisspeltSettings(notes) => APP.misspelt_settings.set(notes),
        other => listener(other),
    };
    browser::start_job(
        job,
        Some(APP.github_token.get_untracked()),
        files,
        Box::new(listener),
    )
}
