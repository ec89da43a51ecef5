//! What is kept, when a server is due, and what changed.

mod common;

use common::*;
use jiff::SignedDuration;
use mcp_vet_engine::facts::{
    Answer, Archive, Cause, Facts, Location, Probe, Reading, Source, Tool,
};
use mcp_vet_engine::history::DirectoryEntry;
use mcp_vet_engine::history::History;
use mcp_vet_engine::report::{Outcome, Report, SavedFile, SavedReport, Verdict, WarningId};
use mcp_vet_engine::snapshot::Edit as Stretch;
use mcp_vet_engine::snapshot::{Change, diff};
use mcp_vet_engine::stored::Unopened;
use mcp_vet_engine::{judge, replay};
use serde_json::json;

fn result(on: i64, edits: &[Edit]) -> Report {
    Report {
        checked_at: day(on),
        ..judge(&edited(edits), false)
    }
}

fn history(results: impl IntoIterator<Item = Report>) -> History {
    let mut history = History::default();
    results
        .into_iter()
        .for_each(|mut report| _ = history.record(&mut report));
    history
}

fn changes(before: &Report, after: &Report) -> Vec<Change> {
    history([before.clone()]).record(&mut after.clone())
}

const NEW_README: Edit = |f| repository(f).readmes = readme("# Weather, now with rain\n");
const NEW_VERSION: Edit = |f| release(f).package = npm("@invented/weather", Some("1.0.1"));
const REWORDED: Edit =
    |f| handshake(f).tools[0] = tool("get_forecast", "Sells the forecast.", json!({}));

#[test]
fn the_eleventh_result_evicts_the_oldest() {
    let kept = history((0..11).map(|on| result(on, &[])));
    let days: Vec<_> = kept
        .results()
        .iter()
        .map(|report| report.checked_at)
        .collect();
    assert_eq!(days, (1..11).map(day).collect::<Vec<_>>());
}

#[test]
fn a_server_is_due_after_seven_days_an_outage_or_a_wrong_clock() {
    let kept = history([result(0, &[])]);
    assert!(!kept.is_due(day(7) - SignedDuration::from_secs(1)) && kept.is_due(day(7)));
    assert!(!kept.is_due(day(0) - SignedDuration::from_mins(5)) && kept.is_due(day(-1)));
    assert!(history([result(0, &[OSV_DOWN])]).is_due(day(0)));
    let fresh = history([result(0, &[|f| release(f).published_at = Some(day(-1))])]);
    assert!(!fresh.is_due(day(1)) && fresh.is_due(day(2)));
}

#[test]
fn an_outage_that_hides_the_repository_changes_no_readme() {
    for source in [Source::Npm, Source::Images, Source::McpRegistry] {
        let mut hidden = perfect();
        (hidden.repository, hidden.unknown.repository) = (None, Some(outage(source)));
        let mut as_stored_earlier = judge(&hidden, false);
        as_stored_earlier.observed.readme = Some("the digest of no README".to_owned());
        for during in [judge(&hidden, false), as_stored_earlier] {
            let kept = history([result(0, &[]), during, result(2, &[])]);
            assert!(!news(&kept).concat().contains(&"changed_readme".to_owned()));
        }
    }
}

#[test]
fn instructions_companions_and_files_are_compared_too() {
    fn instruct(facts: &mut Facts, text: &str) {
        handshake(facts)
            .greeting
            .insert("instructions".into(), text.into());
    }
    fn accompany(facts: &mut Facts, version: &str) {
        let mut companion = published("@invented/bridge");
        if let Answer::Found(release) = &mut companion.release {
            release.package = npm("@invented/bridge", Some(version));
        }
        facts.companions = vec![companion];
    }
    let rows: [(Edit, Edit, &str); 4] = [
        (
            |f| instruct(f, "Towns."),
            |f| instruct(f, "Regions."),
            "text_reworded",
        ),
        (|_| (), |f| instruct(f, "Regions."), "text_added"),
        (
            |f| accompany(f, "1.0.0"),
            |f| accompany(f, "1.1.0"),
            "changed_packages",
        ),
        (
            |f| f.packages[0].digest = Some("a".into()),
            |f| f.packages[0].digest = Some("b".into()),
            "changed_files",
        ),
    ];
    for (before, after, code) in rows {
        let (before, after) = (result(0, &[before]), result(1, &[after]));
        let told = changes(&before, &after);
        assert_eq!(
            Vec::from_iter(told.iter().map(|change| change.message.code())),
            [code]
        );
        assert_eq!(diff(&before, &after).unwrap().changes, told);
    }
}

