//! Reading a repository from a forge that counts each request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use mcp_vet_engine::report::Report;
use serde_json::{Value, json};

use super::Script;
use super::collecting::{PlainInspector, check, healthy};
use crate::{Collector, UnfinishedReads, one_server};

#[derive(Clone, Default)]
struct Store(Arc<Mutex<HashMap<String, String>>>);

impl UnfinishedReads for Store {
    fn find(&self, key: &str) -> Option<String> {
        self.0.lock().unwrap().get(key).cloned()
    }

    fn keep(&self, key: &str, kept: Option<String>) {
        let mut all = self.0.lock().unwrap();
        all.remove(key);
        all.extend(kept.map(|text| (key.to_owned(), text)));
    }
}

fn tools(report: &Report) -> Vec<&str> {
    report.tools.iter().map(|tool| tool.name.as_str()).collect()
}

/// Each file holds its tool's name, which is its id too.
fn with_files(files: &[(&str, &str)]) -> Script {
    let entry = |(path, text): &(&str, &str)| json!({ "path": path, "type": "blob", "sha": text });
    let tree = json!({ "tree": Value::from_iter(files.iter().map(entry)) });
    let script = healthy()
        .status("/HEAD/package.json", 404, "")
        .json("/trees/main?recursive=1", &tree);
    files.iter().fold(script, |script, (path, text)| {
        script.text(&format!("/HEAD/{path}"), text)
    })
}

#[tokio::test(start_paused = true)]
async fn the_next_check_goes_on_where_a_rate_limit_stopped_and_rereads_what_changed() {
    let store = Store::default();
    let check = async |script: &Script| {
        let collector = Collector::new(script.clone().sources(), PlainInspector);
        let subject = one_server("acme/kites").unwrap();
        let collector = collector.resuming_from(store.clone());
        collector.check_one(subject.into()).await.unwrap().report
    };
    let limited = with_files(&[("a.js", "a"), ("b.js", "b"), ("c.js", "c")])
        .status("/HEAD/c.js", 429, "")
        .after_seconds(1);
    let first = check(&limited).await;
    assert_eq!((tools(&first), first.met_outage()), (vec!["a", "b"], true));

    let later = with_files(&[("a.js", "a"), ("b.js", "new"), ("c.js", "c")]);
    let second = check(&later).await;
    assert_eq!(
        (tools(&second), second.met_outage()),
        (vec!["a", "new", "c"], false)
    );
    assert!(later.asked_for("/a.js").is_empty());
    assert!(store.0.lock().unwrap().is_empty());
}

#[tokio::test(start_paused = true)]
async fn ninety_files_on_gitlab_take_a_handful_of_calls() {
    let paths = Vec::from_iter((0..90).map(|number| format!("tool{number}.js")));
    let entries = paths
        .iter()
        .map(|path| json!({ "path": path, "type": "blob" }));
    let blobs = paths[1..]
        .iter()
        .map(|path| json!({ "path": path, "rawTextBlob": path }));
    let repository = json!({ "blobs": { "nodes": Value::from_iter(blobs) } });
    let project = json!({ "id": 1, "path_with_namespace": "acme/kites", "default_branch": "main" });
    let script = Script::new()
        .json("/acme%2Fkites?license=true", &project)
        .json("per_page=100&page=1", &Value::from_iter(entries))
        .json(
            "/api/graphql",
            &json!({ "data": { "project": { "repository": repository } } }),
        )
        .when("application/json")
        .text("/files/tool0.js/raw?ref=main", "left out of the query");
    let report = check(script.clone(), "https://gitlab.com/acme/kites").await;
    assert_eq!(report.tools.len(), 90);
    // The project, its tree, its commit, its releases, two queries and one file.
    assert_eq!(script.asked_for("https://gitlab.com").len(), 7);
}
