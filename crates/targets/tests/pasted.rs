//! What people paste.
#![allow(clippy::unwrap_used)]

use mcp_vet_engine::Subject;
use mcp_vet_targets::{Input, decode, resolve};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const SECRET: &str = "hunter2canary";
const REPOSITORY: &str = "https://github.com/acme/kites";
const ON_NPM: &str = "pkg:npm/%40acme/kites";
const ON_PYPI: &str = "pkg:pypi/kite-mcp";
const ENDPOINT: &str = "https://mcp.kites.example/mcp";

fn subjects(text: &str) -> Vec<Subject> {
    match resolve(&text.replace("SECRET", SECRET)) {
        Ok(Input::Subjects(subjects)) => subjects,
        other => panic!("{text}: {other:?}"),
    }
}

/// Every part, and the code of each reason why something cannot be checked.
fn assert_finds(wanted: &str, texts: &[&str]) {
    for text in texts {
        let found = subjects(text);
        assert!(
            !serde_json::to_string(&found).unwrap().contains(SECRET),
            "{text} keeps its secret"
        );
        let parts = |subject: &Subject| {
            [
                subject.parts(),
                subject
                    .unsupported
                    .iter()
                    .map(|why| why.code().to_owned())
                    .collect(),
            ]
            .concat()
        };
        assert_eq!(
            found.iter().flat_map(parts).collect::<Vec<_>>().join(" "),
            wanted,
            "{text}"
        );
        for subject in found.iter().filter(|subject| subject.is_checkable()) {
            assert_eq!(
                subjects(&subject.target())[0].parts(),
                subject.parts(),
                "the target of {text}"
            );
        }
    }
}

fn refusal(text: &str) -> String {
    let message = resolve(&text.replace("SECRET", SECRET))
        .unwrap_err()
        .to_string();
    assert!(!message.contains(SECRET), "{message}");
    message
}

#[test]
fn repositories() {
    assert_finds(
        REPOSITORY,
        &[
            "acme/kites",
            "github:acme/kites",
            "<https://github.com/acme/kites>",
            "github.com/acme/kites.git/",
            "HTTPS://GitHub.com/acme/kites.",
            "git+ssh://git@github.com/acme/kites.git#v2",
            "ssh://git@github.com:22/acme/kites",
            "git://github.com:acme/kites.git",
            "https://me:SECRET@github.com/acme/kites/issues/7",
            "https://github.com/acme/kites/blob/main/README.md#usage",
            "git clone https://github.com/acme/kites.git && cd kites && npm install",
            "gh repo clone acme/kites",
            "npx -y github:acme/kites",
            "uvx --from git+https://github.com/acme/kites@v2 kites",
            "[![logo](https://img.example/a.svg)](https://github.com/acme/kites)",
            "Have a look at https://github.com/acme/kites, it is good.",
        ],
    );
    assert_finds(
        &format!("{REPOSITORY}/tree/HEAD/src/big%20kite"),
        &[
            "https://github.com/acme/kites/tree/v2/src/big%20kite/",
            "https://raw.githubusercontent.com/acme/kites/refs/heads/main/src/big%20kite/server.json",
            "pipx run --spec 'git+https://github.com/acme/kites#subdirectory=src/big kite' kites",
        ],
    );
    assert_finds(
        "https://gitlab.com/acme/sky/kites/-/tree/HEAD/mcp",
        &["gitlab.com/acme/sky/kites/-/blob/main/mcp/README.md?ref_type=heads"],
    );
    assert_finds(
        "https://codeberg.org/acme/kites/src/branch/HEAD/mcp",
        &["https://codeberg.org/acme/kites/src/branch/main/mcp"],
    );
}

