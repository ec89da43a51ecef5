//! Small pieces that several views use.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use jiff::Timestamp;
use leptos::ev::MouseEvent;
use leptos::prelude::*;
use leptos::tachys::view::keyed::keyed;
use mcp_vet_engine::history::is_stale;
use mcp_vet_engine::report::{Outcome, Report, Status};
use mcp_vet_web::route::Route;
use wasm_bindgen::JsCast;
use web_sys::{File, HtmlInputElement};

use crate::browser;
use crate::state::{self, APP, language, t};

pub(super) fn link(route: Route, label: impl Into<String>) -> AnyView {
    styled_link(route, label.into(), None, Signal::stored(None))
}

pub(super) fn styled_link(
    route: Route,
    label: String,
    class: Option<&'static str>,
    current: Signal<Option<&'static str>>,
) -> AnyView {
    anchor(route, label, class, current, state::navigate)
}

/// A real link, so that it can also be opened in another tab.
pub(super) fn anchor(
    route: Route,
    label: String,
    class: Option<&'static str>,
    current: Signal<Option<&'static str>>,
    go: fn(Route),
) -> AnyView {
    let href = route.href();
    let follow = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key() || event.shift_key() || event.alt_key()) {
            event.prevent_default();
            go(route.clone());
        }
    };
    view! {
        <a href=href class=class aria-current=move || current.get() on:click=follow>{label}</a>
    }
    .into_any()
}

pub(super) fn button_link(route: Route, label: impl Into<String>) -> AnyView {
    styled_link(route, label.into(), Some("button"), Signal::stored(None))
}

pub(super) fn outside_link(url: String, label: &str) -> AnyView {
    let label = label.to_owned();
    view! { <a href=url target="_blank" rel="noopener noreferrer nofollow">{label}</a> }.into_any()
}

pub(super) fn button(label: &'static str, action: impl Fn() + 'static) -> AnyView {
    fn plain(label: &'static str, action: Box<dyn Fn()>) -> AnyView {
        view! { <button type="button" on:click=move |_| action()>{label}</button> }.into_any()
    }
    plain(label, Box::new(action))
}

pub(super) fn copy_button(label: &'static str, text: String) -> AnyView {
    let shown = ArcRwSignal::new(label);
    let for_click = shown.clone();
    let copy = move |_| {
        let (text, shown) = (text.clone(), for_click.clone());
        leptos::task::spawn_local(async move {
            let outcome = if browser::copy(&text).await.is_truthy() {
                t("Copied", "Kopiert")
            } else {
                t("Not allowed", "Nicht erlaubt")
            };
            APP.announcement.set(outcome.to_owned());
            shown.set(outcome);
            set_timeout(move || shown.set(label), Duration::from_secs(2));
        });
    };
    view! { <button type="button" on:click=copy>{move || shown.get()}</button> }.into_any()
}

pub(super) fn file_button(label: &'static str, action: Box<dyn Fn(Vec<File>)>) -> AnyView {
    let chosen = move |event: leptos::ev::Event| {
        let Some(input) = event
            .target()
            .map(JsCast::unchecked_into::<HtmlInputElement>)
        else {
            return;
        };
        let files: Vec<_> = input.files().map_or_else(Vec::new, |list| {
            (0..list.length())
                .filter_map(|index| list.get(index))
                .collect()
        });
        if !files.is_empty() {
            action(files);
        }
        // So that the same file can be chosen again.
        input.set_value("");
    };
    view! { <label class="button file">{label}<input type="file" multiple on:change=chosen/></label> }
        .into_any()
}

pub(super) fn paragraph(class: &'static str, text: impl Into<String>) -> AnyView {
    view! { <p class=class>{text.into()}</p> }.into_any()
}

/// A view's heading, which also names the tab.
pub(super) fn heading(text: String) -> AnyView {
    document().set_title(&format!("{text} · mcp-vet"));
    view! { <h1>{text}</h1> }.into_any()
}

pub(super) fn row(content: AnyView) -> AnyView {
    view! { <div class="row">{content}</div> }.into_any()
}

pub(super) fn alert(text: impl Into<String>) -> AnyView {
    view! { <p class="notice bad" role="alert">{text.into()}</p> }.into_any()
}

pub(super) fn engine_failed() -> AnyView {
    alert(state::engine_failure())
}

pub(super) fn list(class: &'static str, items: impl IntoIterator<Item = AnyView>) -> AnyView {
    fn plain(class: &'static str, items: Vec<AnyView>) -> AnyView {
        let is_empty = items.is_empty();
        let items = items
            .into_iter()
            .map(|item| view! { <li>{item}</li> })
            .collect_view();
        (!is_empty)
            .then(|| view! { <ul class=class>{items}</ul> })
            .into_any()
    }
    plain(class, items.into_iter().collect())
}