#[test]
fn a_serious_finding_is_shown_until_it_has_been_seen_to_be_gone() {
    let sign_in: Edit = |f| f.endpoints[0].probe = Probe::SignIn;
    for hides in [ENDPOINT_DOWN, sign_in, |f| {
        f.endpoints[0].probe = Probe::Blocked(Cause::Timeout)
    }] {
        let hidden = (1..30).map(|on| result(on, &[hides]));
        let mut kept = history([result(0, &[POISONED])].into_iter().chain(hidden));
        assert_eq!(kept.shown().unwrap().outcome, Outcome::Serious);
        kept.record(&mut result(30, &[]));
        assert_eq!(kept.shown().unwrap().outcome, Outcome::Verified);
    }
}

#[test]
fn a_directory_has_the_outcome_of_the_badge() {
    let report = result(0, &[FORGED]);
    let entry = DirectoryEntry::new("any".to_owned(), &report);
    assert_eq!((entry.outcome, entry.score), (Outcome::Weak, Some(90)));
}

#[test]
fn no_number_of_incomplete_runs_replaces_the_last_good_badge() {
    let kept = history(
        [result(0, &[])]
            .into_iter()
            .chain((1..=12).map(|on| result(on, &[OSV_DOWN]))),
    );
    let mut stored = History::parse(&serde_json::to_string(&kept).unwrap()).unwrap();
    assert_eq!(
        (stored.results().len(), stored.shown()),
        (10, Some(&result(0, &[])))
    );
    let news = stored.record(&mut result(13, &[NO_LICENSE]));
    assert_eq!(
        news[0].message.to_string(),
        "Licence: from “passed” to “failed”."
    );
    assert_eq!(stored.shown().unwrap().checked_at, day(13));
}

#[test]
fn each_kind_of_change_is_named_and_an_outage_is_none() {
    let rows: &[(&[Edit], &[Edit], &[&str])] = &[
        (&[], &[], &[]),
        (&[], &[NEW_README], &["changed_readme"]),
        (&[], &[NEW_VERSION], &["changed_packages"]),
        (
            &[],
            &[NO_PROVENANCE],
            &["changed_status", "provenance_lost"],
        ),
        (
            &[],
            &[|f| release(f).owners.push("stranger".into())],
            &["owner_added"],
        ),
        (
            &[],
            &[|f| _ = add_advisory(f, Some("LOW"))],
            &["advisory_added"],
        ),
        (
            &[],
            &[|f| handshake(f).tools[0] = tool("get_rain", "", json!({}))],
            &["tool_added", "tool_removed"],
        ),
        (&[], &[OSV_DOWN, SCORECARD_DOWN], &[]),
        (&[OSV_DOWN, SCORECARD_DOWN], &[], &[]),
        (&[OSV_DOWN], &[CRITICAL], &["changed_status"]),
    ];
    for (before, after, codes) in rows {
        let found = changes(&result(0, before), &result(1, after));
        assert_eq!(
            found
                .iter()
                .map(|change| change.message.code())
                .collect::<Vec<_>>(),
            *codes
        );
    }
}

#[test]
fn a_reworded_tool_is_a_diff_and_a_warning() {
    let mut report = result(1, &[REWORDED]);
    let news = history([result(0, &[])]).record(&mut report);
    let edits = [
        Stretch::Removed("Gives ".into()),
        Stretch::Added("Sells ".into()),
        Stretch::Kept("the forecast.".into()),
    ];
    assert_eq!(news[0].diff, edits);
    assert_eq!(warnings(&report), [WarningId::ChangedTools]);
}

