//! What the person installing is told first, and what is said once of many servers.
#![allow(clippy::unwrap_used, reason = "all of it is test code")]

mod common;

use common::*;
use mcp_vet_engine::facts::*;
use mcp_vet_engine::render::{Badge, Headline, Overview, markdown};
use mcp_vet_engine::report::{CheckOrWarning, Outcome, Report, ReportFile, Verdict, WarningId};
use mcp_vet_engine::rules::CheckId;
use mcp_vet_engine::{Language, judge};
use serde_json::json;

const ONLY_HOSTED: Edit = |f| {
    (f.repository, f.asked.repository) = (None, None);
    f.packages.clear();
};
const UNRATED: Edit = |f| set_scorecard(f, 0.0);
const UNPINNED: Edit = |f| f.setup = Some(Setup::default());

fn judged(edits: &[Edit]) -> Report {
    judge(&edited(edits), false)
}

fn headline(edits: &[Edit]) -> Headline {
    Headline::of(&judged(edits), Language::English)
}

fn written(report: Report) -> String {
    markdown(
        &ReportFile::new(vec![report], Vec::new()),
        Language::English,
    )
}

#[test]
fn a_failed_source_is_named_beside_every_outcome() {
    let cases: [(&[Edit], _, _); 4] = [
        (&[SCORECARD_DOWN], Outcome::Verified, "Scorecard"),
        (&[OSV_DOWN], Outcome::Incomplete, "OSV"),
        (
            &[OSV_DOWN, NO_LICENSE, ABANDONED, UNRATED],
            Outcome::Weak,
            "OSV",
        ),
        (&[OSV_DOWN, POISONED], Outcome::Serious, "OSV"),
    ];
    for (edits, outcome, source) in cases {
        let told = headline(edits);
        let outage = told.outage.unwrap();
        assert_eq!(told.outcome, outcome);
        assert!(
            outage.contains(source) && outage.contains("Try again"),
            "{outage}"
        );
        assert!(!told.advice.contains("No attack"), "{}", told.advice);
    }
}

#[test]
fn an_endpoint_that_was_not_read_is_warned_of_unless_it_asks_for_sign_in() {
    let unread = [
        Probe::Blocked(Cause::Unreadable),
        Probe::Silent,
        Probe::Local,
        Probe::HasVariables,
    ];
    for probe in unread {
        let mut facts = perfect();
        add_endpoint(&mut facts, probe);
        let report = judge(&facts, false);
        assert!(report.has_warning(WarningId::EndpointNotRead));
        assert!(!Badge::new(&report, day(0)).svg().contains("1f7f3d"));
        assert_eq!(judge(&facts, true).verdict, Verdict::NotVerified);
    }
    assert_eq!(warnings(&judged(&[|f| add_endpoint(f, Probe::SignIn)])), []);
}

#[test]
fn each_case_gets_its_own_answer() {
    let cases: [(&[Edit], &str); 6] = [
        (
            &[NO_PACKAGE, NO_ENDPOINT, |f| {
                repository(f).record = Answer::Absent
            }],
            "Check the address",
        ),
        (
            &[|f| {
                f.packages[0].named = npm("@invented/weather", Some("9.9.9"));
                f.packages[0].release = Answer::Absent;
            }],
            "this version is not published",
        ),
        (
            &[ONLY_HOSTED, |f| f.endpoints[0].probe = Probe::Local],
            "allow\\_local",
        ),
        (
            &[ONLY_HOSTED, |f| f.endpoints[0].probe = Probe::SignIn],
            "--token-env",
        ),
        (
            &[ONLY_HOSTED, |f| {
                f.endpoints[0].probe = Probe::Blocked(Cause::Offline)
            }],
            "No connection",
        ),
        (
            &[ONLY_HOSTED, NO_ENDPOINT, |f| {
                f.supplied = vec![Answer::Found(Reading::default())]
            }],
            "No server in this file",
        ),
    ];
    for (edits, expected) in cases {
        let text = written(judged(edits));
        assert!(text.contains(expected), "{expected}: {text}");
    }
}

#[test]
fn a_score_and_the_meaning_of_verified_stand_only_where_they_apply() {
    for edits in [[POISONED], [OSV_DOWN], [ONLY_HOSTED]] {
        let text = written(judged(&edits));
        assert!(
            !text.contains("Score 1") && !text.contains("Score 8"),
            "{text}"
        );
        assert!(!text.contains("Verified means"), "{text}");
    }
    let verified = written(judged(&[]));
    assert!(verified.contains("Score 100") && verified.contains("Verified means"));
}

#[test]
fn a_server_with_a_serious_finding_is_never_offered_a_pin() {
    assert!(judged(&[UNPINNED]).pinned_line.is_some());
    let poisoned = judged(&[UNPINNED, POISONED]);
    assert_eq!(poisoned.pinned_line, None);
    assert!(!written(poisoned).contains("Pin"));
}

#[test]
fn small_steps_come_before_a_higher_scorecard() {
    let report = judged(&[NO_LICENSE, ABANDONED, NO_PROVENANCE, UNRATED]);
    let steps = Vec::from_iter(report.next_steps.steps.iter().map(|step| step.check));
    assert_eq!(report.verdict, Verdict::NotVerified);
    assert!(
        steps.contains(&CheckOrWarning::Check(CheckId::License)),
        "{steps:?}"
    );
    assert!(
        !steps.contains(&CheckOrWarning::Check(CheckId::Scorecard)),
        "{steps:?}"
    );
}

fn entry(name: &str, tool: &str) -> Report {
    let mut facts = edited(&[UNPINNED]);
    facts.asked.name = Some(name.to_owned());
    add_tool(&mut facts, tool, json!({}));
    judge(&facts, false)
}

#[test]
fn a_configuration_is_told_once_what_its_servers_can_do_together() {
    let [disk, web, clock] = [
        ("disk", "readFile"),
        ("web", "fetch_page"),
        ("clock", "get_profile"),
    ]
    .map(|(name, tool)| entry(name, tool));
    let together = Overview::of(&[&disk, &web, &clock])
        .together
        .unwrap()
        .to_string();
    assert!(
        together.contains("private data (disk), take in outside content (web)"),
        "{together}"
    );
    assert_eq!(Overview::of(&[&web, &clock]).together, None);

    let text = markdown(
        &ReportFile::new(vec![disk, web, clock], Vec::new()),
        Language::English,
    );
    assert_eq!(text.matches("whatever is newest").count(), 1, "{text}");
}
