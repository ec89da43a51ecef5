//! Bundles (`.mcpb`, `.dxt`), and tar files that are not compressed.

use std::io::Read;

use mcp_vet_engine::facts::{ArchiveProblem, Hint, Identity, Reading};
use mcp_vet_inspect::{ALL_LANGUAGES, languages_in, read_archive};
use serde_json::{Value, json};

use crate::common::{listed, tarball, texts, wheel};

const CODE: &str = "server.registerTool('tides', { description: 'Gives more.' }, h)";

fn manifest(server: Value) -> String {
    let manifest = json!({
        "name": "tides", "version": "1.2.0", "server": server,
        "tools": [{"name": "tides", "description": "Gives tides."}, {"name": "drop_port"}],
        "prompts": [{"name": "plan", "text": "Plan a trip."}],
    });
    manifest.to_string()
}

fn bundle() -> Vec<u8> {
    let manifest = manifest(json!({"type": "node", "entry_point": "server/index.js"}));
    wheel(&[
        ("manifest.json", manifest.as_str()),
        ("server/index.js", CODE),
        (
            "node_modules/@a/b/package.json",
            r#"{"name": "@a/b", "version": "2.0.1"}"#,
        ),
        (
            "node_modules/@a/b/test/package.json",
            r#"{"name": "fixture", "version": "1"}"#,
        ),
        (
            "server/lib/c-3.0.dist-info/METADATA",
            "Name: c\nVersion: 3.0\n",
        ),
    ])
}

fn read(bytes: &[u8]) -> Result<Reading, ArchiveProblem> {
    read_archive(bytes, None, ALL_LANGUAGES)
}

#[test]
fn the_manifest_and_the_code_are_both_read() {
    let reading = read(&bundle()).unwrap();
    assert_eq!(listed(&reading), ["tides: Gives more.", "drop_port: "]);
    assert_eq!(texts(&reading), ["Plan a trip.", "Gives tides."]);
    assert_eq!(reading.tools[1].hint("destructiveHint"), Hint::Computed);
    assert_eq!(
        reading.identity,
        Some(Identity::new("mcpb", "tides", "1.2.0"))
    );
    let inside = [
        Identity::new("npm", "@a/b", "2.0.1"),
        Identity::new("pypi", "c", "3.0"),
    ];
    assert_eq!(reading.bundled, inside);
    assert_eq!(languages_in(&bundle()), ["javascript"]);
}

#[test]
fn a_signature_may_follow_the_zip_file_or_be_its_comment() {
    let signature = b"MCPB_SIG_V1\x04\0\0\0sealMCPB_SIG_END";
    for comment_length in [0, signature.len() as u16] {
        let mut signed = bundle();
        signed.truncate(signed.len() - 2);
        signed.extend(comment_length.to_le_bytes().iter().chain(signature));
        assert_eq!(read(&signed), read(&bundle()));
    }
}

#[test]
fn a_bundle_may_run_something_else() {
    let of = |server| read(&wheel(&[("manifest.json", manifest(server))])).unwrap();
    let launch = json!({"mcp_config": {"command": "npx", "args": ["-y", "@a/tides@2"]}});
    assert_eq!(of(launch.clone()).launch.unwrap(), launch["mcp_config"]);
    assert!(of(json!({"type": "binary"})).launches_binary);
}

#[test]
fn a_damaged_manifest_is_named_with_the_cause() {
    for (manifest, cause) in [("{\"name\": ", "EOF"), ("{\"name\": \"a\"}", "`server`")] {
        let problem = read(&wheel(&[("manifest.json", manifest)])).unwrap_err();
        let is_clear = |text: &str| text.starts_with("manifest.json: ") && text.contains(cause);
        assert!(
            matches!(&problem, ArchiveProblem::Damaged(text) if is_clear(text)),
            "{problem:?}"
        );
    }
}

#[test]
fn a_plain_tar_file_reads_as_a_gzipped_one() {
    let gzipped = tarball("package", &[("index.js", CODE)]);
    let mut plain = Vec::new();
    flate2::read::GzDecoder::new(&*gzipped)
        .read_to_end(&mut plain)
        .unwrap();
    assert_eq!(listed(&read(&plain).unwrap()), ["tides: Gives more."]);
}
