//! What code can do, in each language.

use mcp_vet_engine::facts::CapabilityId::{self, Network, RunsCommands, WritesFiles};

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
