//! The code that is read is the code that would run: a branch, a fork, a wheel, an extra.

use mcp_vet_engine::report::{Report, Status, Verdict, WarningId};
use mcp_vet_engine::rules::CheckId;
use serde_json::{Value, json};

use super::Script;
use super::collecting::{check, check_with, healthy, packument, status, tree, version, warns};
use crate::Platform;

const REPOSITORY: &str = "https://github.com/acme/kites";

fn tools(report: &Report) -> Vec<&str> {
    report.tools.iter().map(|tool| &*tool.name).collect()
}

fn with_tool(name: &str) -> Value {
    json!({ "tools": [{ "definition": { "name": name } }] })
}

/// Adds a revision whose one tool is called after it.
fn revision(script: Script, name: &str, folder: &str) -> Script {
    let paths = ["README.md", "package.json", "index.js"].map(|file| format!("{folder}{file}"));
    let listed = json!({ "tree": tree(&paths.each_ref().map(String::as_str)) });
    let on_forge = name.replace("HEAD", "main").replace('/', "%2F");
    script
        .json(&format!("/trees/{on_forge}?recursive=1"), &listed)
        .text(&format!("/{name}/{}", paths[0]), "# Kites")
        .json(
            &format!("/{name}/{}", paths[1]),
            &json!({ "name": "acme-kites" }),
        )
        .text(&format!("/{name}/{}", paths[2]), name)
}

#[tokio::test(start_paused = true)]
async fn a_clone_and_another_branch_are_read_beside_the_package() {
    let script = revision(
        revision(revision(healthy(), "HEAD", ""), "next", ""),
        "fix/wind",
        "mcp/",
    );
    for (target, read) in [
        (REPOSITORY.to_owned(), None),
        (format!("{REPOSITORY}/tree/main"), None),
        (format!("{REPOSITORY}/tree/next"), Some("next")),
        (format!("{REPOSITORY}/tree/fix/wind/mcp"), Some("fix/wind")),
        (format!("git clone {REPOSITORY}"), Some("HEAD")),
        (format!("git clone -b next {REPOSITORY}"), Some("next")),
    ] {
        let report = check(script.clone(), &target).await;
        assert_eq!(tools(&report), Vec::from_iter(read), "{target}");
        assert_eq!(
            (report.subject.packages.len(), &*report.withheld_by),
            (1, &[][..]),
            "{target}"
        );
    }
    let gone = check(script, &format!("{REPOSITORY}/tree/gone")).await;
    assert_eq!(gone.withheld_by, [WarningId::UncheckedCode]);
}

