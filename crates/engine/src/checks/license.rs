//! The licence is OSI-approved.

use spdx::{Expression, LicenseId, ParseMode};

use super::{Attempt, Judgement};
use crate::facts::{Facts, ForgeLicense, Repository, RepositoryFacts};
use crate::message::Wording;
use crate::rules::{Group, Rule};
use crate::say;

pub(super) const RULE: Rule = Rule {
    group: Group::Origin,
    weight: 5,
    title: Wording {
        english: "Licence",
        german: "Lizenz",
    },
    fails_when: Wording {
        english: "Fails when the repository has no OSI-approved licence.",
        german: "Scheitert, wenn das Repository keine OSI-anerkannte Lizenz hat.",
    },
    outage_hides_serious: false,
    effort_to_mend: 3,
};

pub(super) fn check<'a>(
    facts: &'a Facts,
    repository: &'a RepositoryFacts,
    record: &'a Repository,
) -> Attempt<'a> {
    let from_forge = |judgement: Judgement| {
        Ok(judgement.see(
            say::license_from_forge(record.name.path()),
            &record.name.to_string(),
        ))
    };
    if repository.own_license.known()? != Some(&true) {
        match record.license.known()? {
            None => return from_forge(Judgement::fail(say::license_none(), say::remedy_license())),
            Some(ForgeLicense::Named(id)) => {
                if let Some(id) = spelled_right(id) {
                    let approved = spdx::license_id(id).is_some_and(|it| it.is_osi_approved());
                    return from_forge(judge(id, approved));
                }
            }
            Some(ForgeLicense::Unnamed) => {}
        }
    }

    let folder = record.name.folder_url(repository.subfolder.as_deref());
    let from_manifest = |text: Option<&String>, url: &str| {
        let text = text?;
        Some(judge(text, is_approved(text)?).see(say::license_from_manifest(text), url))
    };
    let declared = repository
        .declarations
        .known()?
        .and_then(|declared| declared.license.as_ref());
    if let Some(judgement) = from_manifest(declared, &folder) {
        return Ok(judgement);
    }
    for package in &facts.packages {
        if let Some(judgement) = package
            .release
            .known()?
            .and_then(|release| from_manifest(release.license.as_ref(), &release.url))
        {
            return Ok(judgement);
        }
    }
    Ok(
        Judgement::skipped(say::license_unnamed(), say::remedy_license())
            .seen_at(&folder)
            .despite(&facts.unknown.packages),
    )
}

fn judge(license: &str, approved: bool) -> Judgement {
    match approved {
        true => Judgement::pass(say::license_approved(license)),
        false => Judgement::fail(say::license_not_approved(license), say::remedy_license()),
    }
}

/// None if it is no SPDX expression.
fn is_approved(expression: &str) -> Option<bool> {
    meets(expression, |license| license.is_osi_approved())
}

/// Whether some choice among its licences is of these alone. None if it is no SPDX expression.
pub(crate) fn meets(expression: &str, is_wanted: impl Fn(LicenseId) -> bool) -> Option<bool> {
    let expression =
        Expression::parse_mode(expression.get(..expression.len().min(500))?, ParseMode::LAX)
            .ok()?;
    Some(expression.evaluate(|needed| needed.license.id().is_some_and(&is_wanted)))
}

/// What its packages say of themselves, since those are what is installed. Where they name no SPDX
/// licence, what its repository says.
pub(crate) fn licenses_of(facts: &Facts) -> Vec<&str> {
    let releases = facts.packages.iter().filter_map(|it| it.release.found());
    let mut licenses = Vec::from_iter(releases.filter_map(|it| it.license.as_deref()));
    licenses.retain(|license| is_approved(license).is_some());
    if let Some(repository) = facts.repository.as_ref().filter(|_| licenses.is_empty()) {
        let of_root = match repository.record.found().and_then(|it| it.license.found()) {
            Some(ForgeLicense::Named(id)) if repository.own_license.found() != Some(&true) => {
                spelled_right(id)
            }
            _ => None,
        };
        let declared = repository.declarations.found();
        licenses.extend(of_root.or(declared.and_then(|it| it.license.as_deref())));
    }
    licenses
}

/// GitLab spells the ids in lower case.
fn spelled_right(id: &str) -> Option<&'static str> {
    let mut names = spdx::identifiers::LICENSES.iter().map(|known| known.name);
    names.find(|name| name.eq_ignore_ascii_case(id))
}

#[cfg(test)]
mod tests {
    use super::is_approved;

    #[test]
    fn or_needs_one_approved_licence_and_and_needs_all() {
        for (expression, approved) in [
            ("MIT OR BUSL-1.1", Some(true)),
            ("MIT AND BUSL-1.1", Some(false)),
            ("(Apache-2.0 AND MIT)", Some(true)),
            ("GPL-3.0", Some(true)),
            ("GPL-2.0-or-later WITH Classpath-exception-2.0", Some(true)),
            ("LicenseRef-Own", Some(false)),
            ("SEE LICENSE IN LICENSE.md", None),
            ("UNLICENSED", None),
        ] {
            assert_eq!(is_approved(expression), approved, "{expression}");
        }
    }
}
