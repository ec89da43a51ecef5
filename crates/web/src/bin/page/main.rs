//! The page. It only shows things: the engine runs in a worker, and the logic is in the library.

mod browser;
mod checking;
mod given;
mod importing;
mod rows;
mod state;
mod stored;
mod views;

use leptos::prelude::*;
use mcp_vet_engine::{Language, use_wordings};
use mcp_vet_web::route::Route;
use state::APP;

fn main() {
    use_wordings(|code, language| match language {
        Language::German => browser::german_wording(code),
        Language::English => None,
    });
    // Outside any view, so that the state outlives them all.
    std::sync::LazyLock::force(&APP);
    // Mounting would do this, but comes later.
    let _ = any_spawner::Executor::init_wasm_bindgen();
    leptos::task::spawn_local(async {
        views::rehearse().await;
        start();
    });
}

fn start() {
    let shell = browser::take_over_shell();
    APP.text.set(shell.text);
    leptos::mount::mount_to_body(views::page);
    if shell.had_focus {
        browser::focus_now("target");
    }
    state::load_site();
    browser::on_files_dropped(checking::submit);
    std::mem::forget(window_event_listener(leptos::ev::popstate, |_| {
        state::show(Route::from_query(browser::query_parameter))
    }));
    if shell.submitted {
        return checking::submit(Vec::new());
    }
    let route = Route::from_query(browser::query_parameter);
    // Whoever follows a badge's link has come for the verdict, which on a phone lies below the form.
    if matches!(route, Route::Check { .. } | Route::Demo { .. }) {
        browser::focus_soon("results", true);
    }
    state::show(route);
}