#[test]
fn packages_and_commands() {
    assert_finds(
        ON_NPM,
        &[
            "npm:@acme/kites@latest",
            "npm: @acme/kites",
            "https://npmjs.example/package/%40acme%2Fkites?activeTab=readme",
            "`npx @acme/kites`",
            "\"npx -y @acme/kites\"",
            "npx --token SECRET --yes --package=@acme/kites kites SECRET",
            "KEY=SECRET env B=SECRET pnpm dlx @acme/kites",
            "npm i -g @acme/kites",
            "npm exec --yes -- @acme/kites",
            "yarn dlx @acme/kites",
            "bun x @acme/kites",
            "deno run -A npm:@acme/kites",
            "claude mcp add --scope user --env A=SECRET B=SECRET kites \\\n  -- cmd /c npx.cmd -y @acme/kites",
            "gemini mcp add kites npx -y @acme/kites",
            "claude mcp add-json kites '{\n  \"command\": \"npx\", \"args\": [\"@acme/kites\"], \"env\": {\"A\": \"SECRET\"}\n}'",
            "bash -lc 'source ~/.nvm/nvm.sh && npx @acme/kites'",
            "npx supergateway --stdio 'npx -y @acme/kites SECRET'",
            "Install it:\n```sh\nnpm install @acme/kites\n```\nIt prints:\n```\nready to fly\n```",
        ],
    );
    assert_finds(
        ON_PYPI,
        &[
            "pypi:Kite_MCP",
            "uv tool run kite.mcp@latest",
            "python3 -m pip install -U 'kite-mcp[all]'",
            "uvx --with pandas -p 3.12 kite-mcp",
        ],
    );
    assert_finds(
        &format!("{ON_PYPI}@2.0"),
        &[
            "kite-mcp==2.0",
            "uvx kite-mcp@2.0",
            "https://pypi.example/project/kite-mcp/2.0/#files",
        ],
    );
    let padded = r#"{"subjects": [{"origin": "bare_name", "packages": ["pkg:npm/kite-mcp", "pkg:npm/other"]}]}"#;
    assert_finds("pkg:npm/kite-mcp pkg:pypi/kite-mcp", &["kite-mcp", padded]);
    assert_finds(
        "pkg:npm/kite-mcp@2.0 pkg:pypi/kite-mcp@2.0",
        &["kite-mcp@2.0"],
    );
    assert_finds(
        ON_NPM,
        &["npx --registry https://me:SECRET@mirror.example @acme/kites"],
    );
}

#[test]
fn endpoints_and_listings() {
    assert_finds(
        ENDPOINT,
        &[
            "mcp.kites.example/mcp",
            "https://me:SECRET@mcp.kites.example:443/mcp?key=SECRET#SECRET",
            "https://me:SECRET/x@mcp.kites.example/mcp",
            "claude mcp add -t http kites https://mcp.kites.example/mcp -H 'Authorization: Bearer SECRET'",
            "codex mcp add kites --url https://mcp.kites.example/mcp?SECRET",
            "uvx mcp-proxy --headers Key SECRET https://mcp.kites.example/mcp",
        ],
    );
    assert_finds(
        "https://{tenant}.kites.example/mcp",
        &["https://{tenant}.kites.example/mcp?key=SECRET"],
    );
    assert_finds(
        "https://mcp.kites.example/s/{secret}/mcp",
        &[r#"{"url": "https://mcp.kites.example/s/SECRET0123456789/mcp"}"#],
    );
    assert_finds(
        "com.acme.mcp/kites",
        &[
            "com.acme.mcp/kites",
            "https://registry.example/v0.1/servers/com.acme.mcp%2Fkites/versions/latest",
        ],
    );
}

#[test]
fn the_configuration_of_each_client() {
    assert_finds(
        &format!("{ON_NPM} {ENDPOINT}"),
        &[
            r#"{"mcpServers": {"a": {"command": "C:\\Program Files\\nodejs\\npx.cmd", "args": ["@acme/kites"]}},
            "projects": {"/home/me": {"mcpServers": {"b": {"type": "sse", "url": "https://mcp.kites.example/mcp"}}}}}"#,
            r#"{"editor.tabSize": 2, "mcp": {"inputs": [], "servers": {"a": {"command": "npx", "args": ["@acme/kites"]}, "b": {"url": "https://mcp.kites.example/mcp"},}}}"#,
            r#"{"context_servers": {"a": {"command": {"path": "/usr/bin/npx", "args": ["@acme/kites"], "env": {"A": "SECRET"}}}, "b": {"httpUrl": "https://mcp.kites.example/mcp"}}}"#,
            "  “a”: {“command”: “npx”, “args”: [“@acme/kites”]},\n  “b”: {“url”: “https://mcp.kites.example/mcp”}\n }\n}",
            "\"mcpServers\": {\"a\": {\"command\": \"npx -y @acme/kites\"}, \"b\": {\"serverUrl\": \"https://mcp.kites.example/mcp\"}",
            "# Codex\nmodel = \"any\"\n[mcp_servers.a]\ncommand = \"npx\"\nargs = [\"@acme/kites\"]\n[mcp_servers.a.env]\nA = \"SECRET\"\n[mcp_servers.b]\nurl = \"https://mcp.kites.example/mcp\"",
            "extensions:\n  developer: {type: builtin, name: developer}\n  a:\n    cmd: npx\n    args: ['@acme/kites']\n    envs: {A: SECRET}\n  b:\n    uri: https://mcp.kites.example/mcp",
            "shared: &node {command: npx}\nmcpServers:\n- <<: *node\n  args: ['@acme/kites']\n- url: https://mcp.kites.example/mcp",
            "# A list\r\n- npm:@acme/kites  # ours\r\n\r\n- https://mcp.kites.example/mcp\r\n",
        ],
    );
}

