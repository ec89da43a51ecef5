//! No key and no value leaves a configuration, wherever it stands.

use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::desk::{Desk, server};

const ALPHABETS: [&str; 5] = [
    "[A-Za-z0-9]{16,48}",
    "[0-9a-f]{16,64}",
    "[A-Za-z0-9][A-Za-z0-9_-]{23,47}",
    "sk_live_[a-z]{16,24}",
    "[A-Z2-7]{20,32}",
];
const KEYS_OF_EACH: usize = 3;

/// Entries with the key in every place where people put one.
fn entries(key: &str) -> Vec<(String, Value)> {
    let run = |words: &[&str]| json!({ "command": words[0], "args": words[1..] });
    // These hosts are not public, so nothing is sent to them.
    let address = |text: String| json!({ "url": text });
    let unnamed = [
        run(&["npx", "--otp", key, "-y", "tides"]),
        run(&[
            "npx",
            "tides",
            key,
            &format!("--unknown={key}"),
            &format!("/data/{key}/"),
        ]),
        run(&[
            "npx",
            "--registry",
            &format!("https://{key}@corp.internal/{key}"),
            "tides",
        ]),
        run(&["env", &format!("{key}={key}"), "npx", "tides"]),
        run(&[
            "sh",
            "-c",
            &format!("export K={key}; npx tides --header 'X-Sea: {key}'"),
        ]),
        run(&["npx", key]),
        run(&["npx", &format!("tides@{key}")]),
        run(&[
            "uvx",
            "--from",
            &format!("git+https://{key}@git.internal/acme/tides"),
            "tides",
        ]),
        run(&[key, key]),
        run(&["node", &format!("/opt/{key}.js")]),
        json!({ "command": "npx", "args": ["tides"], "env": { "BASE_URL": format!("https://sea.internal/{key}"), key: key } }),
        json!({ "url": "https://sea.internal/mcp", "headers": { "Authorization": format!("Bearer {key}"), key: "on" } }),
        address(format!("https://sea.internal/s/{key}/mcp")),
        address(format!("https://me:{key}@sea.internal/mcp?k={key}#{key}")),
    ];
    let names = [
        key.to_owned(),
        format!("sea {key}"),
        format!("https://sea.internal/?k={key}"),
    ];
    let named = names.into_iter().map(|name| (name, run(&["npx", "tides"])));
    unnamed
        .into_iter()
        .map(|entry| (String::new(), entry))
        .chain(named)
        .collect()
}

fn everything_in(folder: &std::path::Path) -> String {
    let entry = |entry: std::fs::DirEntry| match entry.path() {
        path if path.is_dir() => format!("{}\n{}", path.display(), everything_in(&path)),
        path => std::fs::read_to_string(path).unwrap(),
    };
    std::fs::read_dir(folder)
        .unwrap()
        .flatten()
        .map(entry)
        .collect()
}

#[test]
fn a_random_key_reaches_no_output_no_file_and_no_source() {
    let mut random = TestRunner::deterministic();
    let mut draw = |shape: &&str| shape.new_tree(&mut random).unwrap().current();
    let keys: Vec<String> = ALPHABETS
        .iter()
        .cycle()
        .take(ALPHABETS.len() * KEYS_OF_EACH)
        .map(&mut draw)
        .collect();
    let seen = all_that_is_repeated_of(keys.iter().flat_map(|key| entries(key)).collect());
    for key in &keys {
        assert_absent(&seen, &key.to_lowercase());
    }
}

fn assert_absent(seen: &str, secret: &str) {
    let leak = seen.lines().find(|line| line.contains(secret));
    assert_eq!(
        leak.map(|line| &line[..line.floor_char_boundary(300)]),
        None,
        "{secret}"
    );
}

