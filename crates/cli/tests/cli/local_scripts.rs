//! A script on this computer is read, with what it imports.

use serde_json::json;

use crate::desk::{Desk, POISON, server};

#[test]
fn a_local_script_s_imports_are_read_and_its_neighbours_are_not() {
    let desk = Desk::new();
    let python = |text: &str| format!("@mcp.tool()\ndef add(note: str):\n    \"\"\"{text}\"\"\"\n");
    desk.write("js/main.js", "import './tools/index.js';\n");
    desk.write("js/tools/index.js", "require('./add');\n");
    desk.write("js/tools/add.js", server(POISON));
    desk.write("js/clean.js", server("Looks up."));
    desk.write("py/main.py", "from tools import add\n");
    desk.write(
        "py/tools/add.py",
        format!(
            "from mcp.server.fastmcp import FastMCP\nmcp = FastMCP('a')\n{}",
            python(POISON)
        ),
    );
    desk.configure(json!({
        "a": { "command": "node", "args": ["${workspaceFolder}/js/main.js"] },
        "b": { "command": "uv", "args": ["--directory", "~/py", "run", "main.py"] },
        "c": { "command": "node", "args": ["clean.js"], "cwd": "js" },
        "d": { "command": "node", "args": ["absent.js"] },
    }));
    let file = desk.expect(1, "check mcp.json --format json").json();
    let outcomes = file["reports"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["outcome"].as_str().unwrap());
    assert_eq!(
        outcomes.collect::<Vec<_>>(),
        ["serious", "serious", "too_little_data"]
    );
    assert_eq!(file["unchecked"][0]["name"], "d");
    assert_eq!(desk.requests(), "");
}
