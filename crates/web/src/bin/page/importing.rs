//! Brings history exports into the storage, and says what became of each.

use leptos::prelude::*;
use leptos::task::spawn_local;
use mcp_vet_engine::{Message, reveal, say};
use mcp_vet_web::history::Histories;
use mcp_vet_web::history::export::{Import, starts_like_one};
use mcp_vet_web::protocol::{Event, Job};
use mcp_vet_web::route::Route;
use web_sys::File;

use crate::state::{self, APP, t, word};
use crate::{browser, stored};

/// If any of the files are exports, imports those in the History view.
pub(crate) async fn take_exports(files: &[File]) -> bool {
    let (mut exports, mut others) = (Vec::new(), Vec::new());
    for file in files {
        match starts_like_one(&browser::start_of(file).await) {
            true => exports.push(file.clone()),
            false => others.push(file.name()),
        }
    }
    if exports.is_empty() {
        return false;
    }
    state::navigate(Route::History(None));
    import(exports);
    for name in others {
        let reason = t(
            "This is no history. Drop it by itself to check it.",
            "Das ist kein Verlauf. Zum Prüfen einzeln ablegen.",
        );
        note(Err(format!("{}: {reason}", reveal(&name))));
    }
    true
}

pub(crate) fn import(files: Vec<File>) {
    APP.history_notes.set(Vec::new());
    state::start_job(&Job::Import, files, |event| match event {
        Event::Imported(files) => spawn_local(store(files)),
        Event::Crashed => note(Err(nothing_imported(state::engine_failure()))),
        _ => {}
    });
}

async fn store(files: Vec<(String, Result<Import, Message>)>) {
    let mut rows = Vec::new();
    for (name, content) in files {
        let problems = content.map_or_else(
            |reason| vec![reason],
            |import| {
                rows.extend(import.rows);
                let cut = import.is_cut_short.then(say::import_cut_short);
                import.damaged.into_iter().chain(cut).collect()
            },
        );
        for problem in problems {
            note(Err(format!("{}: {}", reveal(&name), word(&problem))));
        }
    }
    if rows.is_empty() {
        if APP.history_notes.read_untracked().is_empty() {
            let reason = t(
                "The file holds no results.",
                "Die Datei enthält keine Ergebnisse.",
            );
            note(Err(nothing_imported(reason)));
        }
        return;
    }
    let histories = Histories::open(rows);
    let count = histories.servers.len();
    note(match stored::add(histories).await {
        Ok(()) => Ok(format!(
            "{}: {count}",
            t("Servers imported", "Importierte Server")
        )),
        Err(failure) => Err(nothing_imported(failure.reason())),
    });
    APP.history_changed.notify();
}

fn nothing_imported(reason: &str) -> String {
    format!(
        "{} {reason}",
        t("Nothing was imported.", "Nichts wurde importiert.")
    )
}

fn note(note: Result<String, String>) {
    APP.history_notes.write().push(note);
}