#[test]
fn what_cannot_be_checked_is_kept_with_its_reason() {
    assert_finds(
        "pkg:oci/kites?repository_url=images.example%2Fkites&tag=2 unsupported_local unsupported_local unsupported_local unsupported_entry",
        &[r#"{"mcpServers": {
        "a": {"command": "docker", "args": ["run", "-i", "--rm", "-e", "A=SECRET", "--hostname", "SECRET", "images.example/kites:2", "SECRET"]},
        "b": {"command": "/opt/my tools/kites", "args": ["SECRET"]},
        "c": {"command": "npx", "args": ["tsx", "server.ts"]},
        "d": {"command": "uv", "args": ["--directory", "/home/me", "run", "kites"]},
        "e": {"source": "extension", "settings": {"key": "SECRET"}}}}"#],
    );
}

#[test]
fn a_refusal_names_its_cause_and_never_quotes_the_input() {
    assert!(
        refusal("{\n \"mcpServers\": {\"a\": {\"env\": {\"A\": \"SECRET\" \"B\": 1}}}}")
            .contains("JSON is broken at line 2")
    );
    assert!(
        refusal("Use this:\n```json\n{\"mcpServers\": {\"a\": {\"args\": [\"SECRET\n```")
            .contains("line 3")
    );
    assert!(
        refusal("[mcp_servers.a]\ncommand = SECRET")
            .contains("TOML is broken at line 2, column 11")
    );
    assert!(refusal("mcpServers:\n  a: [SECRET\n b: {").contains("YAML is broken at line"));
    assert!(refusal("acme/kites\nSECRET and more").starts_with("Line 2 "));
    assert!(refusal("https://github.com/sponsors/acme").contains("names no repository"));
    assert!(refusal("ghp_SECRET0123456789abcdef").contains("no repository, package"));
    assert!(refusal(&format!("{{\"a\": {}", "[".repeat(100_000))).contains("JSON is broken"));
    let laughs: String = (1..30)
        .map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}, *a{0}]\n", n - 1))
        .collect();
    assert!(refusal(&format!("a0: &a0 x\n{laughs}")).contains("too large"));
}

#[test]
fn a_tools_list_in_any_wrapping() {
    let tools = r#"[{"name": "fly", "description": "Flies “high”.", "inputSchema": {"properties": {"url": {"type": "string"}}}}]"#;
    for text in [
        tools.to_owned(),
        format!(r#"{{"tools": {tools}}}"#),
        format!("event: message\ndata: {{\"id\": 1, \"result\": {{\"tools\": {tools}}}}}\n"),
    ] {
        let Ok(Input::Tools(found)) = resolve(&text) else {
            panic!("{text}")
        };
        assert_eq!(found[0].description(), "Flies “high”.");
    }
}

#[test]
fn files_as_editors_save_them() {
    let little: Vec<u8> = "\u{feff}npm:käse"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let big: Vec<u8> = "\u{feff}npm:käse"
        .encode_utf16()
        .flat_map(u16::to_be_bytes)
        .collect();
    for bytes in [little, big, b"\xef\xbb\xbfnpm:k\xc3\xa4se".to_vec()] {
        assert_eq!(decode(&bytes).unwrap(), "npm:käse");
    }
    assert_eq!(
        decode(b"\x7fELF\x02\x01\x01\0\0").unwrap_err().code(),
        "input_not_text"
    );
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_cut_off_configuration_is_refused_or_keeps_its_secrets(length in 1_usize..200) {
        let whole = format!(r#"{{"mcpServers": {{"a": {{"env": {{"KEY": "{SECRET}"}}, "command": "npx", "args": ["--key", "{SECRET}", "@acme/kites@1.10.0"]}}}}}}"#);
        let result = resolve(&whole[..length.min(whole.len())]);
        let shown = format!("{result:?}");
        prop_assert!(!shown.contains(SECRET));
        prop_assert_eq!(result.is_ok(), length >= whole.len());
    }
}

#[test]
fn an_address_that_ends_like_a_program_is_still_an_address() {
    for path in ["mcp", "node", "run/docker"] {
        let address = format!("https://kites.example/{path}");
        assert_finds(&address, &[&format!("npx mcp-remote {address}")]);
    }
}

#[test]
fn a_line_of_repeated_launchers_is_followed_only_so_far_and_says_so() {
    let is_cut =
        |subject: &Subject| !subject.unchecked_code.is_empty() || !subject.unsupported.is_empty();
    for launcher in ["uv tool run ", "uv tool uvx ", "uvx ", "npx ", "env "] {
        let found = subjects(&format!("{}uvx kite-mcp", launcher.repeat(2000)));
        assert!(found.len() <= 2, "{launcher}");
        assert!(found.iter().any(is_cut), "{launcher}");
    }
    assert_finds(ON_PYPI, &["uv tool run uv tool run kite-mcp"]);
    assert_eq!(subjects(&"uv tool install ".repeat(300)).len(), 3);

    let names: String = (0..300).map(|number| format!(" kite-{number}")).collect();
    let found = subjects(&format!("uv tool install{names}"));
    assert_eq!(found.len(), 101);
    assert_eq!(found[100].unsupported[0].code(), "unsupported_too_many");
}
