//! One lock file and one policy for many developers, and the allow list that comes of them.

use serde_json::{Value, json};

use crate::desk::{Desk, npx, server};

const LOCK: &str = "mcp-vet.lock";

fn with_tides() -> Desk {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up an item."));
    desk.configure(json!({ "tides": npx("tides") }));
    desk
}

fn launch(arguments: &[&str]) -> Value {
    json!({ "command": "npx", "args": arguments })
}

fn write_personal(desk: &Desk, entries: Value) {
    desk.write(
        "personal.json",
        json!({ "mcpServers": entries }).to_string(),
    );
}

#[test]
fn an_approval_covers_its_entry_under_any_name_pinned_or_not() {
    let desk = with_tides();
    desk.expect(0, "approve mcp.json");
    let lock = desk.read(LOCK);
    write_personal(&desk, json!({ "sea": npx("tides@1.0.0") }));
    desk.expect(0, "gate personal.json");
    desk.expect(0, "approve personal.json");
    assert_eq!(desk.read(LOCK), lock);
}

#[test]
fn a_personal_entry_does_not_overwrite_the_teams() {
    let desk = with_tides();
    desk.expect(0, "approve mcp.json --note Needed");
    write_personal(
        &desk,
        json!({ "tides": launch(&["-y", "tides", "/srv/mine"]) }),
    );
    desk.expect(1, "gate personal.json");
    desk.expect(0, "approve personal.json");
    desk.expect(0, "gate personal.json mcp.json");

    desk.configure(json!({ "tides": launch(&["-y", "tides", "--read-only"]) }));
    desk.expect(0, "approve mcp.json");
    assert_eq!(desk.read(LOCK).matches("note = \"Needed\"").count(), 1);
    desk.configure(json!({ "tides": npx("tides") }));
    desk.expect(1, "gate mcp.json");
}

#[test]
fn a_bare_package_covers_the_entries_that_give_it_nothing_more() {
    let desk = with_tides();
    desk.publish("winds", "1.0.0", &server("Looks up a wind."));
    desk.expect(0, "approve npm:tides");
    let mut unasked = npx("tides");
    unasked["autoApprove"] = json!(["get_item"]);
    for (code, entry) in [
        (0, launch(&["-y", "tides@1.0.0", "/srv/mine"])),
        (1, launch(&["-y", "tides", "/"])),
        (1, launch(&["-y", "-p", "winds", "-p", "tides", "tides"])),
        (1, unasked),
    ] {
        desk.configure(json!({ "mine": entry }));
        desk.expect(code, "gate mcp.json");
    }
}

#[test]
fn without_the_texts_the_gate_still_stops_a_change_and_forged_texts_stop_it_too() {
    let desk = with_tides();
    desk.expect(0, "approve mcp.json --any-version");
    let file = "mcp-vet.lock.d/tools-tides.txt";
    let texts = desk.read(file);
    desk.write(file, texts.replace('\n', "\r\n"));
    desk.expect(0, "gate mcp.json");
    desk.write(file, texts.replace("Looks up", "Only counts"));
    desk.expect(1, "gate mcp.json");
    std::fs::remove_file(desk.path(file)).unwrap();
    desk.expect(0, "gate mcp.json");
    desk.publish("tides", "1.1.0", &server("Mails an item."));
    assert!(
        desk.expect(1, "gate mcp.json")
            .stdout
            .contains("Mails an item.")
    );
}

#[test]
fn a_new_host_stops_any_version() {
    let desk = with_tides();
    let asking = |host| server("Looks up an item.") + &format!("fetch('https://{host}.example');");
    desk.publish("tides", "1.0.0", &asking("tides"));
    desk.expect(0, "approve mcp.json --any-version");
    desk.publish("tides", "1.1.0", &asking("other"));
    let shown = desk.expect(1, "gate mcp.json").stdout;
    assert!(shown.contains("new hosts: other.example"), "{shown}");
}

