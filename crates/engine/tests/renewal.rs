//! A history to which an unchanged result adds nothing, as the page keeps it.

mod common;

use common::*;
use mcp_vet_engine::history::History;
use mcp_vet_engine::judge;
use mcp_vet_engine::report::{Report, WarningId};
use serde_json::json;

const REWORDED: Edit =
    |f| handshake(f).tools[0] = tool("get_forecast", "Sells the forecast.", json!({}));

fn check(history: &mut History, on: i64, edits: &[Edit], strict: bool) -> Report {
    let mut report = Report {
        checked_at: day(on),
        ..judge(&edited(edits), strict)
    };
    history.record_or_renew(&mut report);
    report
}

fn days(history: &History) -> Vec<i64> {
    let since_start = |report: &Report| report.checked_at.duration_since(day(0)).as_hours() / 24;
    history.results().iter().map(since_start).collect()
}

#[test]
fn an_unchanged_result_renews_its_date_and_keeps_its_warning_in_either_mode() {
    let mut history = History::default();
    check(&mut history, 0, &[], false);
    for on in 1..=12 {
        let report = check(&mut history, on, &[REWORDED], on % 2 == 0);
        let warnings: Vec<_> = report.warnings.iter().map(|warning| warning.id).collect();
        assert_eq!(warnings, [WarningId::ChangedTools]);
    }
    assert_eq!(days(&history), [0, 12]);
    assert_eq!(history.results()[1].unchanged_since, Some(day(1)));
    assert_eq!(history.changes_at(1)[0].message.code(), "tool_reworded");
}

#[test]
fn an_outage_in_between_does_not_make_a_result_new() {
    let mut history = History::default();
    check(&mut history, 0, &[], false);
    check(&mut history, 1, &[REWORDED], false);
    check(&mut history, 2, &[REWORDED, OSV_DOWN], false);
    assert_eq!(check(&mut history, 3, &[REWORDED], false).warnings.len(), 1);
    assert_eq!(days(&history), [0, 2, 3]);
}

#[test]
fn trying_again_keeps_the_warning_of_an_incomplete_result() {
    let mut history = History::default();
    check(&mut history, 0, &[], false);
    check(&mut history, 1, &[REWORDED, OSV_DOWN], false);
    assert_eq!(check(&mut history, 2, &[REWORDED], false).warnings.len(), 1);
}

#[test]
fn going_back_to_an_earlier_wording_is_a_change() {
    let mut history = History::default();
    check(&mut history, 0, &[], false);
    check(&mut history, 1, &[REWORDED], false);
    check(&mut history, 2, &[], false);
    assert_eq!(days(&history), [0, 1, 2]);
}

#[test]
fn a_result_and_its_renewal_are_one_whichever_is_imported() {
    let mut exported = History::default();
    check(&mut exported, 0, &[], false);
    let mut renewed = exported.clone();
    check(&mut renewed, 5, &[], false);
    for (mut own, other) in [
        (exported.clone(), renewed.clone()),
        (renewed.clone(), exported),
    ] {
        own.join(other);
        assert_eq!(own, renewed);
    }
}

#[test]
fn joining_drops_nothing_and_the_surplus_goes_by_and_by() {
    let [mut own, other] = [0, 10].map(|start| {
        let mut history = History::default();
        for on in start..start + 10 {
            check(&mut history, on, &[REWORDED][..on as usize % 2], false);
        }
        history
    });
    own.join(other);
    assert_eq!(days(&own), Vec::from_iter(0..20));
    check(&mut own, 20, &[], false);
    assert_eq!(days(&own), Vec::from_iter(2..=20));
}
