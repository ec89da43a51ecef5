//! What a young release is compared with, and what that costs. The clock stands at 2026-12-01.

use mcp_vet_engine::report::{Report, Verdict, WarningId};
use serde_json::{Value, json};

use super::Script;
use super::collecting::{check, healthy, version};

const OLD: &str = "2026-08-01T00:00:00Z";
const LAST_WEEK: &str = "2026-11-24T00:00:00Z";
const YESTERDAY: &str = "2026-11-30T00:00:00Z";
const HOOK: &str = "node setup.js";

/// The reading of an archive that has this script.
fn hooked(command: &str) -> Value {
    let location = json!({ "file": "package.json", "line": 3 });
    json!({ "install_code": [{ "kind": { "script": "postinstall" }, "command": command, "location": location }] })
}

/// Each release has a number, a date, further keys of its record, and its archive's reading. The
/// last is the latest.
fn publish(mut script: Script, name: &str, releases: &[(&str, &str, Value, Value)]) -> Script {
    let mut packument = json!({ "dist-tags": { "latest": releases.last().unwrap().0 } });
    for (number, date, more, reading) in releases {
        let (mut record, file) = (version(name, number), format!("/{name}-{number}.tgz"));
        record["dist"]["tarball"] = format!("https://npm.example{file}").into();
        record
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        packument["versions"][number] = record;
        packument["time"][number] = (*date).into();
        script = script.json(&file, reading);
    }
    script.json(&format!("npm.example/{name}"), &packument)
}

fn plain<'a>(number: &'a str, date: &'a str) -> (&'a str, &'a str, Value, Value) {
    (number, date, json!({}), json!({}))
}

fn gains_a_hook() -> Script {
    let young = ("2.0.0", YESTERDAY, json!({}), hooked(HOOK));
    publish(healthy(), "acme-kites", &[plain("1.0.0", OLD), young])
}

fn manifest(command: &str) -> Value {
    json!({ "name": "acme-kites", "scripts": { "postinstall": command } })
}

fn is_risky(report: &Report) -> bool {
    report.withheld_by == [WarningId::RiskyRelease]
}

#[tokio::test(start_paused = true)]
async fn a_seasoned_release_costs_nothing_and_a_young_one_an_archive() {
    let mut requests = Vec::new();
    for (date, baseline) in [(OLD, None), (LAST_WEEK, Some("acme-kites@1.0.0"))] {
        let script = publish(
            healthy(),
            "acme-kites",
            &[plain("1.0.0", OLD), plain("2.0.0", date)],
        );
        let report = check(script.clone(), "npm:acme-kites").await;
        let compared = report.releases[0]
            .baseline
            .as_ref()
            .map(|package| package.label());
        assert_eq!(
            (report.verdict, compared.as_deref()),
            (Verdict::Verified, baseline)
        );
        requests.push((script.asked_for("").len(), script.asked_for(".tgz").len()));
    }
    assert_eq!(requests[1], (requests[0].0 + 1, 2));
}

#[tokio::test(start_paused = true)]
async fn the_baseline_is_the_highest_seasoned_version_below_and_no_prerelease() {
    let releases = [
        plain("1.9.0", OLD),
        plain("1.10.0", OLD),
        plain("1.11.0-beta.1", OLD),
        plain("3.0.0", OLD),
        plain("1.11.0", LAST_WEEK),
        plain("1.12.0", YESTERDAY),
    ];
    let report = check(
        publish(healthy(), "acme-kites", &releases),
        "npm:acme-kites",
    )
    .await;
    assert_eq!(
        report.releases[0].baseline.as_ref().unwrap().version(),
        Some("1.10.0")
    );
    let fresh = report
        .warnings
        .iter()
        .find(|warning| warning.id == WarningId::FreshRelease);
    let advice = fresh.unwrap().advice.as_ref().unwrap().to_string();
    assert_eq!(advice, "Until then, you can pin acme-kites@1.11.0.");
}

