//! The package and the repository belong together. Anyone can name a famous repository, so a claim
//! needs confirming.

use super::{Attempt, Judgement, each_package, is_same_repository, known_repository, provenance};
use crate::ecosystem::{Link, Naming};
use crate::facts::{Facts, PackageFacts, Release, RepositoryFacts};
use crate::message::Wording;
use crate::report::{Status, Warning, WarningId};
use crate::rules::{Group, Rule};
use crate::{PackageRef, known_images, say};

pub(super) const RULE: Rule = Rule {
    group: Group::Origin,
    weight: 5,
    title: Wording {
        english: "Package matches repository",
        german: "Paket passt zum Repository",
    },
    fails_when: Wording {
        english: "Fails when the package's metadata names another repository.",
        german: "Scheitert, wenn die Metadaten des Pakets ein anderes Repository nennen.",
    },
    outage_hides_serious: false,
    effort_to_mend: 4,
};

pub(super) fn check(facts: &Facts) -> Judgement {
    let judgement = each_package(facts, one_package);
    match (facts.listing_name(), &facts.repository) {
        (Some(listing), Some(repository))
            if facts.packages.is_empty() && lacks_listing(repository, listing) =>
        {
            judgement.warn(
                WarningId::UnconfirmedRepository,
                say::repository_unconfirmed(listing, repository.named.path()),
            )
        }
        _ => judgement,
    }
}

fn lacks_listing(repository: &RepositoryFacts, listing: &str) -> bool {
    let declared = repository.declarations.found();
    repository.claimed
        && declared.is_some_and(|found| {
            !found
                .listings
                .iter()
                .any(|name| name.eq_ignore_ascii_case(listing))
        })
}

fn one_package<'a>(
    facts: &'a Facts,
    package: &'a PackageFacts,
    release: &'a Release,
) -> Attempt<'a> {
    let label = release.package.label();
    let names_none = || {
        Judgement::skipped(
            say::repository_not_linked(&label),
            say::remedy_link_repository(),
        )
        .seen_at(&release.url)
    };
    let Some(repository) = known_repository(facts)? else {
        return Ok(names_none());
    };
    let name = repository.current_name();
    let link = release.package.ecosystem().conventions().link;
    let matches = match &release.repository {
        Some(named) if !is_same_repository(repository, named)? && link == Link::Incidental => {
            names_none()
        }
        Some(named) if !is_same_repository(repository, named)? => {
            let reason = say::package_names_other(&label, named, name);
            return Ok(Judgement::fail(reason, say::remedy_link_repository()).seen_at(&release.url));
        }
        Some(named) => Judgement::pass(say::package_matches())
            .see(say::package_names(&label, named), &release.url),
        None => names_none(),
    };
    if !repository.claimed {
        return Ok(matches);
    }

    if belongs_by_name(&release.package, repository) {
        return Ok(matches.see(say::package_belongs(&label), &name.to_string()));
    }
    let declared = repository.declarations.known();
    let is_this = |package: &PackageRef| package.is_same_package(&release.package);
    if declared.is_ok_and(|found| found.is_some_and(|found| found.packages.iter().any(is_this))) {
        return Ok(matches.see(
            say::package_confirmed(release.package.name()),
            &name.to_string(),
        ));
    }
    if repository.installed_by_readme.iter().any(is_this) {
        let reason = say::package_confirmed_by_readme(release.package.name());
        return Ok(matches.see(reason, &name.to_string()));
    }
    let provenance = provenance::check(facts, package, release);
    if provenance
        .as_ref()
        .is_ok_and(|judgement| judgement.status == Status::Pass)
    {
        return Ok(matches.see(
            say::package_confirmed_by_provenance(&label),
            &name.to_string(),
        ));
    }
    let declared = declared?;
    repository.readmes.known()?;
    if let unknown @ Judgement {
        status: Status::Unavailable,
        ..
    } = provenance?
    {
        return Ok(unknown);
    }
    let reason = say::repository_unconfirmed(release.package.name(), name.path());
    let mut unconfirmed =
        Judgement::skipped(reason.clone(), say::remedy_confirm_repository()).seen_at(&release.url);
    let published = declared.iter().flat_map(|declared| &declared.packages);
    let names = Vec::from_iter(published.map(PackageRef::label));
    unconfirmed.warnings.push(Warning {
        advice: (!names.is_empty())
            .then(|| say::repository_publishes(name.path(), names.join(", "))),
        ..Warning::new(WarningId::UnconfirmedRepository, reason)
    });
    Ok(unconfirmed)
}

/// Whether only the repository's owner can publish under the package's name.
fn belongs_by_name(package: &PackageRef, repository: &RepositoryFacts) -> bool {
    let package_name = package.name().to_ascii_lowercase();
    let name = repository.current_name();
    match package.ecosystem().conventions().naming {
        Naming::Registered => false,
        Naming::Download => package_name.starts_with(&format!("{name}/").to_ascii_lowercase()),
        Naming::Image => {
            let owner = name
                .path()
                .split('/')
                .next()
                .unwrap_or_default()
                .to_ascii_lowercase();
            let is_listed = known_images::source_of(package)
                .is_some_and(|(source, _)| repository.is_called(&source));
            is_listed
                || name.host() == "github.com"
                    && package_name.starts_with(&format!("ghcr.io/{owner}/"))
        }
    }
}
