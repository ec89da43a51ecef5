//! A young release whose provenance is valid, held against its baseline's.

mod common;

use common::*;
use mcp_vet_engine::facts::*;
use mcp_vet_engine::judge;
use mcp_vet_engine::report::WarningId;

fn built(id: &str, reference: &str) -> Answer<Attestation> {
    Answer::Found(Attestation::Verified(Build {
        repository_id: Some(id.to_owned()),
        branch: Some(reference.to_owned()),
        ..build("invented/weather")
    }))
}

/// The baseline was built on `main` of repository 7. The repository has any new script too.
fn young(id: &str, reference: &str, gains_script: bool) -> Facts {
    let mut facts = perfect();
    provenance(&mut facts).attestation = built("7", "refs/heads/main");
    let file = "package.json".to_owned();
    let baseline = Baseline {
        release: release(&mut facts).clone(),
        is_attested: true,
        provenance: facts.packages[0].provenance.clone(),
        reading: Answer::Found(Reading::default()),
        new_dependencies: Answer::Found(Vec::new()),
        in_repository: Answer::Found(RepositoryCopy {
            repository: github("invented/weather"),
            revision: "v1.0.1".to_owned(),
            files: vec![Document {
                path: file.clone(),
                text: r#"{"scripts": {"preinstall": "node a.js"}}"#.to_owned(),
            }],
        }),
    };
    let mut reading = Reading::default();
    reading
        .install_code
        .extend(gains_script.then(|| InstallCode {
            kind: InstallKind::Script("preinstall".to_owned()),
            command: "node a.js".to_owned(),
            location: Location { file, line: 1 },
            files: Vec::new(),
        }));
    let package = npm("@invented/weather", Some("1.0.1"));
    (
        release(&mut facts).package,
        release(&mut facts).published_at,
    ) = (package.clone(), Some(day(-5)));
    provenance(&mut facts).attestation = built(id, reference);
    facts.packages[0].archives.push(Archive {
        package,
        url: None,
        reading: Answer::Found(reading),
    });
    facts.packages[0].earlier = Answer::Found(Earlier {
        settled: None,
        baseline: Some(baseline),
    });
    facts
}

#[test]
fn builds_are_compared_by_repository_id_and_branch() {
    for (id, reference, gains_script, expected) in [
        ("7", "refs/heads/main", true, None),
        ("7", "refs/tags/v1.0.1", true, None),
        ("7", "refs/heads/hotfix", false, None),
        ("7", "refs/heads/oidc-1", true, Some("risky_branch")),
        ("8", "refs/heads/main", false, Some("risky_repository")),
    ] {
        let report = judge(&young(id, reference, gains_script), false);
        let risky = report
            .warnings
            .iter()
            .find(|warning| warning.id == WarningId::RiskyRelease);
        assert_eq!(risky.map(|warning| warning.message.code()), expected);
        assert_eq!((report.score, report.meets_rule_set), (Some(100), true));
        for warning in risky.iter() {
            assert!(
                warning
                    .advice
                    .as_ref()
                    .unwrap()
                    .to_string()
                    .contains("@invented/weather@1.0.0")
            );
        }
    }
}

#[test]
fn a_report_says_how_old_a_release_is_and_what_is_new_in_it() {
    let report = judge(&young("7", "refs/heads/main", true), false);
    let note = &report.releases[0];
    assert_eq!(
        Vec::from_iter(note.about.iter().chain(&note.news).map(ToString::to_string)),
        [
            "@invented/weather@1.0.1 was published 5 days ago, on 2026-05-27.",
            "Published by maintainer.",
            "New since 1.0.0, and run at install: preinstall “node a.js” (package.json:1).",
        ]
    );
}
