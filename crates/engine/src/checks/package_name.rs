//! The name does not imitate a popular package of another owner.

use mcp_vet_detect::{Likeness, POPULAR_LIST_DATE, Registry, Resemblance};

use super::{Attempt, Judgement};
use crate::ecosystem::PopularNames;
use crate::facts::{Facts, Outage, PackageFacts, Release};
use crate::message::Wording;
use crate::report::WarningId;
use crate::rules::{Group, Rule};
use crate::{PackageRef, known_images, say};

pub(super) const RULE: Rule = Rule {
    group: Group::SupplyChain,
    weight: 10,
    title: Wording {
        english: "Package name",
        german: "Paketname",
    },
    fails_when: Wording {
        english: "Serious when the name is one or two letters from a popular package of another \
            owner.",
        german: "Schwerwiegend, wenn der Name nur ein oder zwei Buchstaben von einem bekannten \
            fremden Paket abweicht.",
    },
    outage_hides_serious: true,
    effort_to_mend: 11,
};

pub(super) fn check<'a>(
    _: &'a Facts,
    package: &'a PackageFacts,
    release: &'a Release,
) -> Attempt<'a> {
    Ok(judge(&release.package, |popular| {
        let Some(neighbour) = package
            .neighbours
            .iter()
            .find(|near| near.package == *popular)
        else {
            return Ok(false);
        };
        let owners = neighbour.owners.known()?;
        Ok(owners.into_iter().flatten().any(|owner| {
            release
                .owners
                .iter()
                .any(|it| it.eq_ignore_ascii_case(owner))
        }))
    }))
}

pub(crate) fn without_owners(package: &PackageRef) -> Judgement {
    judge(package, |_| Ok(false))
}

pub(crate) fn serious_resemblances(package: &PackageRef) -> Vec<Resemblance> {
    resemblances(package)
        .into_iter()
        .filter(|near| matches!(near.likeness, Likeness::Typo | Likeness::LookAlike))
        .collect()
}

fn resemblances(package: &PackageRef) -> Vec<Resemblance> {
    let name = package.name();
    match package.ecosystem().conventions().popular {
        Some(PopularNames::Npm) => mcp_vet_detect::resemblances(Registry::Npm, name),
        Some(PopularNames::Pypi) => mcp_vet_detect::resemblances(Registry::Pypi, name),
        Some(PopularNames::Images) => image_resemblances(name),
        None => Vec::new(),
    }
}

/// An image's namespace is its owner, as a scope is on npm. Its host plays no part.
fn image_resemblances(image: &str) -> Vec<Resemblance> {
    let popular = known_images::names().map(without_host);
    let found = mcp_vet_detect::resemblances_among(without_host(image), popular);
    let with_host = |near: Resemblance| {
        let image = known_images::names().find(|image| without_host(image) == near.popular)?;
        Some(Resemblance {
            popular: image.to_owned(),
            ..near
        })
    };
    // Vendors publish the same server under their own namespace and under Docker's.
    let is_telling = |near: &Resemblance| {
        !matches!(near.likeness, Likeness::OtherScope | Likeness::ScopeDropped)
    };
    found
        .into_iter()
        .filter(is_telling)
        .filter_map(with_host)
        .collect()
}

fn judge<'a>(
    package: &PackageRef,
    has_same_owner: impl Fn(&PackageRef) -> Result<bool, &'a Outage>,
) -> Judgement {
    let name = package.name();
    if package.ecosystem().conventions().popular.is_none() {
        return Judgement::skipped(
            say::name_not_compared(package.short_name()),
            say::remedy_none_needed(),
        );
    }
    let distinct = || Judgement::pass(say::name_distinct());
    let against = |near: Resemblance| {
        let popular = PackageRef::new(package.ecosystem(), &near.popular, None)?;
        let reason = match near.likeness {
            Likeness::Typo => say::name_typo(name, &near.popular, &near.difference),
            Likeness::LookAlike => say::name_look_alike(name, &near.popular, &near.difference),
            Likeness::ShortName | Likeness::OtherScope | Likeness::ScopeDropped => {
                let note = say::name_similar(name, &near.popular);
                return Some(
                    distinct()
                        .see(note.clone(), &popular.page())
                        .warn(WarningId::SimilarName, note),
                );
            }
        };
        Some(match has_same_owner(&popular) {
            Ok(true) => distinct().see(say::name_same_owner(name, &near.popular), &popular.page()),
            Ok(false) => Judgement::serious(reason, say::remedy_rename()).seen_at(&popular.page()),
            Err(outage) => Judgement::unavailable(outage),
        })
    };
    let compared = distinct().see(say::name_compared(name, POPULAR_LIST_DATE), &package.page());
    resemblances(package)
        .into_iter()
        .filter_map(against)
        .fold(compared, Judgement::worse)
}

fn without_host(image: &str) -> &str {
    image.split_once('/').map_or(image, |(_, path)| path)
}
