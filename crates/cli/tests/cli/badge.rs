//! A badge as a file in its maintainer's repository.

use serde_json::json;

use crate::desk::{Desk, POISON, server};

fn published(description: &str) -> Desk {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server(description));
    desk
}

fn shows(desk: &Desk, message: &str) -> bool {
    desk.read(".mcp-vet/badge.svg")
        .contains(&format!(">{message}<"))
}

#[test]
fn the_printed_line_shows_the_file_that_each_run_refreshes() {
    let desk = published("Looks up.");
    assert_eq!(
        desk.expect(0, "badge npm:tides").stdout,
        "![mcp-vet](.mcp-vet/badge.svg)\n"
    );
    assert!(shows(&desk, "verified 100/100"));

    desk.publish("tides", "1.0.1", &server(POISON));
    desk.settle(json!({ "site_url": "https://vet.example" }));
    assert_eq!(
        desk.expect(0, "badge npm:tides").stdout,
        "[![mcp-vet](.mcp-vet/badge.svg)](https://vet.example/?target=pkg%3Anpm%2Ftides)\n"
    );
    assert!(shows(&desk, "serious finding"));
    assert!(
        desk.expect(0, "badge npm:tides --out docs/vet")
            .stdout
            .contains("(docs/vet/badge.svg)")
    );
}

#[test]
fn an_outage_writes_no_first_badge_and_changes_no_later_one() {
    let desk = published("Looks up.");
    desk.take_down(Some("/npm"));
    desk.expect(3, "badge npm:tides");
    assert!(!desk.path(".mcp-vet").exists());
    desk.take_down(None);
    desk.expect(0, "badge npm:tides");
    desk.take_down(Some("/npm"));
    desk.expect(3, "badge npm:tides");
    assert!(shows(&desk, "verified 100/100"));
}

#[test]
fn malware_in_the_version_on_a_badge_does_not_wait_for_the_registry() {
    let desk = published("Looks up.");
    desk.write("list.txt", "npm:tides\n");
    desk.expect(0, "badge npm:tides");
    desk.expect(0, "watch list.txt --out watched");
    desk.take_down(Some("/npm"));
    let listed = json!({ "results": [{ "vulns": [{ "id": "MAL-2099-1" }] }] });
    desk.serve("/osv/v1/querybatch", listed.to_string());
    desk.serve(
        "/osv/v1/vulns/MAL-2099-1",
        json!({ "id": "MAL-2099-1" }).to_string(),
    );
    for code in [0, 3] {
        desk.expect(code, "badge npm:tides");
        desk.expect(0, "watch list.txt --out watched");
        assert!(shows(&desk, "serious finding"));
        assert!(
            desk.read("watched/index.json")
                .contains(r#""outcome":"serious""#)
        );
    }
}

#[test]
fn another_servers_badge_and_a_damaged_record_are_left_alone() {
    let desk = published("Looks up.");
    desk.expect(0, "badge npm:tides");
    let error = desk.expect(2, "badge npm:other").stderr;
    assert!(
        error.contains("holds the badge of pkg:npm/tides"),
        "{error}"
    );
    desk.write(".mcp-vet/record.json", "{");
    assert!(
        desk.expect(2, "badge npm:tides")
            .stderr
            .contains("record.json")
    );
    assert!(shows(&desk, "verified 100/100"));
}
