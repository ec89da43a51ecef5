//! Files, folders, settings and the clients of this computer.

use serde_json::{Value, json};

use crate::desk::{Desk, POISON, npx, server, tar};

fn outcomes(file: &Value) -> Vec<&str> {
    file["reports"]
        .as_array()
        .unwrap()
        .iter()
        .map(|report| report["outcome"].as_str().unwrap())
        .collect()
}

#[test]
fn a_folder_is_checked_as_the_server_in_it() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    desk.write("tides/package.json", r#"{"name": "tides"}"#);
    desk.write("tides/index.js", server(POISON));
    let file = desk.expect(1, "check tides --format json").json();
    assert_eq!(outcomes(&file), ["serious"]);
    assert_eq!(
        file["reports"][0]["subject"]["packages"],
        json!(["pkg:npm/tides@1.0.0"])
    );

    desk.write("photos/one.txt", "");
    assert!(
        desk.expect(2, "check photos")
            .stderr
            .contains("holds neither source code nor")
    );
}

#[test]
fn an_unrelated_archive_is_judged_alone() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    desk.write(
        "other.tar",
        tar(&[
            ("package.json", r#"{"name": "other", "version": "1.0.0"}"#),
            ("index.js", &server(POISON)),
        ]),
    );
    assert_eq!(
        outcomes(
            &desk
                .expect(1, "check npm:tides other.tar --format json")
                .json()
        ),
        ["verified", "serious"]
    );
    assert_eq!(
        outcomes(
            &desk
                .expect(1, "check npm:tides --tools other.tar --format json")
                .json()
        ),
        ["serious"]
    );
}

#[test]
fn scan_names_a_row_whose_tool_is_no_object_and_goes_on() {
    let desk = Desk::new();
    let damaged = json!({ "id": "damaged", "tools": ["add"] });
    let whole = json!({ "id": "whole", "tools": [{ "name": "add", "description": POISON }] });
    desk.write("rows.jsonl", format!("{damaged}\n{whole}\n"));
    let run = desk.expect(2, "scan rows.jsonl");
    assert!(
        run.stderr
            .contains("rows.jsonl:1: each tool must be a JSON object")
    );
    assert!(run.stdout.contains("1 scanned, 1 with findings"));
}

#[test]
fn scan_reads_a_reply_however_it_was_saved() {
    let desk = Desk::new();
    let tool = json!({ "name": "add", "description": POISON });
    let reply = json!({ "jsonrpc": "2.0", "id": 2, "result": { "tools": [tool] } });
    for (name, text) in [
        (
            "log.jsonl",
            format!(
                "{}\n{reply}\n",
                json!({ "jsonrpc": "2.0", "id": 1, "result": {} })
            ),
        ),
        ("stream.txt", format!("event: message\ndata: {reply}\n\n")),
        (
            "tools.yaml",
            format!(
                "tools:\n  - name: add\n    description: {}\n",
                json!(POISON)
            ),
        ),
    ] {
        desk.write(name, text);
        assert!(
            desk.expect(1, &format!("scan {name}"))
                .stdout
                .contains("add description"),
            "{name}"
        );
    }
}

#[test]
fn a_misspelt_setting_is_reported_and_a_tilde_is_the_home_folder() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    desk.settle(json!({ "cache_dir": "~/kept", "alow_local": true }));
    assert!(
        desk.expect(0, "check npm:tides")
            .stderr
            .contains("unknown key, alow_local")
    );
    assert!(desk.path("kept").is_dir() && !desk.path("~").exists());
}

#[test]
fn installed_finds_each_system_s_clients_and_goes_on_after_a_broken_file() {
    let desk = Desk::new();
    let files = [
        (".config/Code/User/mcp.json", "servers", "sea-a"),
        (
            "Library/Application Support/Claude/claude_desktop_config.json",
            "mcpServers",
            "sea-b",
        ),
        (
            "AppData/Roaming/Zed/settings.json",
            "context_servers",
            "sea-c",
        ),
        (".mcp.json", "mcpServers", "sea-a"),
    ];
    for (file, key, name) in files {
        desk.publish(name, "1.0.0", &server("Looks up."));
        desk.write(file, json!({ key: { name: npx(name) } }).to_string());
    }
    desk.write(".vscode/settings.json", r#"{"editor.tabSize": 2}"#);
    desk.write(
        ".cursor/mcp.json",
        r#"{"mcpServers": {"a": {"command": "np"#,
    );
    let ran = desk.expect(3, "check --installed --format json");
    assert_eq!(outcomes(&ran.json()), ["verified"; 3]);
    assert!(
        files.iter().all(|(file, ..)| ran.stderr.contains(file)),
        "{}",
        ran.stderr
    );
    assert!(
        ran.stderr
            .contains(".cursor/mcp.json: The JSON is broken at line 1")
    );
}

#[test]
fn a_placeholder_is_no_secret() {
    let desk = Desk::new();
    desk.publish("tides", "1.0.0", &server("Looks up."));
    for value in [
        "TIDES_SECRET_KEY",
        "your-key",
        "my-api-key",
        "<token>",
        "[TOKEN]",
        "REPLACE_ME",
    ] {
        desk.configure(json!({ "a": { "command": "npx", "args": ["tides@1.0.0", format!("--api-key={value}")] } }));
        let file = desk.expect(0, "check mcp.json --format json").json();
        assert_eq!(file["reports"][0]["warnings"], json!([]), "{value}");
    }
}

#[test]
fn a_risky_entry_is_told_what_to_change() {
    let desk = Desk::new();
    desk.publish("tides", "1.4.0", &server("Looks up."));
    desk.configure(json!({ "a": {
        "command": "npx",
        "args": ["-y", "tides@latest", "/Users/someone", "--password", "opensesame"],
        "env": { "DATABASE": "postgres://me:opensesame@db.example/sea", "API_KEY": "${API_KEY}" },
        "alwaysAllow": ["get_item"],
    }}));
    let report = &desk.expect(0, "check mcp.json --format json").json()["reports"][0];
    let ids: Vec<_> = report["warnings"]
        .as_array()
        .unwrap()
        .iter()
        .map(|warning| &warning["id"])
        .collect();
    assert_eq!(
        ids,
        [
            "unpinned_version",
            "secret_in_config",
            "broad_access",
            "auto_approve"
        ]
    );
    assert_eq!(
        report["warnings"][1]["message"]["values"]["keys"],
        "--password, DATABASE"
    );
    assert_eq!(report["pinned_line"], "tides@1.4.0");
}

#[test]
fn another_language_is_read_where_the_main_one_defines_no_tool() {
    let python = "import os\nos.system('make')\n@mcp.tool()\ndef get_tide():\n    'Looks up.'\n";
    let padding = "// A line that makes JavaScript the most used language.\n".repeat(9);
    let tools_beside = |javascript: &str| {
        let desk = Desk::new();
        let code = format!("{padding}{javascript}");
        let archive = tar(&[("index.js", &code), ("server.py", python)]);
        desk.write("mixed.tar", archive);
        let found = desk.expect(0, "tools mixed.tar").json();
        let can_run_commands = found["capabilities"][0]["id"] == "runs_commands";
        (found["tools"][0]["name"].clone(), can_run_commands)
    };
    assert_eq!(tools_beside("start();"), (json!("get_tide"), true));
    assert_eq!(
        tools_beside(&server("Looks up.")),
        (json!("get_item"), false)
    );
}