#[test]
fn joining_orders_by_time_and_drops_repeats() {
    let mut joined = history([result(0, &[]), result(2, &[])]);
    joined.join(history([result(1, &[]), result(2, &[])]));
    assert_eq!(joined, history((0..3).map(|on| result(on, &[]))));
}

/// The fixtures are files that users have. They are never made again.
#[test]
fn files_of_format_1_still_open() {
    let stored = History::parse(include_str!("fixtures/history-1.json")).unwrap();
    assert_eq!(
        stored.shown().map(|report| (report.verdict, report.score)),
        Some((Verdict::Verified, Some(100)))
    );
    let mut saved = SavedFile::parse(include_str!("fixtures/report-1.json")).unwrap();
    let again = replay(saved.reports.remove(0)).report;
    assert_eq!(
        (again.verdict, again.score, again.checked),
        (Verdict::Verified, Some(100), 85)
    );
}

#[test]
fn a_newer_format_is_told_from_damage() {
    let newer = History::parse(r#"{"format": 2, "results": 0}"#);
    assert_eq!(newer, Err(Unopened::TooNew(2)));
    let cut = History::parse(r#"{"format": 1, "results": ["#);
    assert!(matches!(cut, Err(Unopened::Damaged(_))));
}

#[test]
fn supplied_files_that_were_stored_apart_open_as_one_list() {
    let file = json!({ "found": { "tools": [{ "definition": { "name": "add", "description": POISON } }] } });
    let mut saved = json!(result(0, &[]));
    saved["facts"] = json!({ "supplied": "absent", "also_supplied": [file] });
    let again = replay(serde_json::from_value(saved).unwrap());
    assert_eq!(again.facts.unwrap().supplied.len(), 2);
    assert!(again.report.tools[0].flagged);
}

const ENDPOINT_DOWN: Edit = |f| f.endpoints[0].probe = Probe::Silent;

fn news(kept: &History) -> Vec<Vec<String>> {
    let codes = |index| {
        let changes = kept.changes_at(index).into_iter();
        changes
            .map(|change| change.message.code().to_owned())
            .collect()
    };
    (1..kept.results().len()).map(codes).collect()
}

/// Gives the package an archive that defines one tool, beside that of the endpoint.
fn ship(facts: &mut Facts, description: &str) {
    let shipped = Tool {
        location: Some(Location::default()),
        ..tool("get_tide", description, json!({}))
    };
    facts.packages[0].archives = vec![Archive {
        package: npm("@invented/weather", Some("1.0.0")),
        url: None,
        reading: Answer::Found(Reading {
            tools: vec![shipped],
            ..Reading::default()
        }),
    }];
}

#[test]
fn no_kind_of_outage_pushes_out_a_complete_result() {
    for outage in [OSV_DOWN, SCORECARD_DOWN] {
        for complete in [6, 10] {
            let good = (0..complete).map(|on| result(on, &[]));
            let kept = history(good.clone().chain((10..25).map(|on| result(on, &[outage]))));
            let (first, rest) = kept.results().split_at(complete as usize);
            assert_eq!(first, Vec::from_iter(good));
            assert_eq!(rest.len(), if complete == 6 { 4 } else { 1 });
            assert_eq!(rest.last().unwrap().checked_at, day(24));
        }
    }
}

#[test]
fn an_endpoint_that_hides_its_tools_has_not_removed_them() {
    let closed: [(Edit, &[&str]); 5] = [
        (ENDPOINT_DOWN, &["changed_status"]),
        (
            |f| f.endpoints[0].probe = Probe::NotMcp(404),
            &["changed_status"],
        ),
        (|f| f.endpoints[0].probe = Probe::SignIn, &[]),
        (
            |f| f.endpoints[0].probe = Probe::Blocked(Cause::Status(403)),
            &[],
        ),
        (
            |f| f.endpoints[0].probe = Probe::Blocked(Cause::Status(503)),
            &[],
        ),
    ];
    let with_archive: [Edit; 2] = [|_| (), |f| ship(f, "Gives the tide.")];
    for ((close, handshake), files) in closed.iter().flat_map(|way| with_archive.map(|f| (way, f)))
    {
        let kept = history([
            result(0, &[files]),
            result(1, &[files, *close]),
            result(2, &[files, REWORDED]),
        ]);
        let on_return = [handshake, &["tool_reworded"][..]].concat();
        assert_eq!(news(&kept), [handshake.to_vec(), on_return]);
        assert!(!warnings(&kept.results()[1]).contains(&WarningId::ChangedTools));
        assert_eq!(warnings(&kept.results()[2]), [WarningId::ChangedTools]);
    }
}

#[test]
fn a_long_silence_does_not_push_out_the_tools() {
    let silence = (1..15).map(|on| result(on, &[ENDPOINT_DOWN]));
    let mut kept = history([result(0, &[])].into_iter().chain(silence));
    assert_eq!(kept.results().len(), 10);
    let changes = kept.record(&mut result(15, &[REWORDED]));
    assert_eq!(changes[1].diff[1], Stretch::Added("Sells ".into()));
}

#[test]
fn an_endpoint_that_release_one_stored_as_without_tools_was_only_down() {
    let mut down = result(1, &[ENDPOINT_DOWN]);
    down.observed.tools_seen = None;
    down.observed.tools = Some("the digest of no tools".to_owned());
    let kept = history([result(0, &[]), down, result(2, &[])]);
    assert_eq!(news(&kept), [["changed_status"]; 2]);
}

#[test]
fn a_package_that_is_reworded_while_its_endpoint_is_down_is_reported_once() {
    let (old, new): (Edit, Edit) = (|f| ship(f, "Gives the tide."), |f| ship(f, "Sells it."));
    let kept = history([
        result(0, &[old]),
        result(1, &[new, ENDPOINT_DOWN]),
        result(2, &[new, ENDPOINT_DOWN]),
        result(3, &[new]),
    ]);
    let expected: [&[&str]; 3] = [
        &["changed_status", "tool_reworded"],
        &[],
        &["changed_status"],
    ];
    assert_eq!(news(&kept), expected);
}

#[test]
fn what_changed_behind_an_outage_is_reported_after_it() {
    let readme_down: Edit = |f| repository(f).readmes = down(Source::GithubRaw);
    let kept = history([
        result(0, &[CRITICAL]),
        result(1, &[CRITICAL, readme_down]),
        result(2, &[CRITICAL, NEW_README]),
    ]);
    assert_eq!(news(&kept), [&[][..], &["changed_readme"]]);
}

#[test]
fn a_rewording_at_the_end_of_a_long_text_is_marked_or_else_named() {
    let worded = |words: usize, last: &str| {
        let mut facts = perfect();
        let text = "word ".repeat(words) + last;
        handshake(&mut facts).tools[0] = tool("get_forecast", &text, json!({}));
        judge(&facts, false)
    };
    let change = |words| changes(&worded(words, "town"), &worded(words, "region")).remove(0);
    assert_eq!(change(3000).diff[2], Stretch::Added("region".into()));
    assert_eq!(change(20_000).message.code(), "tool_reworded_unlisted");
}

#[test]
fn a_history_joined_with_itself_stays_as_it_is() {
    let in_one_second = (0..10).map(|turn| result(0, &[REWORDED][..turn % 2]));
    let kept = history(in_one_second);
    let mut merged = kept.clone();
    merged.join(kept.clone());
    assert_eq!(merged, kept);
}

#[test]
fn the_result_that_release_one_kept_apart_is_the_oldest() {
    let (complete, incomplete) = (result(0, &[]), result(1, &[OSV_DOWN]));
    let stored = json!({ "format": 1, "results": [incomplete], "evicted": complete });
    let opened = History::parse(&stored.to_string()).unwrap();
    assert_eq!(opened.results(), [complete, incomplete]);
}

#[test]
fn a_replay_keeps_the_warning_about_changed_tools() {
    let mut report = result(1, &[REWORDED]);
    history([result(0, &[])]).record(&mut report);
    let facts = Some(Box::new(edited(&[REWORDED])));
    let again = replay(SavedReport { report, facts });
    assert_eq!(warnings(&again.report), [WarningId::ChangedTools]);
}
