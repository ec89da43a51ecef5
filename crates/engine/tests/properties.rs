//! What holds for any mix of flaws, gaps and outages.

mod common;

use common::*;
use mcp_vet_engine::facts::{Answer, Cause, Facts, Probe, Source};
use mcp_vet_engine::report::{Report, SavedFile, SavedReport, Verdict};
use mcp_vet_engine::{RepositoryRef, judge, replay};
use proptest::prelude::*;
use proptest::sample::{Index, subsequence};
use proptest::test_runner::{Config, RngSeed};

const FLAWS: &[Edit] = &[
    NO_LICENSE,
    ABANDONED,
    FORGED,
    CRITICAL,
    POISONED,
    UNMARKED_DELETE,
    |f| release(f).repository = RepositoryRef::new("gitlab.com", "other/name"),
    |f| imitate(f, Answer::Found(vec!["upstream".into()])),
    |f| add_endpoint(f, Probe::Silent),
    |f| add_endpoint(f, Probe::PlainHttp),
];
const GAPS: &[Edit] = &[
    BORROWED,
    NO_SCORECARD,
    NO_PROVENANCE,
    |f| repository(f).readmes = Answer::Absent,
    NO_ENDPOINT,
];
/// Each takes away what its source had said.
const OUTAGES: &[Edit] = &[
    OSV_DOWN,
    SCORECARD_DOWN,
    |f| repository(f).record = down(Source::Github),
    |f| repository(f).last_commit = down(Source::Github),
    |f| repository(f).readmes = down(Source::GithubRaw),
    |f| repository(f).declarations = down(Source::GithubRaw),
    |f| f.packages[0].release = down(Source::Npm),
    |f| f.packages[0].provenance = down(Source::Npm),
    |f| {
        f.packages[0]
            .neighbours
            .iter_mut()
            .for_each(|near| near.owners = down(Source::Npm))
    },
    |f| {
        // Plain HTTP is judged from the URL, so no outage hides it.
        let contacted = f
            .endpoints
            .iter_mut()
            .filter(|endpoint| endpoint.probe != Probe::PlainHttp);
        contacted.for_each(|endpoint| endpoint.probe = Probe::Blocked(Cause::Status(429)));
    },
];

#[derive(Clone, Debug)]
struct Server {
    scorecard_tenths: u8,
    flaws: Vec<Edit>,
    gaps: Vec<Edit>,
    outages: Vec<Edit>,
}

impl Server {
    fn facts(&self) -> Facts {
        let mut facts = perfect();
        set_scorecard(&mut facts, f64::from(self.scorecard_tenths) / 10.0);
        self.flaws
            .iter()
            .chain(&self.gaps)
            .chain(&self.outages)
            .for_each(|edit| edit(&mut facts));
        facts
    }

    fn report(&self) -> Report {
        judge(&self.facts(), false)
    }
}

fn servers() -> impl Strategy<Value = Server> {
    (
        0..=100u8,
        subsequence(FLAWS, 1..=4),
        subsequence(GAPS, 0..=3),
        subsequence(OUTAGES, 0..=2),
    )
        .prop_map(|(scorecard_tenths, flaws, gaps, outages)| Server {
            scorecard_tenths,
            flaws,
            gaps,
            outages,
        })
}

proptest! {
    #![proptest_config(Config { cases: 96, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Config::default() })]

    #[test]
    fn the_score_stays_in_range(server in servers()) {
        let report = server.report();
        prop_assert!(report.checked <= 100 && report.score <= Some(100));
        prop_assert_eq!(report.score.is_some(), report.checked > 0);
        prop_assert_eq!(report.checks.iter().map(|check| check.weight).sum::<u32>(), 100);
    }

    #[test]
    fn mending_a_check_never_lowers_the_score(server in servers(), flaw: Index, gain in 0..=30u8) {
        let mut mended = server.clone();
        mended.flaws.remove(flaw.index(server.flaws.len()));
        mended.scorecard_tenths = (server.scorecard_tenths + gain).min(100);
        let (before, after) = (server.report(), mended.report());
        prop_assert!(after.score >= before.score, "{:?} fell to {:?}", before.score, after.score);
        prop_assert!(after.verdict >= before.verdict);
    }

    #[test]
    fn a_failing_source_neither_verifies_a_rejected_server_nor_rejects_a_verified_one(server in servers()) {
        let whole = Server { outages: Vec::new(), ..server.clone() }.report().verdict;
        let hidden = server.report().verdict;
        prop_assert!(whole != Verdict::Incomplete);
        prop_assert!(hidden == whole || hidden == Verdict::Incomplete, "{whole:?} became {hidden:?}");
    }

    #[test]
    fn a_replay_equals_its_report(server in servers(), strict: bool) {
        let facts = server.facts();
        let report = judge(&facts, strict);
        let saved = SavedReport { report: report.clone(), facts: Some(Box::new(facts)) };
        let text = serde_json::to_string(&SavedFile::new(vec![saved], Vec::new()))?;
        let opened = SavedFile::parse(&text)?.reports.remove(0);
        prop_assert_eq!(&opened.report, &report);
        prop_assert_eq!(replay(opened).report, Report { replayed: true, ..report });
    }
}
