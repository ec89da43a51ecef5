//! Images, bundles, modules and source.

use mcp_vet_engine::facts::{Cause, Source, Tool};
use mcp_vet_engine::report::{Report, Status, Verdict, WarningId};
use mcp_vet_engine::rules::CheckId;
use serde_json::{Map, Value, json};

use super::Script;
use super::collecting::{check, healthy, packument, status, tree, version, warns};
use crate::proxy_protocol::relayed_source;
use crate::sources::images::digest_of;
use crate::{Collected, Collector, Input, resolve};

const RUN_IMAGE: &str = "docker run -i --rm ghcr.io/acme/kites:2.0.0";
const GO_MOD: &str = "module github.com/acme/kites\nrequire a.example/Wind v1.0.1\n";

/// A Go server whose one tool is called after the revision that it is read at.
fn go_repository() -> Script {
    let files = json!({ "tree": tree(&["README.md", "go.mod", "tools.go"]) });
    let script = healthy().status("/HEAD/package.json", 404, "");
    ["HEAD", "v2.0.0", "1a2b3c4"]
        .into_iter()
        .fold(script, |script, revision| {
            script
                .json(
                    &format!("/trees/{}?recursive=1", revision.replace("HEAD", "main")),
                    &files,
                )
                .text(&format!("/{revision}/README.md"), "# Kites")
                .text(&format!("/{revision}/go.mod"), GO_MOD)
                .text(&format!("/{revision}/tools.go"), revision)
        })
}

/// Serves a document by its digest, and gives the entry that lists it.
fn store(script: &mut Script, kind: &str, document: &Value) -> Value {
    let digest = digest_of(document.to_string().as_bytes());
    *script = script.clone().json(&format!("/{kind}/{digest}"), document);
    json!({ "digest": digest })
}

fn image(mut script: Script, labels: &Value) -> (Script, String) {
    let config = store(
        &mut script,
        "blobs",
        &json!({ "config": { "Labels": labels } }),
    );
    let manifest = json!({ "config": config, "layers": [{ "digest": "sha256:00" }] });
    let challenge = r#"Bearer realm="https://ghcr.io/token",service="ghcr.io""#;
    let script = script
        .status("/manifests/2.0.0", 401, "")
        .header("WWW-Authenticate", challenge)
        .json("service=ghcr.io", &json!({ "token": "anonymous" }))
        .json("/manifests/2.0.0", &manifest)
        .when("Bearer anonymous");
    (script, digest_of(manifest.to_string().as_bytes()))
}

fn built_from(repository: &str) -> Value {
    json!({ "org.opencontainers.image.source": format!("https://github.com/{repository}") })
}

fn only_tool(report: &Report) -> &str {
    assert_eq!(report.tools.len(), 1);
    &report.tools[0].name
}

#[tokio::test(start_paused = true)]
async fn an_image_is_read_at_its_revision_or_else_at_its_tag() {
    for (label, revision) in [("1a2b3c4", "1a2b3c4"), ("a-base-image-s", "v2.0.0")] {
        let mut labels = built_from("acme/kites");
        labels["org.opencontainers.image.revision"] = label.into();
        let (script, digest) = image(go_repository(), &labels);
        let report = check(script.clone(), RUN_IMAGE).await;
        assert_eq!(
            (report.verdict, only_tool(&report)),
            (Verdict::Verified, revision)
        );
        assert_eq!(report.subject.packages[0].version(), Some(digest.as_str()));
        assert!(warns(&report, WarningId::ToolsFromSource));
        assert!(
            script.asked_for("querybatch")[0]
                .body
                .as_ref()
                .unwrap()
                .contains("a.example/Wind")
        );
        assert!(
            script.asked_for("sha256:00").is_empty()
                && script.asked_for("api.github.com").len() <= 4
        );
    }
}

#[tokio::test(start_paused = true)]
async fn an_inherited_source_label_is_no_finding() {
    let (script, _) = image(go_repository(), &built_from("other/base"));
    let target = r#"{"subjects": [{"repository": "https://github.com/acme/kites", "packages": ["pkg:docker/acme/kites@2.0.0?repository_url=ghcr.io"]}]}"#;
    assert_eq!(
        status(&check(script, target).await, CheckId::PackageRepository),
        Status::Skipped
    );
}

