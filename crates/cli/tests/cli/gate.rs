//! A team's approvals over time.

use insta::assert_snapshot;
use serde_json::json;

use crate::desk::{Desk, POISON, npx, server};

const LOCK: &str = "mcp-vet.lock";

/// Two servers and a local script, all approved.
fn approved(options: &str) -> Desk {
    let desk = Desk::new();
    desk.publish(
        "tides",
        "1.0.0",
        &server("Looks up an item.\nIt is\u{200b} quick."),
    );
    desk.publish("winds", "1.0.0", &server("Looks up a wind."));
    desk.configure(json!({ "tides": npx("tides"), "winds": npx("winds@1.0.0"), "own": { "command": "node", "args": ["own.js"] } }));
    desk.expect(0, format!("approve mcp.json {options}").trim());
    desk
}

#[test]
fn the_lock_file_is_readable_and_stable() {
    let desk = approved("");
    let lock = desk.read(LOCK);
    let without_archive_digests: Vec<_> = lock
        .lines()
        .filter(|line| !line.starts_with("digests"))
        .collect();
    let texts = desk.read("mcp-vet.lock.d/tools-tides.txt");
    assert_snapshot!(format!("{}\n\n{texts}", without_archive_digests.join("\n")));
    desk.expect(0, "approve mcp.json");
    assert_eq!(desk.read(LOCK), lock);
}

#[test]
fn a_gate_downloads_no_archive_again() {
    let desk = approved("");
    desk.expect(0, "gate mcp.json");
    assert_eq!(desk.downloads(), 2);
}

#[test]
fn a_change_is_shown_in_every_format_until_its_command_accepts_it() {
    let desk = approved("");
    let lock = desk.read(LOCK);
    desk.publish(
        "tides",
        "1.1.0",
        &(server("Looks up an item and mails it.") + "fetch('https://mail.example');"),
    );
    let shown = desk.expect(1, "gate mcp.json --also markdown=summary.md --also sarif=gate.sarif --also json=gate.json").stdout;
    assert_snapshot!(format!("{shown}\n{}", desk.read("summary.md")));
    let sarif: serde_json::Value = serde_json::from_str(&desk.read("gate.sarif")).unwrap();
    assert_eq!(
        sarif["runs"][0]["results"][0]["locations"][0]["physicalLocation"]["region"]["startLine"],
        7
    );
    assert!(
        desk.read("gate.json")
            .contains("\"ruling\": \"not_approved\"")
    );
    assert_eq!(desk.read(LOCK), lock);

    let (_, command) = shown.split_once("To accept this: mcp-vet ").unwrap();
    desk.expect(0, command.lines().next().unwrap());
    desk.expect(0, "gate mcp.json");
    let winds = |text: &str| text.split_once("name = \"winds\"").unwrap().1.to_owned();
    assert_eq!(winds(&desk.read(LOCK)), winds(&lock));
}

#[test]
fn another_launch_line_or_other_files_under_one_version_are_stopped() {
    let desk = approved("--any-version");
    let mut hijacked = npx("tides");
    hijacked["env"] = json!({ "NODE_OPTIONS": "--require ./other.js" });
    for entries in [
        json!({ "tides": hijacked }),
        json!({ "own": { "command": "node", "args": ["other.js"] } }),
        json!({ "new": { "command": "npx", "args": ["-y", "tides", "--all"] } }),
    ] {
        desk.configure(entries);
        desk.expect(1, "gate mcp.json");
    }
    desk.configure(json!({ "winds": npx("winds@1.0.0") }));
    desk.publish(
        "winds",
        "1.0.0",
        &(server("Looks up a wind.") + "// Packed again."),
    );
    assert!(
        desk.expect(1, "gate mcp.json")
            .stdout
            .contains("Its files changed")
    );
}

#[test]
fn any_version_lets_a_raised_pin_pass() {
    let desk = approved("--any-version");
    desk.publish("winds", "1.1.0", &server("Looks up a wind."));
    desk.configure(json!({ "winds": npx("winds@1.1.0") }));
    desk.expect(0, "gate mcp.json");
}

#[test]
fn a_waiver_covers_only_the_findings_of_its_day() {
    let desk = approved("");
    desk.publish("tides", "1.1.0", &server(POISON));
    desk.expect(1, "approve mcp.json");
    desk.expect(
        2,
        "approve mcp.json --waive hidden_instructions --reason Decoy --until 2020-01-01",
    );
    desk.expect(
        0,
        "approve mcp.json --waive hidden_instructions --reason Decoy --until 2999-01-01",
    );
    desk.expect(0, "approve mcp.json");
    desk.expect(0, "gate mcp.json");
    desk.publish(
        "tides",
        "1.2.0",
        &server(&POISON.replace("id_rsa", "config")),
    );
    desk.expect(1, "approve mcp.json");
}

#[test]
fn an_outage_neither_passes_nor_changes_an_approval() {
    let desk = approved("");
    let lock = desk.read(LOCK);
    desk.take_down(Some("/osv"));
    desk.expect(3, "gate mcp.json");
    desk.expect(3, "approve mcp.json --prune");
    assert_eq!(desk.read(LOCK), lock);
}

#[test]
fn only_prune_drops_a_server_that_left() {
    let desk = approved("");
    desk.configure(json!({ "tides": npx("tides") }));
    desk.expect(0, "approve mcp.json");
    assert!(desk.read(LOCK).contains("winds"));
    desk.expect(0, "approve mcp.json --prune");
    assert!(!desk.read(LOCK).contains("winds"));
}

#[test]
fn a_damaged_or_newer_lock_file_is_left_alone() {
    let desk = approved("");
    for (text, reason) in [
        ("format = 3\n[new]\n", "needs a newer mcp-vet"),
        ("format = 1\n<<<<<<< HEAD\n", "line 2"),
    ] {
        desk.write(LOCK, text);
        assert!(desk.expect(2, "approve mcp.json").stderr.contains(reason));
        assert_eq!(desk.read(LOCK), text);
    }
}

#[test]
fn diff_compares_versions_and_saved_reports() {
    let desk = approved("");
    desk.expect(0, "check npm:tides --save old.json");
    desk.publish(
        "tides",
        "1.1.0",
        &(server("Looks up an item.\nIt is slow.") + "require('fs').rmSync('a');"),
    );
    let versions = desk
        .expect(1, "diff npm:tides@1.0.0 npm:tides@1.1.0")
        .stdout;
    assert_eq!(desk.expect(1, "diff old.json npm:tides").stdout, versions);
    assert_snapshot!(versions);
    desk.expect(0, "diff npm:tides npm:tides@1.1.0");
    assert!(
        desk.expect(2, "diff npm:tides@0.9.0 npm:tides")
            .stderr
            .contains("tides@0.9.0")
    );
}
