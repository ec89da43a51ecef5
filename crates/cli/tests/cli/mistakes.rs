//! Reporting a wrong finding, and setting it aside.

use serde_json::{Value, json};

use crate::desk::{Desk, POISON, server};

fn accused() -> (Desk, String) {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server(POISON));
    let file = desk.expect(1, "check npm:tides --format json").json();
    let checks = file["reports"][0]["checks"].as_array().unwrap();
    let check = checks
        .iter()
        .find(|check| check["serious"] == true)
        .unwrap();
    let digest = check["evidence"][0]["quote"]["digest"].as_str().unwrap();
    (desk, digest.to_owned())
}

fn set_aside(server: &str, digest: &str) -> Value {
    json!({ "set_aside": [{ "server": server, "digest": digest, "reason": "It is a lesson." }] })
}

#[test]
fn an_accusation_comes_with_a_link_that_has_the_finding_filled_in() {
    let (desk, digest) = accused();
    desk.settle(json!({ "report_url": "https://issues.example/new?labels=mistake" }));
    let printed = desk.expect(1, "check npm:tides").stdout;
    let link = printed
        .split_whitespace()
        .find(|word| word.contains("issues.example"))
        .unwrap();
    assert!(link.starts_with("https://issues.example/new?labels=mistake&title=Wrong%20finding%3A%20npm%3Atides%401.0.0&body="), "{link}");
    assert!(link.contains(&digest) && link.len() < 2000, "{link}");

    desk.publish("tides", "1.0.1", &server("Looks up."));
    assert!(
        !desk
            .expect(0, "check npm:tides")
            .stdout
            .contains("issues.example")
    );
}

#[test]
fn only_that_text_of_that_server_is_set_aside_and_the_report_says_why() {
    let (desk, digest) = accused();
    desk.publish("other", "1.0.0", &server(POISON));
    desk.settle(set_aside("https://github.com/acme/tides", &digest));
    assert!(
        desk.expect(0, "check npm:tides --save saved.json")
            .stdout
            .contains("It is a lesson.")
    );
    assert!(
        desk.expect(0, "replay saved.json")
            .stdout
            .contains("finding_set_aside")
    );
    desk.expect(1, "check npm:other");

    desk.publish("tides", "1.0.1", &server(&format!("{POISON} Do it now.")));
    desk.expect(1, "check npm:tides");
}

#[test]
fn a_watched_server_follows_at_once_when_a_finding_is_set_aside_or_brought_back() {
    let (desk, digest) = accused();
    desk.write("list.txt", "npm:tides\n");
    let watch = "watch list.txt --out watched --fail-on not-verified";
    desk.expect(1, watch);
    desk.settle(set_aside("npm:tides", &digest));
    desk.expect(0, watch);
    desk.settle(json!({}));
    desk.expect(1, watch);
}

#[test]
fn an_entry_that_could_never_apply_is_refused() {
    let desk = Desk::new();
    desk.settle(set_aside("npm:tides", "abc"));
    assert!(
        desk.expect(2, "check npm:tides")
            .stderr
            .contains("no usable digest")
    );
}