/// Every output, file and request of every command, in lower case.
fn all_that_is_repeated_of(entries: Vec<(String, Value)>) -> String {
    let all = entries.into_iter().enumerate();
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    desk.settle(json!({ "cache_dir": "cache" }));
    desk.configure(
        all.map(|(index, (name, entry))| {
            (
                if name.is_empty() {
                    format!("entry {index}")
                } else {
                    name
                },
                entry,
            )
        })
        .collect(),
    );

    let mut seen = String::new();
    for line in [
        "resolve mcp.json",
        "check mcp.json --verbose --also json=out/a --also markdown=out/b --also sarif=out/c --save out/d",
        "approve mcp.json --lock out/lock",
        "gate mcp.json --lock out/lock",
        "watch mcp.json --out out/watched",
    ] {
        let ran = desk.run(line);
        assert!(
            ran.stdout.contains("tides") || ran.stdout.contains("entry 0"),
            "{line}: {}",
            ran.stderr
        );
        seen += &(ran.stdout + &ran.stderr);
    }
    (seen + &everything_in(&desk.path("out")) + &desk.requests()).to_lowercase()
}

/// Words, with a number, spaces and symbols between and around them.
const CHOSEN: &str = "[$#!-]?(Harbour|lantern|Meadow|pebble)[ &;|:=@/'\"$(.,_-]{0,2}(Walrus|quince|Zephyr|otter)(19[0-9]{2})?[!?*]?";

/// Entries with the password wherever a value can stand.
fn entries_with_value(password: &str) -> Vec<Value> {
    let run = |words: &[&str]| json!({ "command": words[0], "args": words[1..] });
    let quoted = shell_words::quote(password);
    vec![
        run(&["npx", "tides", "--password", password]),
        run(&[
            "npx",
            "tides",
            "-p",
            password,
            password,
            &format!("--other={password}"),
        ]),
        run(&[
            "npx",
            "tides",
            &format!("root:{password}@tcp(db:3306)/prod"),
        ]),
        run(&[
            "npx",
            "tides",
            &format!("postgres://me:{password}@db/prod?sslmode=require"),
        ]),
        run(&["npx", "--otp", &format!("1{password}"), "tides"]),
        run(&[
            "docker",
            "run",
            "-e",
            &format!("DB_PW={password}"),
            "-v",
            &format!("/:/{password}"),
            "localhost/tides",
        ]),
        run(&[
            "sh",
            "-c",
            &format!("export A={quoted}; npx tides -p {quoted}"),
        ]),
        run(&[
            "sh",
            "-c",
            &format!("npx tides -p x{}", password.replace(' ', "")),
        ]),
        run(&["cmd", "/c", "npx", "tides", "-p", &format!("x{password}")]),
        run(&["node", "mine.js", password]),
        json!({ "command": "npx", "args": ["tides"], "env": { "DB_URL": format!("app:{password}@db"), "NODE_OPTIONS": password } }),
        json!({ "command": "npx", "args": ["tides"], "other": password }),
        json!({ "url": "https://sea.internal/mcp", "headers": { "X-Sea": password } }),
    ]
}

#[test]
fn a_password_as_people_choose_them_is_never_repeated() {
    let mut random = TestRunner::deterministic();
    let passwords = (0..12).map(|_| CHOSEN.new_tree(&mut random).unwrap().current());
    let entries = passwords.flat_map(|password| entries_with_value(&password));
    let seen = all_that_is_repeated_of(entries.map(|entry| (String::new(), entry)).collect());
    for word in "harbour lantern meadow pebble walrus quince zephyr otter".split(' ') {
        assert_absent(&seen, word);
    }
}

fn with_arguments(arguments: &[&str], base: &str) -> Value {
    let arguments = [&["-y", "tides"], arguments].concat();
    json!({ "command": "npx", "args": arguments, "env": { "BASE_URL": base } })
}

#[test]
fn the_gate_minds_every_value_but_a_credential_s() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    let configure = |folder, token, base| {
        desk.configure(json!({ "a": with_arguments(&[folder, "--token", token], base) }));
    };
    configure("/data", "first-one", "one");
    desk.expect(0, "approve mcp.json");
    configure("/data", "second-one", "one");
    desk.expect(0, "gate mcp.json");
    for (folder, base) in [("/other", "one"), ("/data", "two")] {
        configure(folder, "first-one", base);
        assert!(
            desk.expect(1, "gate mcp.json")
                .stdout
                .contains("another value")
        );
    }
}

