//! What code can do, in each language.

use mcp_vet_engine::facts::CapabilityId::{self, Network, RunsCommands, WritesFiles};

use mcp_vet_engine::facts::Reading;

use crate::common::{packed, repository};

fn assert_each_can(id: Option<CapabilityId>, examples: &[(&str, &str)]) {
    for &(path, source) in examples {
        let found = repository(&[(path, source)]).capabilities;
        let found: Vec<_> = found.iter().map(|capability| capability.id).collect();
        assert_eq!(found, id.as_slice(), "{source}");
    }
}

#[test]
fn running_commands_is_seen() {
    let examples = [
        (
            "a.js",
            "import { execFile as go } from 'node:child_process'; go(name)",
        ),
        (
            "a.js",
            "const run = promisify(require('child_process').exec); run(name)",
        ),
        (
            "a.js",
            "import { createRequire as c } from 'module'; var r = c(u); r('child_process').spawn(name)",
        ),
        (
            "a.js",
            "import { chromium } from 'playwright'; chromium.launch()",
        ),
        ("a.py", "from subprocess import run as go\ngo(name)"),
        (
            "a.go",
            "package a\nimport \"os/exec\"\nvar a = exec.Command(name)",
        ),
        (
            "a.rs",
            "use std::process::Command; fn f() { Command::new(name); }",
        ),
        ("A.cs", "Process.Start(name);"),
        (
            "A.java",
            "class A { void f() { new ProcessBuilder(name).start(); } }",
        ),
    ];
    assert_each_can(Some(RunsCommands), &examples);
}

#[test]
fn writing_files_is_seen() {
    let examples = [
        ("a.js", "const fs = require('fs/promises'); fs.rm(name)"),
        ("a.js", "require('fs').openSync(name, 'a')"),
        ("a.py", "open(name, mode='w')"),
        ("a.py", "def f(path): path.open('wb')"),
        (
            "a.go",
            "package a\nimport \"os\"\nvar a = os.OpenFile(name, os.O_SYNC|os.O_WRONLY, 0)",
        ),
        (
            "a.rs",
            "fn f() { std::fs::OpenOptions::new().append(true).open(name); }",
        ),
        (
            "a.py",
            "from pathlib import Path\nPath(name).write_text(text)",
        ),
        (
            "a.go",
            "package a\nimport \"os\"\nvar a = os.WriteFile(name, text, 0)",
        ),
        ("a.rs", "use tokio::fs; fn f() { fs::write(name, text); }"),
        ("A.cs", "await File.WriteAllTextAsync(name, text);"),
        (
            "A.java",
            "class A { void f() { Files.writeString(name, text); } }",
        ),
    ];
    assert_each_can(Some(WritesFiles), &examples);
}

#[test]
fn the_network_is_seen_with_its_hosts() {
    let examples = [
        (
            "a.js",
            "const at = 'https://sea.example/v1'; fetch(`${at}/tides`)",
        ),
        (
            "a.py",
            "import httpx\nhttpx.Client(base_url='https://sea.example')",
        ),
        (
            "a.go",
            "package a\nimport \"net/http\"\nvar a = http.Get(\"https://sea.example\")",
        ),
        ("a.rs", "fn f() { reqwest::get(\"https://sea.example\"); }"),
        (
            "A.cs",
            "var baseUrl = \"https://sea.example\"; var a = new HttpClient();",
        ),
        (
            "A.java",
            "class A { Object a = WebClient.create(\"https://sea.example\"); }",
        ),
    ];
    assert_each_can(Some(Network), &examples);
    for example in examples {
        assert_eq!(
            repository(&[example]).capabilities[0].hosts,
            ["sea.example"],
            "{example:?}"
        );
    }
}

#[test]
fn a_client_library_connects() {
    let examples = [
        ("a.js", "import pg from 'pg'; new pg.Pool(options)"),
        (
            "a.js",
            "import { Octokit } from '@octokit/rest'; new Octokit()",
        ),
        ("a.py", "import boto3\nboto3.client('s3')"),
        ("a.py", "from psycopg import connect\nconnect(address)"),
    ];
    assert_each_can(Some(Network), &examples);
}

#[test]
fn words_and_namesakes_show_nothing() {
    let examples = [
        (
            "a.js",
            "/a/.exec('exec'); const spawn = (n) => n; spawn(1); // fetch(url)",
        ),
        (
            "a.js",
            "function fetch() {} fetch(); require('fs').readFileSync(name)",
        ),
        (
            "a.py",
            "open(name)\nopen(name, 'rb')\nprint('subprocess.run(a)')",
        ),
        ("a.go", "package a\nvar a = exec.Command(name)"),
        (
            "a.go",
            "package a\nimport \"os\"\nvar a = os.OpenFile(name, os.O_RDONLY, 0)",
        ),
        ("a.rs", "use clap::Command; fn f() { Command::new(name); }"),
    ];
    assert_each_can(None, &examples);
}

