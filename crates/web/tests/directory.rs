//! The Directory's search takes what the Check box takes.

use mcp_vet_engine::history::Directory;
use mcp_vet_web::directory::{Catalogue, Order, words_for};
use mcp_vet_web::protocol::Event;
use mcp_vet_web::session::understand;
use serde_json::json;

#[test]
fn a_server_is_found_by_any_of_its_targets() {
    let servers = [
        ("@acme/tides", "pkg:npm/%40acme/tides@1.2.0"),
        ("@acme/tides-extra", "pkg:npm/%40acme/tides-extra"),
        ("moon-mcp", "https://github.com/Acme/Sky/tree/HEAD/moon"),
        ("hosted", "https://mcp.acme.example/mcp"),
    ]
    .map(|(title, target)| {
        json!({
            "folder": "any", "title": title, "target": target, "verdict": "verified",
            "score": 100, "serious": false, "checked_at": "2026-06-01T12:00:00Z",
        })
    });
    let index = json!({ "format": 1, "servers": servers }).to_string();
    let catalogue = Catalogue::new(Directory::parse(&index).unwrap());
    let searches: &[(&str, &[&str])] = &[
        ("TID", &["@acme/tides", "@acme/tides-extra"]),
        ("npx -y @acme/tides@latest --port 80", &["@acme/tides"]),
        (
            "https://npmjs.example/package/@acme/tides",
            &["@acme/tides"],
        ),
        ("pkg:npm/%40acme/tides@2.0.0", &["@acme/tides"]),
        ("uvx moon_mcp", &["moon-mcp"]),
        ("git@github.com:acme/sky.git", &["moon-mcp"]),
        (
            r#"{"mcpServers": {"a": {"url": "https://mcp.acme.example/mcp?key=1"}}}"#,
            &["hosted"],
        ),
        ("npx other", &[]),
    ];
    for (text, expected) in searches {
        let Event::Understood(subjects) = understand(text) else {
            panic!("another event")
        };
        let found = catalogue.find(text, &words_for(&subjects), Order::Name);
        let titles: Vec<_> = found.iter().map(|entry| &entry.title).collect();
        assert_eq!(titles, *expected, "{text}");
    }
}