#[tokio::test(start_paused = true)]
async fn a_new_script_is_held_against_the_tag_or_else_the_default_branch() {
    let (default, tag) = ("/HEAD/package.json", "/v2.0.0/package.json");
    let rows: &[(&[(&str, &str)], bool)] = &[
        (&[], true),
        (&[(default, HOOK)], false),
        (&[(default, "node other.js")], true),
        (&[(tag, HOOK)], false),
        (&[(tag, "tsc"), (default, HOOK)], true),
    ];
    for (manifests, expected) in rows {
        let add =
            |script: Script, (path, command): &(&str, &str)| script.json(path, &manifest(command));
        let report = check(manifests.iter().fold(gains_a_hook(), add), "npm:acme-kites").await;
        assert_eq!(is_risky(&report), *expected, "{manifests:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_repository_that_only_the_young_release_names_does_not_vouch_for_it() {
    let young = (
        "2.0.0",
        YESTERDAY,
        json!({ "repository": "thief/kites" }),
        hooked(HOOK),
    );
    let script = publish(healthy(), "acme-kites", &[plain("1.0.0", OLD), young])
        .json("/thief/kites/HEAD/package.json", &manifest(HOOK));
    assert!(is_risky(&check(script, "npm:acme-kites").await));
}

#[tokio::test(start_paused = true)]
async fn an_outage_that_hides_the_comparison_neither_clears_nor_blames() {
    for failing in ["/acme-kites-1.0.0.tgz", "/v2.0.0/package.json"] {
        let report = check(gains_a_hook().status(failing, 503, ""), "npm:acme-kites").await;
        assert_eq!(
            (
                report.verdict,
                report.meets_rule_set,
                report.unavailable_safeguards
            ),
            (Verdict::Incomplete, true, vec![WarningId::RiskyRelease])
        );
    }
    let releases = [plain("1.0.0", OLD), plain("2.0.0", LAST_WEEK)];
    let script =
        publish(healthy(), "acme-kites", &releases).status("/acme-kites-1.0.0.tgz", 503, "");
    assert_eq!(
        check(script, "npm:acme-kites").await.verdict,
        Verdict::Verified
    );
}

#[tokio::test(start_paused = true)]
async fn a_new_dependency_is_risky_only_if_its_install_code_is_days_old() {
    let scripted = |number, date| (number, date, manifest(HOOK), hooked(HOOK));
    let rows = [
        ("^1.0.0", vec![scripted("1.0.1", YESTERDAY)], true),
        (
            "npm:string@^1.0.0",
            vec![scripted("1.0.1", YESTERDAY)],
            true,
        ),
        (
            "^1.0.0",
            vec![plain("1.0.0", OLD), scripted("1.0.1", YESTERDAY)],
            true,
        ),
        (
            "^1.0.0",
            vec![("1.0.1", YESTERDAY, json!({}), hooked(HOOK))],
            true,
        ),
        (
            "^1.0.0",
            vec![scripted("1.0.0", OLD), scripted("1.0.1", YESTERDAY)],
            false,
        ),
        ("^1.0.0", vec![scripted("1.0.1", OLD)], false),
        ("^1.0.0", vec![plain("1.0.1", YESTERDAY)], false),
    ];
    for (wanted, releases, expected) in rows {
        let name = if wanted.starts_with("npm:") {
            "alias"
        } else {
            "string"
        };
        let young = (
            "2.0.0",
            YESTERDAY,
            json!({ "dependencies": { name: wanted } }),
            json!({}),
        );
        let script = publish(healthy(), "acme-kites", &[plain("1.0.0", OLD), young]);
        let report = check(publish(script, "string", &releases), "npm:acme-kites").await;
        assert_eq!(is_risky(&report), expected, "{releases:?}");
        assert_eq!(
            report.releases[0].news[0].to_string(),
            "New dependencies since 1.0.0: string."
        );
    }
}

#[tokio::test(start_paused = true)]
async fn lost_provenance_is_risky_along_with_another_publisher_or_mail_address() {
    let by = |name: &str, mail: &str| json!({ "_npmUser": { "name": name, "email": mail } });
    for (is_attested, publisher, expected) in [
        (true, by("stranger", "me@kites.example"), true),
        (true, by("acme", "other@mail.example"), true),
        (true, by("acme", "me@kites.example"), false),
        (false, by("colleague", "you@kites.example"), false),
    ] {
        let mut old = by("acme", "me@kites.example");
        old["dist"] = json!({ "tarball": "https://npm.example/acme-kites-1.0.0.tgz", "integrity": "sha512-AA==" });
        if is_attested {
            old["dist"]["attestations"] = json!({});
        }
        let releases = [
            ("1.0.0", OLD, old, json!({})),
            ("2.0.0", LAST_WEEK, publisher, json!({})),
        ];
        let report = check(
            publish(healthy(), "acme-kites", &releases),
            "npm:acme-kites",
        )
        .await;
        assert_eq!(is_risky(&report), expected, "{releases:?}");
    }
}

#[tokio::test(start_paused = true)]
async fn a_wheels_new_pth_file_is_looked_for_in_the_whole_tree() {
    let upload = |number: &str, date: &str| {
        let filename = format!("kites-{number}-py3-none-any.whl");
        json!([{ "filename": filename, "url": format!("/{filename}"), "digests": { "sha256": "00" }, "upload_time_iso_8601": date }])
    };
    let record = |number: &str, date: &str| {
        let info = json!({ "version": number, "home_page": "https://github.com/acme/kites" });
        json!({ "info": info, "urls": upload(number, date), "releases": { "1.0": upload("1.0", OLD), "2.0": upload("2.0", YESTERDAY) } })
    };
    let location = json!({ "file": "kites.pth", "line": 1 });
    let reading = json!({ "install_code": [{ "kind": "pth_import", "command": "import kites", "location": location }] });
    for (text, expected) in [("import kites\n", false), ("kites/vendor\n", true)] {
        let tree = super::collecting::tree(&["README.md", "pyproject.toml", "src/kites.pth"]);
        let script = healthy()
            .text("/HEAD/pyproject.toml", "[project]\nname = 'kites'")
            .json("/git/trees/main?recursive=1", &json!({ "tree": tree }))
            .text("/HEAD/src/kites.pth", text)
            .json("/pypi/kites/json", &record("2.0", YESTERDAY))
            .json("/pypi/kites/1.0/json", &record("1.0", OLD))
            .json("/kites-1.0-py3-none-any.whl", &json!({}))
            .json("/kites-2.0-py3-none-any.whl", &reading);
        assert_eq!(is_risky(&check(script, "pypi:kites").await), expected);
    }
}
