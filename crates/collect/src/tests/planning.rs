//! Which of the user's files go with which server.

use serde_json::json;

use super::collecting::{PlainInspector, healthy, version};
use crate::{CheckRequest, Collector, Given, Plan};

fn text(target: &str) -> Given {
    Given::Text(target.to_owned())
}

fn file(name: &str, content: &str) -> Given {
    Given::File(name.to_owned(), content.into())
}

fn archive(package: &str) -> Given {
    let reading =
        json!({ "identity": { "ecosystem": "npm", "name": package, "version": "2.0.0" } });
    file("packed.tgz", &format!("PK\x03\x04{reading}"))
}

fn tools(name: &str) -> Given {
    file(name, r#"{"tools": [{"name": "fly"}]}"#)
}

/// Each row's title and number of files, or the code of the refusal.
async fn rows(given: Vec<Given>, draft: Option<&str>) -> String {
    let script = healthy().json("/acme-kites/latest", &version("acme-kites", "2.0.0"));
    let collector = Collector::new(script.sources(), PlainInspector);
    match collector
        .plan(CheckRequest {
            given,
            draft: draft.map(str::to_owned),
            ..CheckRequest::default()
        })
        .await
    {
        Ok(Plan::Checks(checks)) => {
            let row = |check: &crate::Check| {
                format!("{}+{}", check.subject.title(), check.supplied.len())
            };
            checks.iter().map(row).collect::<Vec<_>>().join(" ")
        }
        Ok(Plan::Replay(_)) => "replay".to_owned(),
        Err(refusal) => refusal.reason.code().to_owned(),
    }
}

#[tokio::test(start_paused = true)]
async fn an_archive_joins_only_the_server_whose_package_it_is() {
    assert_eq!(
        rows(vec![text("npm:acme-kites"), archive("acme-kites")], None).await,
        "acme-kites+1"
    );
    assert_eq!(
        rows(vec![archive("acme-kites")], Some("acme/kites")).await,
        "acme/kites+1"
    );
    assert_eq!(
        rows(vec![archive("other")], Some("acme/kites")).await,
        "acme/kites+0 packed.tgz+1"
    );
}

#[tokio::test(start_paused = true)]
async fn every_tools_file_is_judged() {
    assert_eq!(
        rows(
            vec![text("npm:acme-kites"), tools("a.json"), tools("b.json")],
            None
        )
        .await,
        "acme-kites+2"
    );
    assert_eq!(
        rows(vec![tools("a.json"), tools("b.json")], Some(" ")).await,
        "a.json+1 b.json+1"
    );
    assert_eq!(
        rows(vec![text("npm:a\nnpm:b"), tools("a.json")], None).await,
        "input_one_server"
    );
}

#[tokio::test(start_paused = true)]
async fn files_with_servers_take_the_place_of_the_draft() {
    assert_eq!(
        rows(
            vec![file("a.txt", "npm:a"), file("b.txt", "npm:b")],
            Some("npm:c")
        )
        .await,
        "a+0 b+0"
    );
}

#[tokio::test(start_paused = true)]
async fn an_empty_file_is_named_as_such() {
    assert_eq!(
        rows(vec![file("a.json", "\n")], Some("npm:c")).await,
        "input_file_empty"
    );
    assert_eq!(rows(Vec::new(), Some("")).await, "input_empty");
}
