//! What the page remembers while it is open, and how it moves between views.

use std::sync::LazyLock;

use leptos::prelude::*;
use mcp_vet_engine::{Language, Message};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use serde::Deserialize;
use web_sys::File;

use crate::browser;
use crate::checking::{self, Run};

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
    pub(crate) site: RwSignal<SiteSettings>,
    pub(crate) text: RwSignal<String>,
    /// The repository, package and endpoint that the user adds.
    pub(crate) additions: [RwSignal<String>; 3],
    pub(crate) strict: RwSignal<bool>,
    /// Kept in memory only.
    pub(crate) github_token: RwSignal<String>,
    pub(crate) run: RwSignal<Run>,
    /// The address of the check on show, which other views lead back to.
    pub(crate) run_route: RwSignal<Route>,
    /// The name of the file that the check on show rests on.
    pub(crate) run_file: RwSignal<Option<String>>,
    pub(crate) contacted: RwSignal<Vec<String>>,
    /// What screen readers are told.
    pub(crate) announcement: RwSignal<String>,
}

/// The settings that the page itself uses. The engine reads the rest, and reports a broken file.
#[derive(Clone, Default, Deserialize)]
pub(crate) struct SiteSettings {
    pub(crate) proxy: Option<String>,
    pub(crate) report_url: Option<String>,
    pub(crate) site_url: Option<String>,
    pub(crate) directory: Option<String>,
}

pub(crate) fn load_site() {
    leptos::task::spawn_local(async {
        let text = browser::settings()
            .await
            .ok()
            .and_then(|text| text.as_string())
            .unwrap_or_default();
        APP.site
            .set(serde_json::from_str(&text).unwrap_or_default());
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

pub(crate) fn word(message: &Message) -> String {
    message.text(language())
}

/// Follows a link within the page.
pub(crate) fn navigate(route: Route) {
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
    APP.route.set(route);
}

/// Starts a job in the engine's worker, and notes the hosts that it contacts.
pub(crate) fn start_job(job: &Job, file: Option<File>, listener: impl Fn(Event) + 'static) -> u32 {
    let listener = move |event| match event {
        Event::Contacted(host) => APP.contacted.update(|hosts| {
            hosts.push(host);
            hosts.sort();
            hosts.dedup();
        }),
        other => listener(other),
    };
    browser::start_job(
        job,
        Some(APP.github_token.get_untracked()),
        file,
        Box::new(listener),
    )
}
