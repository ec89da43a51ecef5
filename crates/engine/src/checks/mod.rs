//! The eleven checks, a file each.

mod advisories;
mod coverage;
mod destructive_tools;
mod handshake;
mod hidden_instructions;
mod judgement;
mod license;
mod maintenance;
pub(crate) mod package_name;
mod package_repository;
pub(crate) mod passages;
mod provenance;
mod scorecard;
mod set_aside;
mod source_repository;
mod stray_text;
pub(crate) mod texts;

pub(crate) use advisories::{Level, flaws_from, is_known_malware};
pub(crate) use judgement::Judgement;
pub(crate) use license::{licenses_of, meets};
use texts::Texts;

use crate::facts::{
    Cause, Facts, Outage, PackageFacts, Release, Repository, RepositoryFacts, Source,
};
use crate::rules::{CheckId, Rule};
use crate::{RepositoryRef, say};

/// Apart from [`run`], so that the page can name the checks without loading their code.
pub(crate) fn rule(id: CheckId) -> &'static Rule {
    match id {
        CheckId::SourceRepository => &source_repository::RULE,
        CheckId::PackageRepository => &package_repository::RULE,
        CheckId::Provenance => &provenance::RULE,
        CheckId::License => &license::RULE,
        CheckId::Maintenance => &maintenance::RULE,
        CheckId::Scorecard => &scorecard::RULE,
        CheckId::PackageName => &package_name::RULE,
        CheckId::Advisories => &advisories::RULE,
        CheckId::HiddenInstructions => &hidden_instructions::RULE,
        CheckId::DestructiveTools => &destructive_tools::RULE,
        CheckId::Handshake => &handshake::RULE,
    }
}

pub(crate) fn run(id: CheckId, facts: &Facts, texts: &Texts<'_>) -> Judgement {
    match id {
        CheckId::SourceRepository => source_repository::check(facts),
        CheckId::PackageRepository => package_repository::check(facts),
        CheckId::Provenance => each_package(facts, provenance::check),
        CheckId::License => with_repository(facts, license::check),
        CheckId::Maintenance => with_repository(facts, maintenance::check),
        CheckId::Scorecard => with_repository(facts, scorecard::check),
        CheckId::PackageName => with_companions(facts, package_name::check),
        CheckId::Advisories => {
            let removed = facts
                .all_packages()
                .filter_map(advisories::of_removed_package);
            let supplied = facts
                .supplied_advisories
                .iter()
                .map(advisories::of_supplied_files);
            removed
                .chain(supplied)
                .chain(advisories::of_last_seen(facts))
                .fold(
                    with_companions(facts, advisories::check),
                    Judgement::with_companion,
                )
        }
        CheckId::HiddenInstructions => hidden_instructions::check(facts, texts),
        CheckId::DestructiveTools => destructive_tools::check(texts),
        CheckId::Handshake => handshake::check(facts),
    }
}

/// A judgement, or the outage that prevents one. Checks pass outages up with `?`.
type Attempt<'a> = Result<Judgement, &'a Outage>;

type PackageCheck = for<'a> fn(&'a Facts, &'a PackageFacts, &'a Release) -> Attempt<'a>;

fn one_package(facts: &Facts, package: &PackageFacts, check: PackageCheck) -> Judgement {
    let attempt = package.release.known().and_then(|release| match release {
        Some(release) => check(facts, package, release),
        None => Ok(Judgement::skipped(
            say::package_missing(package.named.label()),
            say::remedy_package_name(),
        )),
    });
    attempt.unwrap_or_else(Judgement::unavailable)
}

/// The worst result among the published packages.
fn each_package(facts: &Facts, check: PackageCheck) -> Judgement {
    let judged = facts
        .packages
        .iter()
        .map(|package| one_package(facts, package, check));
    let undiscovered = facts.unknown.packages.as_ref().map(Judgement::unavailable);
    judged
        .chain(undiscovered)
        .reduce(Judgement::worse)
        .unwrap_or_else(Judgement::no_package)
}

fn with_companions(facts: &Facts, check: PackageCheck) -> Judgement {
    let companions = facts
        .companions
        .iter()
        .map(|package| one_package(facts, package, check));
    companions.fold(each_package(facts, check), Judgement::with_companion)
}

/// Runs a check that needs a readable repository.
fn with_repository(
    facts: &Facts,
    check: for<'a> fn(&'a Facts, &'a RepositoryFacts, &'a Repository) -> Attempt<'a>,
) -> Judgement {
    let attempt = || {
        if let Some(repository) = known_repository(facts)?
            && let Some(record) = repository.record.known()?
        {
            return check(facts, repository, record);
        }
        Ok(Judgement::skipped(
            say::no_readable_repository(),
            say::remedy_publish_source(),
        ))
    };
    attempt().unwrap_or_else(Judgement::unavailable)
}

fn known_repository(facts: &Facts) -> Result<Option<&RepositoryFacts>, &Outage> {
    match (&facts.repository, &facts.unknown.repository) {
        (None, Some(outage)) => Err(outage),
        (repository, _) => Ok(repository.as_ref()),
    }
}

/// Whether a name leads to the server's repository, after renames on either side.
fn is_same_repository<'a>(
    repository: &'a RepositoryFacts,
    name: &RepositoryRef,
) -> Result<bool, &'a Outage> {
    if repository.is_called(name) {
        return Ok(true);
    }
    if name.host() != repository.named.host() || name.forge().is_none() {
        return Ok(false);
    }
    if repository.record.known()?.is_none() {
        return Ok(false);
    }
    static NOT_ASKED_YET: Outage = Outage {
        source: Source::Github,
        cause: Cause::Pending,
    };
    let other = repository
        .other_names
        .iter()
        .find(|other| other.name == *name)
        .ok_or(&NOT_ASKED_YET)?;
    Ok(other
        .current
        .known()?
        .is_some_and(|current| repository.is_called(current)))
}

fn short_commit(commit: &str) -> &str {
    commit.get(..12).unwrap_or(commit)
}
