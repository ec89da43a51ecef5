//! What is kept, when a server is due, and what changed.

mod common;

use common::*;
use jiff::SignedDuration;
use mcp_vet_engine::history::{Edit as Stretch, History, changes};
use mcp_vet_engine::report::{Report, ReportFile, Verdict, WarningId};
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
fn a_server_is_due_after_seven_days_a_change_or_an_incomplete_run() {
    let kept = history([result(0, &[])]);
    let is_due = |on, edits| kept.is_due(on, edited(edits).fingerprint().as_deref());
    assert!(!is_due(day(6), &[]) && !is_due(day(7) - SignedDuration::from_secs(1), &[]));
    assert!(is_due(day(7), &[]));
    assert!(is_due(day(0), &[NEW_README]) && is_due(day(0), &[NEW_VERSION]));
    assert!(!is_due(day(0), &[ABANDONED]) && !kept.is_due(day(0), None));
    assert!(history([result(0, &[OSV_DOWN])]).is_due(day(0), None));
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
        (stored.results().len(), stored.for_badge()),
        (10, Some(&result(0, &[])))
    );
    let news = stored.record(&mut result(13, &[NO_LICENSE]));
    assert_eq!(
        news[0].message.to_string(),
        "Licence: from “passed” to “failed”."
    );
    assert_eq!(stored.for_badge().unwrap().checked_at, day(13));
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
    let diff = [
        Stretch::Removed("Gives ".into()),
        Stretch::Added("Sells ".into()),
        Stretch::Kept("the forecast.".into()),
    ];
    assert_eq!(news[0].diff, diff);
    assert_eq!(warnings(&report), [WarningId::ChangedTools]);
}

#[test]
fn merging_orders_by_time_and_drops_repeats() {
    let mut own = history([result(0, &[]), result(2, &[])]);
    own.merge(history([result(1, &[]), result(2, &[])]));
    assert_eq!(own, history((0..3).map(|on| result(on, &[]))));
}

/// The fixtures are files that users have. They are never made again.
#[test]
fn files_of_format_1_still_open() {
    let stored = History::parse(include_str!("fixtures/history-1.json")).unwrap();
    assert_eq!(
        stored
            .for_badge()
            .map(|report| (report.verdict, report.score)),
        Some((Verdict::Verified, Some(100)))
    );
    let saved = ReportFile::parse(include_str!("fixtures/report-1.json")).unwrap();
    let again = &replay(saved).unwrap().reports[0];
    assert_eq!(
        (again.verdict, again.score, again.checked),
        (Verdict::Verified, Some(100), 85)
    );
}

#[test]
fn a_newer_format_is_told_from_damage() {
    assert_eq!(
        History::parse(r#"{"format": 2, "results": 0}"#)
            .unwrap_err()
            .code(),
        "file_too_new"
    );
    assert_eq!(
        History::parse(r#"{"format": 1, "results": ["#)
            .unwrap_err()
            .code(),
        "file_damaged"
    );
}