/// A section whose content is only drawn once it is opened.
pub(super) fn panel(
    title: String,
    starts_open: bool,
    content: Box<dyn Fn() -> AnyView + Send + Sync>,
) -> AnyView {
    let was_opened = RwSignal::new(starts_open);
    let toggled = move |_| {
        if !was_opened.get_untracked() {
            was_opened.set(true);
        }
    };
    view! {
        <details class="panel" open=starts_open on:toggle=toggled>
            <summary>{title}</summary>
            <div>{move || was_opened.get().then(|| untrack(&content))}</div>
        </details>
    }
    .into_any()
}

/// Content that is only drawn after a pause, if its place is still there.
pub(super) fn after(
    pause: Duration,
    meanwhile: fn() -> AnyView,
    content: Box<dyn Fn() -> AnyView + Send + Sync>,
) -> AnyView {
    let is_due = RwSignal::new(false);
    set_timeout(move || _ = is_due.try_set(true), pause);
    (move || match is_due.get() {
        true => untrack(&content),
        false => meanwhile(),
    })
    .into_any()
}

pub(super) fn table(class: &'static str, headings: &[&'static str], bodies: AnyView) -> AnyView {
    let headings = headings
        .iter()
        .map(|heading| view! { <th scope="col">{*heading}</th> })
        .collect_view();
    view! { <table class=class><thead><tr>{headings}</tr></thead>{bodies}</table> }.into_any()
}

/// The columns of a table of stored results.
pub(super) fn result_headings() -> Vec<&'static str> {
    vec![
        "Server",
        t("Verdict", "Urteil"),
        t("Score", "Wertung"),
        t("Checked", "Geprüft"),
    ]
}

/// A table's row: its name, short cells with the labels that a narrow screen shows, and a long
/// cell.
pub(super) fn table_row(
    name: AnyView,
    short: Vec<(Option<&'static str>, AnyView)>,
    long: Option<AnyView>,
) -> AnyView {
    let short = short
        .into_iter()
        .map(|(label, cell)| view! { <td class="number" data-label=label>{cell}</td> })
        .collect_view();
    let long = long.map(|cell| view! { <td class="long">{cell}</td> });
    view! { <tr><th scope="row">{name}</th>{short}{long}</tr> }.into_any()
}

pub(super) fn table_body(rows: Vec<AnyView>) -> AnyView {
    view! { <tbody>{rows}</tbody> }.into_any()
}

pub(super) fn tag(tone: &'static str, text: &'static str) -> AnyView {
    view! { <span class=format!("tag {tone}")>{text}</span> }.into_any()
}

pub(super) fn tone(outcome: Outcome) -> &'static str {
    match outcome {
        Outcome::Serious => "bad",
        Outcome::Weak => "unsure",
        Outcome::TooLittleData => "quiet",
        Outcome::Incomplete => "open",
        Outcome::Verified => "good",
    }
}

pub(super) fn outcome_tag(outcome: Outcome) -> AnyView {
    tag(tone(outcome), outcome.title(language()))
}

/// The day of a stored result, and a mark if that is long ago.
pub(super) fn dated(checked_at: Timestamp) -> AnyView {
    let stale = is_stale(checked_at, browser::now()).then(|| tag("unsure", t("stale", "veraltet")));
    (state::local_date(checked_at), " ", stale).into_any()
}

/// A score is only shown where it says something.
pub(super) fn shown_score(report: &Report) -> String {
    score_text(report.shown_score())
}

/// A status's colour, and a sign that does not rely on colour.
pub(super) fn status_look(status: Status) -> (&'static str, &'static str) {
    match status {
        Status::Pass => ("good", "✓"),
        Status::Partial => ("unsure", "~"),
        Status::Fail => ("bad", "✕"),
        Status::Unavailable => ("open", "?"),
        Status::Skipped => ("quiet", "–"),
    }
}

pub(super) fn mark(tone: &'static str, sign: &'static str, label: &'static str) -> AnyView {
    view! { <span class=format!("mark {tone}") role="img" aria-label=label>{sign}</span> }
        .into_any()
}

pub(super) fn score_text(score: Option<u32>) -> String {
    score.map_or("–".to_owned(), |score| score.to_string())
}

/// Draws long lists in portions, so that no frame takes long.
pub(super) fn show_more(shown: RwSignal<usize>, total: usize, step: usize) -> AnyView {
    let more = move || {
        button(t("Show more", "Mehr anzeigen"), move || {
            *shown.write() += step
        })
    };
    view! { <div class="row">{move || (shown.get() < total).then(more)}</div> }.into_any()
}

/// Draws anew. Left to itself, Leptos patches the view that stood there, which would keep another
/// result's open sections.
pub(super) fn fresh(draw: impl FnOnce() -> AnyView) -> AnyView {
    static DRAWN: AtomicUsize = AtomicUsize::new(0);
    keyed_by(DRAWN.fetch_add(1, Ordering::Relaxed), untrack(draw))
}

fn keyed_by(key: usize, content: AnyView) -> AnyView {
    keyed(
        [(key, content)],
        |(key, _)| *key,
        |_, (_, content)| (|_| (), content),
    )
    .into_any()
}
