//! Score, verdict, warnings, strict mode and next steps.

mod common;

use common::*;
use mcp_vet_engine::facts::{Answer, Facts, Probe, Source};
use mcp_vet_engine::judge;
use mcp_vet_engine::report::Verdict::{self, Incomplete, NotVerified, Verified};
use mcp_vet_engine::report::{Outcome, WarningId};
use mcp_vet_engine::rules::CheckId;

const NO_REPOSITORY: Edit = |f| repository(f).record = Answer::Absent;

#[test]
fn the_four_conditions_and_outages_decide_the_verdict() {
    let rows: &[(&str, &[Edit], Verdict, u32, u32)] = &[
        ("perfect", &[], Verified, 100, 100),
        (
            "exactly 80",
            &[NO_LICENSE, ABANDONED, UNMARKED_DELETE, |f| {
                add_endpoint(f, Probe::Silent)
            }],
            Verified,
            80,
            100,
        ),
        (
            "79.85",
            &[FORGED, NO_LICENSE, |f| set_scorecard(f, 6.6)],
            NotVerified,
            79,
            100,
        ),
        (
            "serious, with a good score",
            &[CRITICAL],
            NotVerified,
            85,
            100,
        ),
        ("exactly 60 checked", &[NO_PACKAGE], Verified, 100, 60),
        (
            "too little checked",
            &[NO_PACKAGE, NO_SCORECARD],
            NotVerified,
            100,
            45,
        ),
        ("no public source", &[NO_REPOSITORY], NotVerified, 86, 75),
        (
            "an outage that cannot matter",
            &[SCORECARD_DOWN, NO_LICENSE],
            Verified,
            94,
            85,
        ),
        (
            "an outage that could cost the score",
            &[SCORECARD_DOWN, NO_LICENSE, ABANDONED],
            Incomplete,
            88,
            85,
        ),
        (
            "an outage that could be serious",
            &[OSV_DOWN],
            Incomplete,
            100,
            85,
        ),
        (
            "an outage that hides the 60 points",
            &[NO_PACKAGE, SCORECARD_DOWN],
            Incomplete,
            100,
            45,
        ),
        (
            "an outage that cannot save it",
            &[OSV_DOWN, POISONED],
            NotVerified,
            82,
            85,
        ),
        (
            "the forge down",
            &[|f| repository(f).record = down(Source::Github)],
            Incomplete,
            100,
            65,
        ),
    ];
    for (about, edits, verdict, score, checked) in rows {
        let report = judge(&edited(edits), false);
        assert_eq!(
            (report.verdict, report.score, report.checked),
            (*verdict, Some(*score), *checked),
            "{about}"
        );
    }
}

#[test]
fn nothing_checked_has_no_score() {
    let report = judge(&Facts::default(), false);
    assert_eq!(
        (
            report.verdict,
            report.score,
            report.checked,
            report.checks.len()
        ),
        (NotVerified, None, 0, 11)
    );
}

#[test]
fn a_safeguard_withholds_the_mark_and_leaves_the_rule_sets_answer() {
    let rows: &[(&[Edit], WarningId, Outcome)] = &[
        (
            &[BORROWED, NO_PROVENANCE],
            WarningId::UnconfirmedRepository,
            Outcome::Weak,
        ),
        (&[FORGED], WarningId::BadProvenance, Outcome::Weak),
        (
            &[|f| f.other_registries = vec!["https://npm.corp.example".into()]],
            WarningId::OtherRegistry,
            Outcome::TooLittleData,
        ),
    ];
    for (edits, safeguard, outcome) in rows {
        let report = judge(&edited(edits), false);
        assert_eq!((report.verdict, report.outcome), (NotVerified, *outcome));
        assert_eq!(
            (report.meets_rule_set, report.withheld_by),
            (true, vec![*safeguard])
        );
        assert_eq!(report.next_steps.steps.len(), 1);
    }
}

#[test]
fn strict_mode_rejects_only_the_warnings_that_leave_doubt() {
    let rows: &[(&[Edit], WarningId, Verdict)] = &[
        (&[NO_ENDPOINT], WarningId::ToolsNotSeen, NotVerified),
        (
            &[|f| record(f).archived = true],
            WarningId::ArchivedRepository,
            Verified,
        ),
        (
            &[|f| release(f).deprecated = Some("Moved.".into())],
            WarningId::DeprecatedVersion,
            Verified,
        ),
        (
            &[|f| release(f).yanked = Some("Broken.".into())],
            WarningId::YankedVersion,
            Verified,
        ),
        (
            &[|f| release(f).install_scripts = vec!["postinstall".into()]],
            WarningId::InstallScripts,
            Verified,
        ),
    ];
    for (edits, warning, strict_verdict) in rows {
        let (lenient, strict) = (judge(&edited(edits), false), judge(&edited(edits), true));
        assert_eq!(
            (warnings(&lenient), lenient.verdict),
            (vec![*warning], Verified)
        );
        assert_eq!(
            (strict.verdict, strict.score),
            (*strict_verdict, lenient.score),
            "{warning:?}"
        );
    }
}

#[test]
fn next_steps_are_the_fewest_and_easiest_that_reach_verified() {
    use CheckId::*;
    let rows: &[(&[Edit], bool, &str, &[CheckId])] = &[
        (&[NO_LICENSE], false, "steps_none_needed", &[]),
        (
            &[CRITICAL, NO_LICENSE],
            false,
            "steps_needed",
            &[Advisories],
        ),
        (
            &[CRITICAL, POISONED],
            false,
            "steps_needed",
            &[Advisories, HiddenInstructions],
        ),
        (
            &[FORGED, NO_LICENSE, ABANDONED, UNMARKED_DELETE],
            false,
            "steps_needed",
            &[Provenance],
        ),
        (&[FORGED], true, "steps_needed", &[Provenance]),
        (&[OSV_DOWN], false, "steps_wait", &[Advisories]),
        (
            &[|f| f.packages[0].release = Answer::Absent],
            false,
            "steps_no_package",
            &[SourceRepository],
        ),
        (
            &[NO_PACKAGE, NO_SCORECARD],
            false,
            "steps_needed",
            &[Scorecard],
        ),
    ];
    for (edits, strict, code, checks) in rows {
        let plan = judge(&edited(edits), *strict).next_steps;
        let steps: Vec<_> = plan.steps.iter().map(|step| step.check.key()).collect();
        let checks = Vec::from_iter(checks.iter().map(|check| check.key()));
        assert_eq!((plan.message.code(), steps), (*code, checks));
    }
}