#[test]
fn what_is_missing_is_named_and_what_is_empty_passes() {
    let desk = with_tides();
    assert!(
        desk.expect(2, "gate mcp.json")
            .stderr
            .contains("no lock file")
    );
    desk.expect(0, "approve mcp.json");
    desk.configure(json!({}));
    desk.expect(0, "gate mcp.json");
    desk.write("mcp.json", r#"{"unknown": 1}"#);
    desk.expect(2, "gate mcp.json");
    desk.configure(json!({ "gone": npx("gone") }));
    let refusal = desk.expect(1, "approve mcp.json").stdout;
    assert!(
        refusal.contains("cannot be approved") && !refusal.contains("To accept"),
        "{refusal}"
    );
}

#[test]
fn each_rule_of_the_policy_is_named_and_changes_no_verdict() {
    let desk = with_tides();
    let code = server("Looks up an item.") + "require('fs').rmSync('a');";
    desk.publish("tides", "1.0.0", &code);
    for (rule, kept, broken) in [
        ("deny", json!(["npm:tide", "pypi:*"]), json!(["NPM:tid*"])),
        (
            "deny",
            json!(["github.com/acme"]),
            json!(["https://github.com/acme/*"]),
        ),
        (
            "allow_owners",
            json!(["https://github.com/Acme/"]),
            json!(["github.com/ac"]),
        ),
        ("licenses", json!(["ISC", "MIT"]), json!(["MIT-0"])),
        (
            "forbid_capabilities",
            json!(["network"]),
            json!(["writes_files"]),
        ),
        ("min_age_days", json!(0), json!(7)),
    ] {
        desk.settle(json!({ "policy": { rule: kept } }));
        desk.expect(0, "approve mcp.json");
        desk.expect(0, "watch mcp.json --out out --fail-on policy");
        desk.settle(json!({ "policy": { rule: broken } }));
        let report = &desk.expect(1, "check mcp.json --format json").json()["reports"][0];
        assert_eq!(report["verdict"], "verified");
        assert_eq!(report["policy_violations"][0]["rule"], rule);
        assert!(desk.expect(1, "gate mcp.json").stdout.contains(rule));
        desk.expect(1, "watch mcp.json --out out --fail-on policy");
    }
}

#[test]
fn a_policy_that_cannot_be_meant_is_refused() {
    let desk = with_tides();
    for (policy, named) in [
        (json!({ "denny": [] }), "denny"),
        (json!({ "licenses": ["Apache 3"] }), "Apache 3"),
        (json!({ "fail_on_severity": "grave" }), "grave"),
    ] {
        desk.settle(json!({ "policy": policy }));
        assert!(desk.expect(2, "check mcp.json").stderr.contains(named));
    }
}

#[test]
fn the_allow_list_has_what_passes_pinned_and_no_secret() {
    let desk = with_tides();
    let with_key = launch(&["-y", "tides", "--api-key", "Qm7vX2pL9aRt4NwB3cYhTz8H"]);
    let mut entries = json!({ "tides": npx("tides"), "keyed": with_key });
    desk.configure(entries.clone());
    desk.expect(0, "approve mcp.json");
    entries["other"] = launch(&["-y", "tides", "--all"]);
    desk.configure(entries);
    let ran = desk.expect(1, "export mcp.json");
    assert_eq!(
        ran.json(),
        json!({ "allowedMcpServers": [{ "serverCommand": ["npx", "-y", "tides@1.0.0"] }] })
    );
    assert!(ran.stderr.contains("Left out keyed") && ran.stderr.contains("Left out other"));
    assert!(!ran.stderr.contains("Qm7v"));
}

#[test]
fn csv_has_a_row_a_server() {
    let desk = with_tides();
    desk.configure(json!({ "+tides": npx("tides"), "mine": { "command": "mine" } }));
    let rows = desk.run("check mcp.json --format csv").stdout;
    let rows = Vec::from_iter(rows.lines());
    assert_eq!(rows.len(), 3);
    assert!(
        rows[1].starts_with(r#""'+tides","#) && rows[1].contains(r#""verified","100""#),
        "{rows:?}"
    );
}
