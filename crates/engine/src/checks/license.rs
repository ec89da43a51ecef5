//! The licence is OSI-approved.

use spdx::{Expression, ParseMode};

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
                // GitLab spells the ids in lower case.
                if let Some(known) = spdx::identifiers::LICENSES
                    .iter()
                    .find(|known| known.name.eq_ignore_ascii_case(id))
                {
                    let approved = spdx::license_id(known.name)
                        .is_some_and(|license| license.is_osi_approved());
                    return from_forge(judge(known.name, approved));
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
            .and_then(|own| from_manifest(own.license.as_ref(), &own.url))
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
    let expression =
        Expression::parse_mode(expression.get(..expression.len().min(500))?, ParseMode::LAX)
            .ok()?;
    Some(expression.evaluate(|needed| {
        needed
            .license
            .id()
            .is_some_and(|license| license.is_osi_approved())
    }))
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
