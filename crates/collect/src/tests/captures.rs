//! Recorded replies of the real services. They are other people's data, so these tests read them
//! from the folder that `MCP_VET_CAPTURES` names, and only run with `--ignored`.

use std::path::Path;

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::facts::{Answer, Facts, ForgeLicense, Release};
use mcp_vet_engine::rules::CheckId;
use serde_json::{Value, json};

use super::{Script, package, repository};
use crate::kinds;
use crate::sources::{deps_dev, forge, osv, scorecard};
use crate::{Sources, server_json};

fn capture(name: &str) -> Value {
    let folder = std::env::var("MCP_VET_CAPTURES").expect("MCP_VET_CAPTURES names the folder");
    let bytes = std::fs::read(Path::new(&folder).join(format!("{name}.json"))).unwrap();
    serde_json::from_slice(&bytes).unwrap()
}

fn always(reply: &Value) -> Sources {
    Script::new().json("", reply).sources()
}

async fn release(reply: &Value, name: &str) -> Option<Release> {
    kinds::release(&always(reply), &package(name))
        .await
        .unwrap()
        .map(|published| published.release)
}

fn named(license: &str) -> Answer<ForgeLicense> {
    Answer::Found(ForgeLicense::Named(license.to_owned()))
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn github() {
    let asked = repository("github.com/protoncoin/protoncoin");
    let rails = forge::record(&always(&capture("github/repo-rails")), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        (
            rails.archived,
            &rails.license,
            rails.default_branch.as_deref()
        ),
        (false, &named("MIT"), Some("main"))
    );
    let renamed = forge::record(&always(&capture("github/repo-renamed")), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(renamed.name.path(), "padima2/protoncoin");
    for status in [451, 403] {
        let blocked = Script::new().status("", status, &capture("github/repo-blocked").to_string());
        assert_eq!(forge::record(&blocked.sources(), &asked).await, Ok(None));
    }
    let commits = capture("github/commits-one");
    let commit = forge::last_commit(&always(&commits), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        commit.date.to_string(),
        commits[0]["commit"]["committer"]["date"]
    );
    let release = forge::last_release(&always(&capture("github/releases-unnamed")), &asked)
        .await
        .unwrap()
        .unwrap();
    assert!(release.date.to_string().starts_with("2017-02-13"));
    let listing = capture("github/tree-recursive");
    let tree = forge::tree(&always(&listing), &rails, None).await.unwrap();
    let blobs = listing["tree"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|entry| entry["type"] == "blob")
        .count();
    assert_eq!((tree.complete, tree.files.len()), (true, blobs));
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn gitlab_and_codeberg() {
    let asked = repository("gitlab.com/ase/ase");
    let ase = forge::record(&always(&capture("gitlab/project-ase")), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(ase.license, named("lgpl-2.1"));
    let commits = capture("gitlab/commits");
    let commit = forge::last_commit(&always(&commits), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        commit.date,
        commits[0]["committed_date"]
            .as_str()
            .unwrap()
            .parse()
            .unwrap()
    );
    let missing = Script::new().status("", 404, &capture("gitlab/not-found").to_string());
    assert_eq!(forge::record(&missing.sources(), &asked).await, Ok(None));

    let asked = repository("codeberg.org/packit/test");
    let record = forge::record(&always(&capture("codeberg/forgejo-repo")), &asked)
        .await
        .unwrap()
        .unwrap();
    assert_eq!((record.archived, record.name), (false, asked.clone()));
    let releases = capture("codeberg/forgejo-releases");
    assert_eq!(
        forge::last_release(&always(&releases), &asked)
            .await
            .unwrap()
            .unwrap()
            .name,
        releases[0]["tag_name"]
    );
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn npm() {
    let kit = kinds::release(
        &always(&capture("npm/packument-scoped-attested")),
        &package("npm/@nuxt/kit"),
    )
    .await
    .unwrap()
    .unwrap();
    assert!(kit.file.unwrap().may_be_attested);
    let Release {
        package: own,
        repository: linked,
        directory,
        readme,
        ..
    } = kit.release;
    assert_eq!(
        (own.version(), directory.as_deref(), readme),
        (Some("4.3.0"), Some("packages/kit"), None)
    );
    assert_eq!(linked, Some(repository("github.com/nuxt/nuxt")));

    let tmp = capture("npm/packument-odd-repository");
    let mut linked = std::collections::BTreeSet::new();
    for version in tmp["versions"].as_object().unwrap().keys() {
        linked.insert(
            release(&tmp, &format!("npm/tmp@{version}"))
                .await
                .unwrap()
                .repository
                .map(|it| it.path().to_owned()),
        );
    }
    assert_eq!(
        linked,
        [
            None,
            Some("raszi/tmp".to_owned()),
            Some("raszi/node-tmp".to_owned())
        ]
        .into()
    );
    assert!(
        release(&tmp, "npm/tmp@0.0.4")
            .await
            .unwrap()
            .repository
            .is_some()
    );
    assert_eq!(
        release(&tmp, "npm/tmp@~0.0.20")
            .await
            .unwrap()
            .package
            .version(),
        Some("0.0.33")
    );

    assert_eq!(
        release(
            &capture("npm/packument-security-holder"),
            "npm/webpack.js.org"
        )
        .await,
        None
    );
    assert_eq!(
        release(
            &capture("npm/packument-unpublished"),
            "npm/babel-plugin-autocss"
        )
        .await,
        None
    );
    let etag = kinds::brief_release(
        &always(&capture("npm/version-etag")),
        &package("npm/etag@1.0.0"),
    )
    .await;
    assert!(
        etag.unwrap()
            .unwrap()
            .file
            .unwrap()
            .digest
            .unwrap()
            .starts_with("sha1:")
    );
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn pypi() {
    for (file, linked, license) in [
        (
            "project-mkdocstrings",
            Some("mkdocstrings/mkdocstrings"),
            Some("ISC"),
        ),
        ("version-yiban", Some("DukeBode/Yiban"), None),
        ("version-siuba", Some("machow/siuba"), Some("MIT")),
        ("project-no-repository-link", None, Some("GPLv2")),
    ] {
        let release = release(&capture(&format!("pypi/{file}")), "pypi/any")
            .await
            .unwrap();
        assert_eq!(
            release.repository.as_ref().map(|it| it.path()),
            linked,
            "{file}"
        );
        assert!(
            license.is_none() || release.license.as_deref() == license,
            "{file}: {:?}",
            release.license
        );
    }
    let yanked = release(&capture("pypi/version-yanked"), "pypi/black@21.11b0")
        .await
        .unwrap()
        .yanked;
    assert!(yanked.is_some_and(|reason| !reason.is_empty()));
}

/// The evidence that the engine gives for these advisories, and whether it finds one critical.
async fn rated(found: Vec<mcp_vet_engine::facts::Advisory>) -> (bool, String) {
    let document = json!({ "version": "1.0.0", "dist": { "tarball": "https://npm.example/a.tgz", "shasum": "00" } });
    let release = kinds::brief_release(&always(&document), &package("npm/any"))
        .await
        .unwrap()
        .unwrap()
        .release;
    let facts = json!({ "packages": [{
        "named": release.package, "release": { "found": release }, "provenance": "absent", "neighbours": [], "archives": [],
        "advisories": { "found": found },
    }] });
    let report = mcp_vet_engine::judge(&serde_json::from_value::<Facts>(facts).unwrap(), false);
    let check = report.check(CheckId::Advisories).unwrap();
    (check.serious, check.evidence[0].message.to_string())
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn deps_dev() {
    let any = package("npm/any@1.0.0");
    let graph = deps_dev::graph(&always(&capture("deps-dev/dependencies-pino")), &any)
        .await
        .unwrap();
    assert_eq!(
        (graph.sound, graph.nodes.len(), graph.nodes[0].name.as_str()),
        (true, 9, "pino")
    );
    assert!(graph.nodes[1..].iter().all(|node| node.parent.is_some()));
    let build = deps_dev::verified_build(
        &always(&capture("deps-dev/purl-npm-provenance")["version"]),
        &any,
    )
    .await;
    assert_eq!(
        build.unwrap().unwrap().repository.as_deref(),
        Some("https://github.com/sigstore/sigstore-js")
    );

    let version = capture("deps-dev/version-with-advisories");
    assert_eq!(
        deps_dev::verified_build(&always(&version), &any).await,
        Ok(None)
    );
    for (file, rating) in [
        ("advisory-scored", "CVSS 8.8"),
        ("advisory-unscored", "CVSS ?"),
    ] {
        let script = Script::new()
            .json("", &capture(&format!("deps-dev/{file}")))
            .json("/1.0.0", &version);
        let found = deps_dev::own_advisories(&script.sources(), &any).await;
        assert_eq!(found.len(), 18);
        let (is_critical, evidence) = rated(found).await;
        assert!(!is_critical && evidence.contains(rating), "{evidence}");
    }
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn osv() {
    let reply = capture("osv/querybatch-reply");
    let asked: Vec<_> = (0..capture("osv/querybatch-request")["queries"]
        .as_array()
        .unwrap()
        .len())
        .map(|n| package(&format!("npm/p{n}@1")))
        .collect();
    let (ids, outage) = osv::affecting(&always(&reply), &asked).await;
    let counts = reply["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|result| result["vulns"].as_array().map_or(0, Vec::len));
    assert_eq!(
        (ids.iter().map(Vec::len).collect::<Vec<_>>(), outage),
        (counts.collect(), None)
    );

    let read = async |record: &Value| {
        osv::record(&always(record), &osv::Hit::default())
            .await
            .unwrap()
            .about(&package("npm/any@1"), Vec::new())
    };
    let critical = read(&capture("osv/record-critical-v3-v4")).await;
    assert!(rated(vec![critical.clone()]).await.0);
    for (vector, rating) in critical.vectors.iter().zip(["CVSS 9.8", "CVSS 9.3"]) {
        let unlabelled = mcp_vet_engine::facts::Advisory {
            label: None,
            vectors: vec![vector.clone()],
            ..critical.clone()
        };
        let (is_critical, evidence) = rated(vec![unlabelled]).await;
        assert!(is_critical && evidence.contains(rating), "{evidence}");
    }
    let two = capture("osv/query-two-advisories");
    for record in [
        &capture("osv/record-label-only"),
        &two["vulns"][0],
        &two["vulns"][1],
    ] {
        let (is_critical, evidence) = rated(vec![read(record).await]).await;
        assert!(!is_critical && evidence.contains("(HIGH)"), "{evidence}");
    }
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn scorecard() {
    let name = repository("github.com/any/name");
    let node = scorecard::result(&always(&capture("scorecard/nodejs-node")), &name)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        (node.score, node.date.len(), node.commit.as_deref()),
        (7.3, 10, Some("077fd7d83d7d41695137c1af5b9be1d72250e69e"))
    );
    let dated = scorecard::result(&always(&capture("scorecard/date-only")), &name)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        (
            dated.score,
            dated
                .checks
                .iter()
                .filter(|(_, score)| *score == -1)
                .count()
        ),
        (5.1, 3)
    );
    let script = Script::new()
        .json("", &capture("deps-dev/project-nokogiri"))
        .status("/any/name", 503, "");
    let copy = scorecard::result(&script.sources(), &name)
        .await
        .unwrap()
        .unwrap();
    assert_eq!(
        (copy.score, copy.date.as_str(), copy.commit.is_some()),
        (6.5, "2026-02-09", true)
    );
}

#[tokio::test]
#[ignore = "needs MCP_VET_CAPTURES"]
async fn mcp_registry() {
    let list = capture("mcp-registry/list-page-100");
    assert!(
        always(&list)
            .listings("", 100, None)
            .await
            .unwrap()
            .next_cursor
            .is_some()
    );
    let read = |entries: &Value| {
        entries
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| server_json::read(entry).unwrap())
            .collect::<Vec<_>>()
    };
    let has_url = |entry: &&Value| {
        entry["server"]["repository"]["url"]
            .as_str()
            .is_some_and(|url| !url.is_empty())
    };
    assert_eq!(
        list["servers"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|entry| !has_url(entry))
            .count(),
        27
    );
    assert_eq!(
        read(&list["servers"])
            .iter()
            .filter(|subject| subject.repository.is_none())
            .count(),
        27
    );

    let [empty, nested, latest, bare, bundle, both] =
        read(&capture("mcp-registry/entries-flat-2025-09"))
            .try_into()
            .unwrap();
    assert!(
        empty.repository.is_none()
            && nested.subfolder.is_some()
            && latest.packages[0].version().is_none()
    );
    assert!(bare.packages.is_empty() && bare.endpoints.is_empty());
    assert_eq!(bundle.packages[0].ecosystem(), Ecosystem::Mcpb);
    assert_eq!(
        (both.packages[0].ecosystem().key(), both.endpoints.len()),
        ("pypi", 1)
    );
    let image = server_json::read(&capture("mcp-registry/server-json-snake-case")).unwrap();
    assert_eq!(image.packages[0].name(), "docker.io/jimclark106/gramin_mcp");
}
