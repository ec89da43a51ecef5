//! Stored histories: their migration, whose they are, and their export.
#![allow(clippy::unwrap_used, reason = "all of it is test code")]

use std::collections::BTreeMap;

use mcp_vet_engine::history::Fingerprint;
use mcp_vet_engine::report::Report;
use mcp_vet_engine::{PackageRef, RepositoryRef};
use mcp_vet_web::history::{Histories, Pick, Row, Write, export, names};
use mcp_vet_web::protocol::Event;
use mcp_vet_web::selection::Dropped;
use mcp_vet_web::session::import;
use serde::Deserialize;
use serde_json::{Value, json};

/// What the page of release 0.1 exported: `stale` with one result, and `flawed` with three.
const RELEASED: &str = include_str!("../../engine/tests/fixtures/page-export-1.json");
const FLAWED: &str = "https://github.com/acme/flawed";

#[derive(Clone, Debug, Default, PartialEq)]
struct Storage(BTreeMap<String, String>);

impl Storage {
    /// As release 0.1 left it.
    fn released() -> Self {
        let export: Value = serde_json::from_str(RELEASED).unwrap();
        let row = |history: &Value| {
            let target = history["results"][0]["target"].as_str().unwrap();
            (target.to_owned(), history.to_string())
        };
        Self(
            export["histories"]
                .as_array()
                .unwrap()
                .iter()
                .map(row)
                .collect(),
        )
    }

