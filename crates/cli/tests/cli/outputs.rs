//! What each format looks like, for the invented servers.

use std::collections::BTreeSet;

use insta::assert_snapshot;
use serde_json::{Value, json};

use crate::desk::{Desk, POISON, npx, server};

#[test]
fn one_server_in_a_terminal() {
    let desk = Desk::new();
    for (demo, code) in [
        ("hijacked", 1),
        ("impostor", 1),
        ("npm", 0),
        ("poisoned", 1),
        ("sparse", 1),
        ("stolen-keys", 1),
        ("outage", 3),
        ("image", 0),
    ] {
        assert_snapshot!(
            format!("human_{demo}"),
            desk.expect(code, &format!("check --demo {demo}")).stdout
        );
    }
    assert_snapshot!(
        "human_german",
        desk.expect(1, "check --demo advisory --lang de").stdout
    );
}

#[test]
fn several_servers_in_a_terminal() {
    assert_snapshot!(Desk::new().expect(1, "check --demo config").stdout);
}

#[test]
fn markdown() {
    assert_snapshot!(
        Desk::new()
            .expect(1, "check --demo poisoned hosted --strict --format markdown")
            .stdout
    );
}

#[test]
fn sarif() {
    let log = Desk::new()
        .expect(1, "check --demo typosquat --format sarif")
        .json();
    assert_snapshot!(serde_json::to_string_pretty(&log["runs"][0]["results"]).unwrap());
}

#[test]
fn verified_servers_take_a_line_each() {
    let desk = Desk::new();
    let names = ["sea-a", "sea-b", "sea-c"];
    names
        .iter()
        .for_each(|name| desk.publish(name, "1.0.0", &server("Looks up.")));
    desk.configure(names.map(|name| (name, npx(name))).into_iter().collect());
    let printed = desk.expect(0, "check mcp.json").stdout;
    assert_eq!(printed.lines().count(), names.len() + 6, "{printed}");
    assert_eq!(printed.matches("whatever is newest").count(), 1);
    assert!(printed.contains("Tool names clash"));
}

#[test]
fn an_error_is_wholly_in_the_chosen_language() {
    let desk = Desk::new();
    desk.write(
        "mcp.json",
        json!({ "mcpServers": { "a": npx("a") } })
            .to_string()
            .replacen(':', "", 1),
    );
    let error = desk.expect(2, "check mcp.json --lang de").stderr;
    assert_eq!(
        error,
        "Fehler: mcp.json: Das JSON ist in Zeile 1, Spalte 14 fehlerhaft.\n"
    );
}

#[test]
fn a_sarif_result_sits_on_the_line_that_a_new_version_changes() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server(POISON));
    let config =
        json!({ "mcpServers": { "tides": npx("tides@1.0.0"), "again": npx("tides@1.0.0") } });
    let config = format!("{config:#}");
    desk.write("mcp.json", &config);
    let log = desk.expect(1, "check mcp.json --format sarif").json();
    let results = log["runs"][0]["results"].as_array().unwrap();
    let line =
        |result: &Value| result["locations"][0]["physicalLocation"]["region"]["startLine"].as_u64();
    let mut lines = Vec::from_iter(results.iter().filter_map(line));
    lines.dedup();
    let pins = (1..)
        .zip(config.lines())
        .filter(|(_, text)| text.contains("@1.0.0"));
    assert_eq!(lines, Vec::from_iter(pins.map(|(number, _)| number)));
    assert!(!log.to_string().contains("primaryLocationLineHash"));
}

#[test]
fn a_sarif_result_names_its_file_from_the_root_of_the_checkout() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server(POISON));
    desk.publish("tides-two", "1.0.0", &server("Looks up."));
    let places = |file: &str| {
        let output = desk.run_on(file, "check --format sarif").json();
        let results = output["runs"][0]["results"].as_array().unwrap().iter();
        let place = |result: &Value| {
            let at = &result["locations"][0]["physicalLocation"];
            format!(
                "{}:{}",
                at["artifactLocation"]["uri"].as_str().unwrap(),
                at["region"]["startLine"]
            )
        };
        BTreeSet::from_iter(results.map(place))
    };
    let json = [
        r#"{"mcpServers": {"#,
        r#""fine": {"command": "npx", "args": ["tides-two@1.0.0"], "env": {"tides": "x"}},"#,
        r#"// "tides": {"#,
        r#""tides": {"#,
        r#""command": "npx", "args": ["tides"]}}}"#,
    ];
    let toml = [
        "title = 'tides'",
        "[mcp_servers.tides]",
        "command = 'npx'",
        "args = ['tides']",
    ];
    let list = ["# npm:tides", "npm:tides-two", "", "npm:tides"];
    for (name, lines) in [
        ("mcp.json", &json[..]),
        ("config.toml", &toml),
        ("list.txt", &list),
    ] {
        let file = format!("my team/{name}");
        desk.write(&file, format!("\u{feff}{}\r\n", lines.join("\r\n")));
        let expected = format!("my%20team/{name}:{}", lines.len());
        assert!(
            places(&file).last() == Some(&expected),
            "{:?}",
            places(&file)
        );
    }
    let outside = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&outside, "npm:tides").unwrap();
    assert_eq!(
        places(outside.path().to_str().unwrap()),
        ["README.md:1".to_owned()].into()
    );
}