#[test]
fn a_build_script_counts_only_if_the_server_imports_it() {
    let script = ("scripts/build.js", "\nrequire('child_process').exec(a)");
    let manifest = ("package.json", r#"{"name": "a", "main": "index.js"}"#);
    assert_eq!(
        packed(&[manifest, script, ("index.js", "")]).capabilities,
        []
    );
    let found = packed(&[manifest, script, ("index.js", "require('./scripts/build')")]);
    let location = &found.capabilities[0].locations[0];
    assert_eq!((location.file.as_str(), location.line), (script.0, 2));
}

fn tools_of(reading: &Reading, id: CapabilityId) -> &[String] {
    let capability = reading.capabilities.iter().find(|it| it.id == id);
    capability.map_or(&[], |it| &it.tools)
}

#[test]
fn each_capability_names_the_tools_that_reach_it() {
    let registered = "import { exec } from 'child_process';
        const diagnose = () => exec('uname');
        const start = (line) => exec(line);
        server.tool('run', 'Runs.', {}, guarded(async ({ line }) => start(line)));
        server.tool('tides', 'Gives tides.', {}, () => fetch(url));";
    let dispatched = "import { exec } from 'child_process';
        const tools = [{ name: 'run', description: 'Runs.', inputSchema: {} }, { name: 'tides', description: 'Gives tides.', inputSchema: {} }];
        class Shell { start(line) { exec(line); } }
        server.setRequestHandler(Call, ({ name }) => {
            switch (name) { case 'run': return new Shell().start(line); case 'tides': if (url) return fetch(url); }
        });";
    let decorated = "import httpx, os\n@mcp.tool()\ndef run(line):\n  os.system(line)\n@mcp.tool\ndef tides():\n  httpx.get(url)\n";
    let go = r#"package main
        import "net/http"
        import "os/exec"
        func run() { exec.Command("sh") }
        func main() {
            tool := mcp.NewTool("run", mcp.WithDescription("Runs."))
            s.AddTool(tool, run)
            s.AddTool(mcp.NewTool("tides", mcp.WithDescription("Gives tides.")), func() { http.Get(url) })
        }"#;
    for file in [
        ("a.js", registered),
        ("a.js", dispatched),
        ("a.py", decorated),
        ("a.go", go),
    ] {
        let reading = repository(&[file]);
        assert_eq!(
            tools_of(&reading, CapabilityId::RunsCommands),
            ["run"],
            "{}",
            file.1
        );
        assert_eq!(
            tools_of(&reading, CapabilityId::Network),
            ["tides"],
            "{}",
            file.1
        );
    }
    let first = &repository(&[("a.js", registered)]).capabilities[0].locations[0];
    assert_eq!(first.line, 3);
}

#[test]
fn another_command_of_a_go_module_is_not_the_server() {
    let reading = repository(&[
        ("go.mod", "module tides.example/m"),
        (
            "cmd/server/main.go",
            "package main\nimport \"tides.example/m/tools\"\nfunc main() { tools.Add() }",
        ),
        (
            "cmd/probe/main.go",
            "package main\nimport \"os/exec\"\nfunc main() { exec.Command(\"sh\") }",
        ),
        (
            "tools/a.go",
            "package tools\nfunc Add() { mcp.NewTool(\"tides\", mcp.WithDescription(\"Gives tides.\")) }",
        ),
    ]);
    assert_eq!((reading.tools.len(), reading.capabilities), (1, vec![]));
}

#[test]
fn hosts_are_found_through_constants_and_helpers() {
    let code = "const places = { events: 'https://events.tides.example/v1' };
        const post = (url) => require('https').request({ hostname: new URL(url).hostname });
        post(places.events);";
    assert_eq!(
        repository(&[("a.js", code)]).capabilities[0].hosts,
        ["events.tides.example"]
    );
}

#[test]
fn the_secrets_are_the_variables_that_are_read_and_hold_credentials() {
    let javascript = "const { TIDES_KEY, PORT } = process.env;
        const required = (name) => process.env[name];
        required('HARBOUR_TOKEN'); settings.OTHER_KEY; log('MISSING_TOKEN'); process.env.TOKEN_URL;";
    assert_eq!(
        repository(&[("a.js", javascript)]).secrets,
        ["HARBOUR_TOKEN", "TIDES_KEY"]
    );
    let python = "import os\nos.getenv('A_SECRET')\nos.environ.get('B_PASSWORD', '')\n";
    assert_eq!(
        repository(&[("a.py", python)]).secrets,
        ["A_SECRET", "B_PASSWORD"]
    );
}

#[test]
fn what_an_install_script_does_counts() {
    let script = (
        "scripts/setup.js",
        "require('child_process').execSync('make')",
    );
    let with = |name| {
        let manifest =
            format!(r#"{{"name": "tides", "scripts": {{"{name}": "node scripts/setup.js"}}}}"#);
        packed(&[("package.json", &manifest), script]).capabilities
    };
    assert_eq!(with("postinstall")[0].id, CapabilityId::RunsCommands);
    assert_eq!(with("build"), []);
}

#[test]
fn a_proxy_to_a_hosted_server_uses_the_network() {
    let source = "import { StreamableHTTPClientTransport as Remote } from '@modelcontextprotocol/sdk/client/streamableHttp.js';\n\
        const HOSTED = 'https://mcp.tides.example';\nnew Remote(new URL(HOSTED));";
    let found = repository(&[("a.js", source)]).capabilities;
    assert_eq!(found[0].id, Network);
    assert_eq!(found[0].hosts, ["mcp.tides.example"]);
}
