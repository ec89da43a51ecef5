//! The name does not imitate a popular package of another owner.

use mcp_vet_detect::{Likeness, POPULAR_LIST_DATE, Resemblance};

use super::advisories::deps_dev_page;
use super::{Attempt, Judgement};
use crate::facts::{Facts, Outage, PackageFacts, Release};
use crate::report::WarningId;
use crate::{PackageRef, Registry, say};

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
                .any(|own| own.eq_ignore_ascii_case(owner))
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
    let registry = match package.registry() {
        Registry::Npm => mcp_vet_detect::Registry::Npm,
        Registry::Pypi => mcp_vet_detect::Registry::Pypi,
    };
    mcp_vet_detect::resemblances(registry, package.name())
}

fn judge<'a>(
    package: &PackageRef,
    has_same_owner: impl Fn(&PackageRef) -> Result<bool, &'a Outage>,
) -> Judgement {
    let name = package.name();
    let distinct = || Judgement::pass(say::name_distinct());
    let against = |near: Resemblance| {
        let popular = PackageRef::new(package.registry(), &near.popular, None)?;
        let reason = match near.likeness {
            Likeness::Typo => say::name_typo(name, &near.popular, &near.difference),
            Likeness::LookAlike => say::name_look_alike(name, &near.popular, &near.difference),
            Likeness::ShortName | Likeness::OtherScope | Likeness::ScopeDropped => {
                let note = say::name_similar(name, &near.popular);
                return Some(
                    distinct()
                        .see(note.clone(), &deps_dev_page(&popular))
                        .warn(WarningId::SimilarName, note),
                );
            }
        };
        Some(match has_same_owner(&popular) {
            Ok(true) => distinct().see(
                say::name_same_owner(name, &near.popular),
                &deps_dev_page(&popular),
            ),
            Ok(false) => {
                Judgement::serious(reason, say::mend_rename()).seen_at(&deps_dev_page(&popular))
            }
            Err(outage) => Judgement::unavailable(outage),
        })
    };
    let compared = distinct().see(
        say::name_compared(name, POPULAR_LIST_DATE),
        &deps_dev_page(package),
    );
    resemblances(package)
        .into_iter()
        .filter_map(against)
        .fold(compared, Judgement::worse)
}
