//! Histories in the browser's storage. Where that fails, each function says why and the page goes
//! on.

use std::cell::Cell;
use std::rc::Rc;

use js_sys::Array;
use mcp_vet_engine::history::{Fingerprint, History};
use mcp_vet_engine::report::Report;
use mcp_vet_web::history::names::{self, Names};
use mcp_vet_web::history::{Histories, Pick, Row, Write};
use wasm_bindgen::prelude::{Closure, JsValue};

use crate::browser;
use crate::state::t;

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Failure {
    Full,
    Refused,
}

impl Failure {
    pub(crate) fn reason(self) -> &'static str {
        match self {
            Self::Full => t(
                "This browser's storage is full. Export the history and delete some of it, or \
                 free some disk space.",
                "Der Speicher dieses Browsers ist voll. Bitte den Verlauf exportieren und teils \
                 löschen, oder Speicherplatz freigeben.",
            ),
            Self::Refused => t(
                "This browser refuses storage, so no results are kept. Checks work as usual.",
                "Dieser Browser verweigert das Speichern, daher werden keine Ergebnisse \
                 aufbewahrt. Prüfungen funktionieren wie gewohnt.",
            ),
        }
    }
}

/// Reads the rows of these names, or else all, and makes the writes in the same transaction.
async fn transact(
    names: Option<Names>,
    work: Box<dyn FnOnce(Histories) -> Vec<Write>>,
) -> Result<(), Failure> {
    let pick = Closure::once_into_js(move |keys: Vec<String>| match &names {
        Some(names) => Histories::keys_for(names, keys),
        None => keys,
    });
    let work = Closure::once_into_js(move |keys: Vec<String>, texts: Vec<String>| {
        let rows = keys
            .into_iter()
            .zip(texts)
            .map(|(key, text)| Row { key, text });
        let pair = |(key, text): Write| JsValue::from(Array::of2(&key.into(), &text.into()));
        Array::from_iter(work(Histories::open(rows.collect())).into_iter().map(pair))
    });
    let outcome = browser::with_rows(pick, work).await;
    outcome.map_err(
        |error| match js_sys::Error::from(error).name() == "QuotaExceededError" {
            true => Failure::Full,
            false => Failure::Refused,
        },
    )
}

/// What the work gives is known even if its writes then fail.
async fn with_histories<T: 'static>(
    names: Option<Names>,
    work: impl FnOnce(Histories) -> (T, Vec<Write>) + 'static,
) -> (Option<T>, Result<(), Failure>) {
    let given = Rc::new(Cell::new(None));
    let slot = given.clone();
    let work = move |histories| {
        let (value, writes) = work(histories);
        slot.set(Some(value));
        writes
    };
    let outcome = transact(names, Box::new(work)).await;
    (given.take(), outcome)
}

pub(crate) async fn all() -> Result<Histories, Failure> {
    let (histories, _) = with_histories(None, |histories| (histories, Vec::new())).await;
    histories.ok_or(Failure::Refused)
}

/// Adds a result to its server's history, which may add a warning to it.
pub(crate) async fn record(
    report: &mut Report,
    fingerprint: Fingerprint,
) -> (Option<History>, Result<(), Failure>) {
    let mut copy = report.clone();
    let record = move |mut histories: Histories| {
        (
            (histories.record(&mut copy, fingerprint), copy),
            histories.writes(),
        )
    };
    let (recorded, outcome) = with_histories(Some(names::of(report)), record).await;
    let history = recorded.map(|(history, copy)| {
        *report = copy;
        history
    });
    (history, outcome)
}

pub(crate) async fn add(more: Histories) -> Result<(), Failure> {
    let add = |mut histories: Histories| {
        histories.add(more);
        histories.writes()
    };
    transact(None, Box::new(add)).await
}

/// Gives what was deleted, as it was at that moment.
pub(crate) async fn delete(pick: Pick) -> Result<Histories, Failure> {
    let (taken, outcome) = with_histories(None, move |histories| histories.take(&pick)).await;
    outcome.map(|()| taken.unwrap_or_default())
}