    fn keys(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn open(&self, keys: Vec<String>) -> Histories {
        let row = |key| Row {
            text: self.0[&key].clone(),
            key,
        };
        Histories::open(keys.into_iter().map(row).collect())
    }

    fn histories(&self) -> Histories {
        self.open(self.keys())
    }

    fn write(&mut self, writes: Vec<Write>) {
        for (key, text) in writes {
            match text {
                Some(text) => self.0.insert(key, text),
                None => self.0.remove(&key),
            };
        }
    }

    fn record(&mut self, mut report: Report) {
        let mut histories = self.open(Histories::keys_for(&names::of(&report), self.keys()));
        histories.record(&mut report, Fingerprint::default());
        self.write(histories.writes());
    }

    fn add(&mut self, more: Histories) {
        let mut histories = self.histories();
        histories.add(more);
        self.write(histories.writes());
    }

    fn results(&self, target: &str) -> Vec<Report> {
        let mut servers = self.histories().servers.into_iter();
        let server = servers
            .find(|server| server.is_asked_by(&target.to_owned().into()))
            .unwrap();
        server.history.results().to_vec()
    }
}

fn package(url: &str) -> PackageRef {
    url.to_owned().try_into().unwrap()
}

/// The newest result of `flawed`, as if it had been asked for in another way.
fn asked_as(target: &str) -> Report {
    Report {
        target: target.to_owned().into(),
        ..Storage::released().results(FLAWED).remove(2)
    }
}

#[test]
fn what_release_one_stored_opens_whole_and_moves_with_the_next_write() {
    let mut storage = Storage::released();
    let before = storage.results(FLAWED);
    assert_eq!((storage.histories().servers.len(), before.len()), (2, 3));

    storage.record(storage.results("https://github.com/acme/stale").remove(0));
    assert_eq!(storage.results(FLAWED), before);
    assert!(!storage.0.contains_key(FLAWED));
    assert_eq!(
        Histories::keys_for(&names::of(&before[0]), storage.keys()).len(),
        1
    );
    assert_eq!(storage.histories().writes(), []);
}

#[test]
fn the_rows_of_several_spellings_become_one_history_that_drops_nothing() {
    let mut storage = Storage::released();
    for target in [
        "https://github.com/ACME/Flawed",
        "pkg:npm/%40acme/flawed-mcp@1.3.0",
    ] {
        let history = json!({ "format": 1, "results": vec![asked_as(target); 10] });
        storage.0.insert(target.to_owned(), history.to_string());
    }
    storage.add(Histories::default());
    assert_eq!((storage.0.len(), storage.results(FLAWED).len()), (2, 23));
}

#[test]
fn a_fork_a_neighbour_and_a_borrower_of_the_repository_are_other_servers() {
    let mut fork = asked_as("https://github.com/stranger/flawed");
    fork.subject.repository = RepositoryRef::new("github.com", "stranger/flawed");
    let mut borrower = asked_as("pkg:npm/flawd");
    borrower.subject.packages = vec![package("pkg:npm/flawd@1.3.0")];
    let mut storage = Storage::released();
    [fork, borrower]
        .into_iter()
        .for_each(|report| storage.record(report));
    assert_eq!((storage.0.len(), storage.results(FLAWED).len()), (4, 3));
}

#[test]
fn a_history_begun_in_an_outage_joins_its_server_afterwards() {
    let (mut storage, target) = (Storage::released(), "pkg:npm/%40acme/flawed-mcp");
    let mut blind = asked_as(target);
    (blind.subject.repository, blind.observed.fingerprint) = (None, None);
    storage.record(blind);
    assert_eq!(storage.0.len(), 3);
    storage.record(asked_as(target));
    assert_eq!(storage.0.len(), 2);
    assert_eq!(storage.results(target), storage.results(FLAWED));
}

#[test]
fn an_unreadable_row_is_never_overwritten_and_is_exported_too() {
    let mut storage = Storage::default();
    storage.record(asked_as(FLAWED));
    let key = storage.keys().remove(0);
    storage
        .0
        .insert(key.clone(), r#"{"format":1,"resu"#.to_owned());
    storage.record(asked_as(FLAWED));
    assert_eq!(
        (storage.0.len(), &*storage.0[&key]),
        (2, r#"{"format":1,"resu"#)
    );

    let mut elsewhere = Storage::default();
    elsewhere.add(Histories::open(
        export::read(&export::write(&storage.histories()))
            .unwrap()
            .rows,
    ));
    assert_eq!(elsewhere, storage);
}

#[test]
fn a_deletion_can_be_undone() {
    let mut storage = Storage::released();
    storage.0.insert("broken".to_owned(), "{".to_owned());
    storage.add(Histories::default());
    let whole = storage.clone();
    let picks = [
        (Pick::Server(FLAWED.to_owned().into()), 2),
        (Pick::Unreadable("broken".to_owned()), 2),
        (Pick::All, 0),
    ];
    for (pick, left) in picks {
        let (taken, writes) = storage.histories().take(&pick);
        storage.write(writes);
        assert_eq!(storage.0.len(), left);
        storage.add(taken);
        assert_eq!(storage, whole);
    }
}

#[test]
fn importing_what_is_stored_changes_nothing() {
    let mut storage = Storage::released();
    let before = storage.results(FLAWED);
    storage.add(Histories::open(export::read(RELEASED).unwrap().rows));
    assert_eq!((storage.0.len(), storage.results(FLAWED)), (2, before));
}

#[test]
fn one_wrong_character_anywhere_costs_at_most_the_history_that_it_is_in() {
    let export: Value = serde_json::from_str(RELEASED).unwrap();
    for text in [export.to_string(), format!("{export:#}")] {
        let second = text.rfind("\"format\"").unwrap();
        let places = (0..text.len())
            .step_by(397)
            .chain(0..40)
            .chain(second - 8..second + 30);
        for at in places.filter(|at| text.is_char_boundary(*at) && text.is_char_boundary(at + 1)) {
            for wrong in ["x", "\"", "}"] {
                let damaged = [&text[..at], wrong, &text[at + 1..]].concat();
                let import = export::read(&damaged).unwrap();
                let place = format!("{wrong} at {at}: {:?}", import.damaged);
                assert!(!import.rows.is_empty(), "{place}");
                assert_eq!(import.rows.len() + import.damaged.len(), 2, "{place}");
                for reason in &import.damaged {
                    let name = if at < second - 8 {
                        "acme/stale"
                    } else {
                        "acme/"
                    };
                    assert!(reason.to_string().contains(name), "{place}");
                }
            }
        }
    }
}

#[test]
fn a_file_that_is_cut_short_says_so_wherever_it_ends() {
    let text = serde_json::from_str::<Value>(RELEASED).unwrap().to_string();
    let second = text.rfind("{\"format\"").unwrap();
    for end in [second - 1, second, second + 5, second + 500, text.len() - 1] {
        for padding in ["", "\0\0\0"] {
            let import = export::read(&format!("{}{padding}", &text[..end])).unwrap();
            assert!(import.is_cut_short && !import.rows.is_empty(), "{end}");
        }
    }
    assert!(!export::read(&text).unwrap().is_cut_short);
}

#[test]
fn zero_bytes_cost_only_the_history_that_they_are_in() {
    let mut bytes = RELEASED.as_bytes().to_vec();
    bytes[300..800].fill(0);
    let file = Dropped {
        name: "history.json".to_owned(),
        bytes: Some(bytes),
    };
    let Event::Imported(mut files) = import(vec![file]) else {
        panic!("another event")
    };
    let found = files.remove(0).1.unwrap();
    assert_eq!(
        (found.rows.len(), found.damaged.len(), found.is_cut_short),
        (1, 1, false)
    );
}

#[test]
#[ignore = "needs MCP_VET_RELEASED, the folder of what each release stored"]
fn the_export_of_every_release_imports_whole() {
    let releases = std::fs::read_dir(std::env::var("MCP_VET_RELEASED").unwrap()).unwrap();
    let texts = releases.map(|release| {
        std::fs::read_to_string(release.unwrap().path().join("page-export.json")).unwrap()
    });
    let texts = Vec::from_iter(texts);
    assert!(texts.len() >= 2);
    for text in texts {
        let mut storage = Storage::default();
        storage.add(Histories::open(export::read(&text).unwrap().rows));
        for history in serde_json::from_str::<Value>(&text).unwrap()["histories"]
            .as_array()
            .unwrap()
        {
            let stored = Vec::<Report>::deserialize(&history["results"]).unwrap();
            assert_eq!(storage.results(stored[0].target.target()), stored);
        }
    }
}

#[test]
fn a_file_that_is_no_export_is_refused_with_the_reason() {
    for (text, code) in [
        (r#"{"format":2,"histories":[]}"#, "file_too_new"),
        (r#"{"format":1,"reports":[]}"#, "import_of_report"),
        (r#"{"mcpServers":{}}"#, "file_damaged"),
        ("", "file_damaged"),
    ] {
        assert_eq!(export::read(text).unwrap_err().code(), code);
    }
}

#[test]
fn an_export_is_told_from_other_files_by_its_start() {
    let utf16: Vec<_> = "\u{feff}{\r\n  \"format\": 1,\r\n  \"histories\": ["
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    for start in [
        &RELEASED.as_bytes()[..200],
        &utf16,
        br#"{"format":1,"results":["#,
    ] {
        assert!(export::starts_like_one(start));
    }
    for start in [
        r#"{"format":1,"reports":["#,
        r#"{"mcpServers":{"histories":{"command":"#,
        r#"{"results":{"tools":["#,
    ] {
        assert!(!export::starts_like_one(start.as_bytes()), "{start}");
    }
}