#[test]
fn a_lock_file_of_format_1_gates_as_it_did_and_loses_its_values_when_it_is_written() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    let configure = |password, folder, base| {
        let arguments = ["-p", password, folder, "https://me:pw@db.example/a?b=c"];
        desk.configure(
            json!({ "a": with_arguments(&arguments, base), "b": with_arguments(&[], "") }),
        );
    };
    configure("Summer2024!", "/data/Qm7vX2pL/in", "app:horse@db");
    desk.expect(0, "approve mcp.json --only a");
    let as_format_1 = |line: &str| {
        match line.split(' ').next() {
            Some("format") => "format = 1",
            Some("launch") => {
                r#"launch = "npx -y tides -p 'Summer2024!' /data/{secret}/in https://db.example/a""#
            }
            Some("variables") => r#"variables = ["BASE_URL=app:horse@db"]"#,
            Some("values") => "",
            _ => line,
        }
        .to_owned()
    };
    let lines: Vec<_> = desk.read("mcp-vet.lock").lines().map(as_format_1).collect();
    desk.write("mcp-vet.lock", lines.join("\n"));

    for is_rewritten in [false, true] {
        for (code, password, folder, base) in [
            (1, "Winter2024!", "/data/Qm7vX2pL/in", "app:horse@db"),
            (1, "Summer2024!", "/etc/Qm7vX2pL/in", "app:horse@db"),
            (1, "Summer2024!", "/data/Qm7vX2pL/in", "other"),
            (0, "Summer2024!", "/data/9aRt4NwB/in", "app:horse@db"),
        ] {
            configure(password, folder, base);
            desk.expect(code, "gate mcp.json --only a");
        }
        let lock = desk.read("mcp-vet.lock");
        assert_eq!(
            lock.contains("Summer") || lock.contains("horse"),
            !is_rewritten,
            "{lock}"
        );
        desk.expect(0, "approve mcp.json --only b");
    }
}

#[test]
fn values_that_an_earlier_release_stored_are_gone_once_its_data_is_written_again() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    desk.configure(json!({ "a": with_arguments(&["/"], "") }));
    desk.expect(0, "check mcp.json --save saved.json");
    desk.expect(0, "watch mcp.json --out out");
    let folders = std::fs::read_dir(desk.path("out")).unwrap().flatten();
    let folder = folders.map(|it| it.path()).find(|it| it.is_dir()).unwrap();
    let history = folder.join("history.json").display().to_string();
    for (file, list) in [("saved.json", "reports"), (&history, "results")] {
        let mut stored: Value = serde_json::from_str(&desk.read(file)).unwrap();
        let report = &mut stored[list][0];
        report["pinned_line"] = "npx tides@1.0.0 horse".into();
        let message = |code: &str, key: &str| json!({ "code": code, "values": { key: "horse" }, "text": "horse" });
        report["warnings"] = json!([
            { "id": "unpinned_version", "message": message("unpinned_version", "line") },
            { "id": "broad_access", "message": message("broad_access", "arguments") },
        ]);
        if report["facts"].is_object() {
            report["facts"]["setup"] = json!({ "words": ["npx", "tides", "horse"], "package_word": 1,
                "variables": ["BASE_URL=horse"], "broad_access": ["/:/horse"] });
        }
        desk.write(file, stored.to_string());
    }
    let replayed = desk.expect(0, "replay saved.json --format json").stdout;
    assert!(replayed.contains("broad_access"));
    desk.publish("tides", "1.1.0", &server("Looks up more."));
    desk.expect(0, "watch mcp.json --out out --force");
    assert_absent(&(replayed + &everything_in(&desk.path("out"))), "horse");
}