#[tokio::test(start_paused = true)]
async fn the_only_listing_speaks_for_the_project_above_it_if_it_has_no_code_beside_it() {
    for (further_file, read) in [
        ("registry/README.md", Some("root")),
        ("registry/index.js", Some("own")),
        ("registry/Server.kt", None),
        ("other/server.json", None),
    ] {
        let paths = [
            "package.json",
            "src/index.js",
            "registry/server.json",
            further_file,
        ];
        let script = healthy()
            .json("recursive=1", &json!({ "tree": tree(&paths) }))
            .json(
                "/registry/server.json",
                &json!({ "name": "example.acme/kites", "packages": [] }),
            )
            .text("/registry/README.md", "# Listing")
            .text("/src/index.js", "root")
            .text("/registry/index.js", "own");
        let report = check(script, &format!("{REPOSITORY}/tree/main/registry")).await;
        assert_eq!(tools(&report), Vec::from_iter(read), "{further_file}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_server_at_the_root_does_not_give_way_to_a_folder_that_is_only_named_for_mcp() {
    let paths = [
        "package.json",
        "server.js",
        "chat/package.json",
        "chat/bot.js",
    ];
    let needs = json!({ "@modelcontextprotocol/sdk": "^1.0.0" });
    let script = healthy()
        .json("recursive=1", &json!({ "tree": tree(&paths) }))
        .json(
            "/HEAD/package.json",
            &json!({ "name": "unpublished", "dependencies": needs }),
        )
        .json("/chat/package.json", &json!({ "name": "chat-mcp" }))
        .text("/server.js", "root")
        .text("/bot.js", "chat");
    let report = check(script, REPOSITORY).await;
    assert_eq!(report.subject.subfolder, None);
    assert_eq!(tools(&report), ["root", "chat"]);
}

#[tokio::test(start_paused = true)]
async fn a_fork_is_read_itself_and_a_renamed_repository_is_no_fork() {
    let mut record = version("acme-kites", "2.0.0");
    record["repository"] = "first/kites".into();
    let script =
        revision(healthy(), "HEAD", "").json("npm.example/acme-kites", &packument(&record));
    for (name_today, read) in [("first/kites", &["HEAD"][..]), ("acme/kites", &[])] {
        let other =
            json!({ "id": read.len() + 1, "full_name": name_today, "default_branch": "main" });
        let report = check(
            script.clone().json("/repos/first/kites", &other),
            REPOSITORY,
        )
        .await;
        assert_eq!(tools(&report), read);
    }
}

#[tokio::test(start_paused = true)]
async fn before_a_date_the_version_of_that_day_is_checked() {
    let mut all = packument(&version("acme-kites", "2.0.0"));
    all["versions"]["1.0.0"] = version("acme-kites", "1.0.0");
    all["time"] = json!({ "1.0.0": "2019-01-01T00:00:00Z", "2.0.0": "2026-01-01T00:00:00Z" });
    let script = healthy().json("npm.example/acme-kites", &all);
    let report = check(script.clone(), "npx --before 2020-01-01 acme-kites").await;
    assert_eq!(report.subject.packages[0].label(), "acme-kites@1.0.0");
    let report = check(script, "npx --before 2018-01-01 acme-kites").await;
    assert!(warns(&report, WarningId::PackageNotFound));
}

/// Publishes version 1.0 on PyPI. Each wheel's one tool is called after its platform.
fn on_pypi(mut script: Script, name: &str, requires: &[&str], platforms: &[&str]) -> Script {
    let mut uploads = Vec::new();
    for platform in platforms {
        let file = format!("{name}-1.0-py3-none-{platform}.whl");
        script = script.json(&file, &with_tool(platform));
        uploads.push(json!({ "filename": file, "url": format!("https://pypi.example/{file}"), "digests": { "sha256": platform } }));
    }
    let record =
        json!({ "info": { "version": "1.0", "requires_dist": requires }, "urls": uploads });
    script
        .json(&format!("/pypi/{name}/json"), &record)
        .json(&format!("/pypi/{name}/1.0/json"), &record)
}

fn asked_of_osv(script: &Script) -> String {
    let batches = script.asked_for("querybatch").into_iter();
    batches.filter_map(|request| request.body).collect()
}

#[tokio::test(start_paused = true)]
async fn the_portable_wheel_and_the_user_s_own_are_read_and_the_others_named() {
    let script = on_pypi(
        healthy(),
        "kites",
        &[],
        &["win_amd64", "macosx_11_0_arm64", "any"],
    );
    let on_mac = script
        .sources()
        .with_platform(Platform::named_in("macos aarch64"));
    let report = check_with(on_mac, "pypi:kites").await;
    assert_eq!(tools(&report), ["any", "macosx_11_0_arm64"]);
    let unread = report
        .warnings
        .iter()
        .find(|it| it.id == WarningId::UncheckedPart);
    assert!(
        unread
            .unwrap()
            .message
            .to_string()
            .ends_with("(1): kites-1.0-py3-none-win_amd64.whl")
    );
}

#[tokio::test(start_paused = true)]
async fn an_extra_s_requirements_count_and_one_that_is_not_found_leaves_doubt() {
    let requires = [
        "kites[charts]; extra == 'all'",
        "wind; extra == \"charts\"",
        "air; extra == 'other'",
        "gone @ https://files.example/gone.whl ; extra == 'odd'",
    ];
    let script = on_pypi(
        on_pypi(healthy(), "kites", &requires, &["any"]),
        "wind",
        &[],
        &["any"],
    );
    let script = script
        .json("/querybatch", &json!({ "results": [{}, {}] }))
        .when("wind");
    let report = check(script.clone(), "uvx 'kites[All]'").await;
    assert_eq!(status(&report, CheckId::Advisories), Status::Pass);
    let asked = asked_of_osv(&script);
    assert!(asked.contains("wind") && !asked.contains("air"), "{asked}");
    let report = check(script, "uvx 'kites[odd]'").await;
    assert_eq!(status(&report, CheckId::Advisories), Status::Unavailable);
}

#[tokio::test(start_paused = true)]
async fn a_bundle_s_launch_line_and_its_project_are_followed() {
    let address = format!("{REPOSITORY}/releases/download/v2.0.0/kites.mcpb");
    let script = on_pypi(healthy(), "wind", &[], &["any"]);
    let starts = json!({ "launch": { "command": "uvx", "args": ["wind"] } });
    let report = check(script.clone().json(&address, &starts), &address).await;
    assert_eq!(report.subject.companions[0].label(), "wind@1.0");

    let script = on_pypi(healthy(), "wind", &[], &["any"]);
    let project = json!({ "lock_files": [{ "path": "pyproject.toml", "text": "project.dependencies = ['wind']" }] });
    check(script.clone().json(&address, &project), &address).await;
    assert!(asked_of_osv(&script).contains("wind"));
}

#[tokio::test(start_paused = true)]
async fn what_a_repository_s_listing_starts_beside_its_package_counts() {
    let listed = |arguments: Value| {
        let package = json!({ "registryType": "npm", "identifier": "acme-kites", "runtimeArguments": arguments });
        let listing = json!({ "name": "io.example/kites", "packages": [package] });
        healthy().json("/HEAD/server.json", &listing)
    };
    let report = check(listed(json!([{ "value": "-y" }])), REPOSITORY).await;
    assert_eq!(report.verdict, Verdict::Verified);
    let report = check(
        listed(json!([{ "name": "--userconfig", "value": "x" }])),
        REPOSITORY,
    )
    .await;
    assert_eq!(report.withheld_by, [WarningId::UncheckedCode]);
}

#[tokio::test(start_paused = true)]
async fn a_key_in_a_path_is_sent_only_when_asked_and_only_to_its_endpoint() {
    let crate::Input::Subjects(mut subjects) =
        crate::resolve("https://mcp.kites.example/8305517246/mcp").unwrap()
    else {
        panic!("no subject")
    };
    for sends_keys in [false, true] {
        subjects[0].private.sends_keys = sends_keys;
        let script = Script::new();
        let collector =
            crate::Collector::new(script.clone().sources(), super::collecting::PlainInspector);
        let collected = collector.collect(&subjects[0], Vec::new(), None).await;
        assert!(!format!("{collected:?}").contains("8305517246"));
        let with_key = script.asked_for("8305517246");
        assert_eq!(with_key.is_empty(), !sends_keys);
        assert!(
            with_key
                .iter()
                .all(|it| it.url.host_str() == Some("mcp.kites.example"))
        );
    }
}

#[tokio::test(start_paused = true)]
async fn a_mirror_s_web_page_of_files_stands_in_for_the_json_api() {
    let page = r#"<a href="../../files/kites-1.0-py3-none-any.whl#sha256=aa" data-requires-python=">=3.9">kites-1.0-py3-none-any.whl</a>
        <a data-yanked="" href="/files/kites-2.0-py3-none-any.whl#sha256=bb">kites-2.0-py3-none-any.whl</a>"#;
    let script = healthy().text("/simple/kites/", page).json(
        "pypi.example/files/kites-1.0-py3-none-any.whl",
        &with_tool("fly"),
    );
    assert_eq!(tools(&check(script.clone(), "pypi:kites").await), ["fly"]);
    assert!(warns(
        &check(script, "pypi:kites==3.0").await,
        WarningId::PackageNotFound
    ));
}

#[tokio::test(start_paused = true)]
async fn what_was_read_before_a_rate_limit_is_judged_and_earns_no_mark() {
    let listed = json!({ "tree": tree(&["README.md", "package.json", "index.js", "more.js"]) });
    let script = revision(healthy(), "HEAD", "")
        .json("/trees/main?recursive=1", &listed)
        .status("/HEAD/more.js", 429, "")
        .after_seconds(1);
    let report = check(script, &format!("git clone {REPOSITORY}")).await;
    assert_eq!(
        (tools(&report), report.verdict),
        (vec!["HEAD"], Verdict::Incomplete)
    );
}

#[tokio::test(start_paused = true)]
async fn a_crate_without_a_graph_is_judged_by_its_lock_file() {
    let version = json!({ "versionKey": { "version": "2.0.0" }, "links": [{ "label": "SOURCE_REPO", "url": REPOSITORY }] });
    let lock = "[[package]]\nname = 'kites'\nversion = '2.0.0'\ndependencies = ['wind']\n\
        [[package]]\nname = 'wind'\nversion = '0.3.1'\nsource = 'registry+https://github.com/rust-lang/crates.io-index'\n";
    let script = healthy()
        .json("/packages/kites", &json!({ "versions": [version] }))
        .json("/packages/kites/versions/2.0.0", &version)
        .json(
            "?recursive=1",
            &json!({ "tree": tree(&["Cargo.toml", "Cargo.lock"]) }),
        )
        .text(
            "/Cargo.toml",
            "[package]\nname = 'kites'\n[dependencies]\nwind = '0.3'",
        )
        .text("/Cargo.lock", lock);
    let report = check(script.clone(), "pkg:cargo/kites").await;
    let asked = script.asked_for("querybatch").pop().unwrap().body.unwrap();
    assert!(asked.contains("wind") && asked.contains("0.3.1"), "{asked}");
    assert_eq!(status(&report, CheckId::Advisories), Status::Pass);
}

#[tokio::test(start_paused = true)]
async fn a_crate_that_deps_dev_lacks_is_unknown_unless_only_a_manifest_names_it() {
    for target in ["pkg:cargo/kites", "pkg:nuget/Kites@1.0.0"] {
        let report = check(healthy(), target).await;
        assert_eq!(report.verdict, Verdict::Incomplete, "{target}");
        assert!(!warns(&report, WarningId::PackageNotFound), "{target}");
    }
    let listed = json!({ "results": [{ "vulns": [{ "id": "MAL-2099-1" }] }] });
    let removed = healthy().json("/querybatch", &listed);
    assert!(check(removed, "pkg:cargo/kites").await.known_malware);

    let unpublished = healthy().text("/HEAD/Cargo.toml", "[package]\nname = 'kites'");
    assert_eq!(
        check(unpublished, "acme/kites").await.verdict,
        Verdict::Verified
    );
}
