//! Histories in the browser's storage. Where that is refused, each function says so and the page
//! goes on.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Array;
use mcp_vet_engine::internal::history::History;
use mcp_vet_engine::internal::report::Report;
use mcp_vet_engine::{Message, say};
use serde::{Deserialize, Serialize};
use wasm_bindgen::prelude::{Closure, JsCast};

use crate::browser;

/// A stored text, and what it holds.
#[derive(Clone)]
pub(crate) struct Stored {
    pub(crate) key: String,
    pub(crate) text: String,
    pub(crate) history: Result<History, Message>,
}

#[derive(Serialize, Deserialize)]
struct Export {
    format: u32,
    histories: Vec<History>,
}

const EXPORT_FORMAT: u32 = 1;

pub(crate) async fn all() -> Option<Vec<Stored>> {
    let pairs: Array = browser::stored_histories().await.ok()?.unchecked_into();
    let stored = |pair: wasm_bindgen::JsValue| {
        let pair: Array = pair.unchecked_into();
        let (key, text) = (pair.get(0).as_string()?, pair.get(1).as_string()?);
        Some(Stored {
            history: History::parse(&text),
            key,
            text,
        })
    };
    Some(pairs.into_iter().filter_map(stored).collect())
}

/// A damaged history is moved aside, never overwritten.
async fn update<T: 'static>(
    target: &str,
    change: impl FnOnce(&mut History) -> T + 'static,
) -> Option<(History, T)> {
    let result = Rc::new(Cell::new(None));
    let (slot, aside) = (result.clone(), format!("{target} ({})", browser::now()));
    let change = Closure::once_into_js(move |stored: Option<String>| {
        let opened = stored.map(|text| History::parse(&text)).transpose();
        let aside = opened.is_err().then_some(aside);
        let mut history = opened.ok().flatten().unwrap_or_default();
        let outcome = change(&mut history);
        let text = serde_json::to_string(&history).unwrap_or_default();
        slot.set(Some((history, outcome)));
        [text].into_iter().chain(aside).collect::<Vec<_>>()
    });
    browser::update_history(target, change).await.ok()?;
    result.take()
}

/// Adds a result to its server's history, which may add a warning to it.
pub(crate) async fn record(report: &mut Report) -> Option<History> {
    let mut recorded = report.clone();
    let record = move |history: &mut History| {
        history.record(&mut recorded);
        recorded
    };
    let (history, recorded) = update(&report.target, record).await?;
    *report = recorded;
    Some(history)
}

pub(crate) fn export(stored: &[Stored]) -> String {
    let histories = stored
        .iter()
        .filter_map(|stored| stored.history.clone().ok())
        .collect();
    serde_json::to_string(&Export {
        format: EXPORT_FORMAT,
        histories,
    })
    .unwrap_or_default()
}

/// Merges an export, or one server's `history.json`, into what is stored. Gives how many servers
/// were kept.
pub(crate) async fn import(text: &str) -> Result<usize, Message> {
    let histories = match serde_json::from_str::<Export>(text.trim_start_matches('\u{feff}')) {
        Ok(export) if export.format > EXPORT_FORMAT => {
            return Err(say::file_too_new(export.format));
        }
        Ok(export) => export.histories,
        Err(_) => vec![History::parse(text)?],
    };
    let mut kept = 0;
    for imported in histories {
        if let Some(target) = imported
            .results()
            .last()
            .map(|report| report.target.clone())
        {
            kept += usize::from(
                update(&target, |history| history.merge(imported))
                    .await
                    .is_some(),
            );
        }
    }
    Ok(kept)
}
