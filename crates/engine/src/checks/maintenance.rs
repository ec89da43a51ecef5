//! Someone committed or released within a year.

use super::{Attempt, Judgement, short_commit};
use crate::facts::{Facts, Repository, RepositoryFacts};
use crate::message::Wording;
use crate::report::{Evidence, day};
use crate::rules::MAINTAINED_WITHIN;
use crate::rules::{Group, Rule};
use crate::say;

pub(super) const RULE: Rule = Rule {
    group: Group::Practices,
    weight: 5,
    title: Wording {
        english: "Maintenance",
        german: "Pflege",
    },
    fails_when: Wording {
        english: "Fails after 365 days without a commit to the default branch or a release.",
        german: "Scheitert nach 365 Tagen ohne Commit im Hauptzweig und ohne Release.",
    },
    outage_hides_serious: false,
    effort_to_mend: 1,
};

pub(super) fn check<'a>(
    facts: &'a Facts,
    repository: &'a RepositoryFacts,
    record: &'a Repository,
) -> Attempt<'a> {
    let (commit, release) = (
        repository.last_commit.found(),
        repository.last_release.found(),
    );
    let newest = commit
        .into_iter()
        .chain(release)
        .map(|activity| activity.date)
        .max();
    let judgement =
        match newest.filter(|date| facts.checked_at.duration_since(*date) <= MAINTAINED_WITHIN) {
            Some(date) => Judgement::pass(say::maintained(day(date))),
            None => {
                repository.last_commit.known()?;
                repository.last_release.known()?;
                Judgement::fail(say::unmaintained(), say::remedy_maintenance())
            }
        };
    let (about_commit, url) = match commit {
        Some(commit) => (
            say::last_commit(short_commit(&commit.name), day(commit.date)),
            record.name.commit_url(&commit.name),
        ),
        None => (say::no_commits(), record.name.to_string()),
    };
    let about_commit = repository
        .last_commit
        .known()
        .is_ok()
        .then(|| Evidence::new(about_commit, Some(&url)));
    let about_release = release.map(|release| {
        Evidence::new(
            say::last_release(&release.name, day(release.date)),
            Some(&format!("{}/releases", record.name)),
        )
    });
    Ok(judgement.with(about_commit).with(about_release))
}