#[tokio::test(start_paused = true)]
async fn a_signed_attestation_is_found_by_referrers_or_by_tag() {
    let (mut script, digest) = image(go_repository(), &built_from("acme/kites"));
    let bundle = store(&mut script, "blobs", &json!({ "mediaType": "a bundle" }));
    let mut entry = store(&mut script, "manifests", &json!({ "layers": [bundle] }));
    entry["artifactType"] = "application/vnd.dev.sigstore.bundle.v0.3+json".into();
    assert_eq!(
        status(&check(script.clone(), RUN_IMAGE).await, CheckId::Provenance),
        Status::Skipped
    );
    for route in [
        format!("/referrers/{digest}"),
        format!("/manifests/{}", digest.replace(':', "-")),
    ] {
        let report = check(
            script
                .clone()
                .json(&route, &json!({ "manifests": [entry] })),
            RUN_IMAGE,
        )
        .await;
        assert_eq!(
            report.check(CheckId::Provenance).unwrap().reason.code(),
            "attestation_unknown",
            "{route}"
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_damaged_image_or_a_private_realm_is_never_a_pass() {
    let (script, _) = image(go_repository(), &built_from("acme/kites"));
    let config = script
        .replies
        .iter()
        .find(|reply| reply.ending.contains("/blobs/"))
        .unwrap()
        .ending
        .clone();
    let private = script
        .clone()
        .status("/manifests/2.0.0", 401, "")
        .header("WWW-Authenticate", r#"Bearer realm="https://10.0.0.1/""#);
    for (script, cause) in [
        (
            script
                .clone()
                .text(&config, r#"{"not": "what the digest says"}"#),
            Cause::BadReply,
        ),
        (
            script.clone().text("/manifests/2.0.0", "{ cut off"),
            Cause::BadReply,
        ),
        (private, Cause::Refused),
    ] {
        let report = check(script.clone(), RUN_IMAGE).await;
        assert_eq!(
            (report.verdict, &report.outages[0].cause),
            (Verdict::Incomplete, &cause)
        );
        assert!(script.asked_for("10.0.0.1").is_empty());
    }
}

#[tokio::test(start_paused = true)]
async fn the_proxy_relays_neither_a_layer_nor_any_other_file() {
    let layer = "\u{1f}a layer";
    let route = format!(
        "ghcr.io/v2/acme/kites/blobs/{}",
        digest_of(layer.as_bytes())
    );
    let sources = Script::new()
        .text(&route, layer)
        .text("/kites.mcpb", "<html>")
        .sources();
    for (key, source, path) in [
        ("images", Source::Images, route.as_str()),
        ("downloads", Source::Downloads, "https/a.example/kites.mcpb"),
    ] {
        assert_eq!(relayed_source(key, "GET", path), Some(source));
        assert_eq!(
            sources.relay(source, path, None).await.err(),
            Some(Cause::BadReply)
        );
    }
    assert_eq!(relayed_source("images", "GET", "ghcr.io/v2/_catalog"), None);
    assert_eq!(
        relayed_source("downloads", "GET", "https/a.example/kites.zip"),
        None
    );
    let private = sources
        .relay(Source::Downloads, "https/10.0.0.1/kites.mcpb", None)
        .await;
    assert_eq!(private.err(), Some(Cause::Refused));
}

#[tokio::test(start_paused = true)]
async fn a_bundle_brings_its_repository_and_the_packages_inside_it() {
    let address = "https://github.com/acme/kites/releases/download/v2.0.0/kites.mcpb";
    let tool = Tool::from(Map::from_iter([("name".to_owned(), json!("fly"))]));
    let reading = json!({
        "tools": [tool],
        "bundled": [{ "ecosystem": "npm", "name": "wind", "version": "1.0.1" }],
    });
    let script = healthy().json(address, &reading);
    let report = check(script.clone(), address).await;
    assert_eq!(report.verdict, Verdict::Verified, "{:?}", report.outages);
    assert!(
        script.asked_for("querybatch")[0]
            .body
            .as_ref()
            .unwrap()
            .contains("wind")
    );
    assert!(warns(
        &check(healthy(), address).await,
        WarningId::PackageNotFound
    ));
}

#[tokio::test(start_paused = true)]
async fn a_go_module_that_deps_dev_has_not_seen_is_still_read() {
    let script = go_repository().json("/querybatch", &json!({ "results": [{}, {}] }));
    let report = check(script, "go run github.com/acme/kites/cmd/kites@v2.0.0").await;
    assert_eq!(
        (report.verdict, only_tool(&report)),
        (Verdict::Verified, "v2.0.0")
    );
    assert_eq!(
        report.subject.packages[0].label(),
        "github.com/acme/kites@v2.0.0"
    );
}

#[tokio::test(start_paused = true)]
async fn a_git_source_is_read_at_its_ref_and_no_registry_is_asked() {
    let script = go_repository().json("/v2.0.0/package.json", &json!({ "name": "acme-kites" }));
    assert_eq!(
        only_tool(&check(script.clone(), "npx github:acme/kites#v2.0.0").await),
        "v2.0.0"
    );
    assert!(script.asked_for("npm.example").is_empty());
    let missing = check(script, "npx github:acme/kites#gone").await;
    assert!(missing.tools.is_empty() && warns(&missing, WarningId::UncheckedPart));
}

#[tokio::test(start_paused = true)]
async fn the_tools_of_a_launcher_are_read_from_its_repository() {
    let script = go_repository().json("/acme-kites.tgz", &json!({ "launches_binary": true }));
    assert_eq!(only_tool(&check(script, "npm:acme-kites").await), "v2.0.0");
}

#[tokio::test(start_paused = true)]
async fn a_listing_does_not_hide_the_package_beside_it() {
    let listing = json!({ "name": "example.acme/kites", "packages": [{ "registryType": "npm", "identifier": "<<Name>>" }] });
    let script = healthy().json("/HEAD/server.json", &listing).json(
        "npm.example/acme-kites",
        &packument(&version("acme-kites", "2.0.0")),
    );
    let report = check(script, "acme/kites").await;
    assert_eq!(report.subject.packages[0].name(), "acme-kites");
    assert!(!warns(&report, WarningId::UncheckedPart));
}

#[tokio::test(start_paused = true)]
async fn a_monorepo_offers_its_servers_and_not_their_helpers() {
    let folders = [
        ("server", "kites-mcp", true),
        ("library", "kites-mcp-core", false),
        ("checks", "kites-mcp-evals", true),
        ("examples/one", "one-mcp", true),
    ];
    let paths = folders.map(|(folder, ..)| format!("{folder}/package.json"));
    let code = folders.map(|(folder, ..)| format!("{folder}/index.js"));
    let listed = Vec::from_iter(paths.iter().chain(&code).map(String::as_str));
    let mut script = healthy()
        .status("/HEAD/package.json", 404, "")
        .json("recursive=1", &json!({ "tree": tree(&listed) }));
    for (path, (_, name, has_program)) in paths.iter().zip(folders) {
        script = script.json(
            path,
            &json!({ "name": name, "bin": has_program.then_some("index.js") }),
        );
    }
    let Input::Subjects(subjects) = resolve("acme/kites").unwrap() else {
        panic!("no subject")
    };
    let collector = Collector::new(script.sources(), super::collecting::PlainInspector);
    let Collected::Server(facts) = collector.parts(&subjects[0]).await else {
        panic!("a choice")
    };
    assert_eq!(facts.subject().subfolder.as_deref(), Some("server"));
}

#[tokio::test(start_paused = true)]
async fn a_folder_with_a_copied_manifest_and_no_code_counts_only_if_it_is_published() {
    let paths = [
        "README.md",
        "src/index.js",
        "staging/package.json",
        "staging/README.md",
    ];
    let script = healthy()
        .status("/HEAD/package.json", 404, "")
        .json("recursive=1", &json!({ "tree": tree(&paths) }))
        .text("/HEAD/src/index.js", "fly")
        .json(
            "/staging/package.json",
            &json!({ "name": "kites-mcp", "bin": "index.js" }),
        );
    let report = check(script.clone(), "acme/kites").await;
    assert_eq!(
        (report.subject.subfolder.as_deref(), only_tool(&report)),
        (None, "fly")
    );

    let latest = version("kites-mcp", "2.0.0");
    let published = script
        .json("npm.example/kites-mcp", &packument(&latest))
        .json("npm.example/kites-mcp/latest", &latest);
    let report = check(published, "acme/kites").await;
    assert_eq!(report.subject.subfolder.as_deref(), Some("staging"));
}
