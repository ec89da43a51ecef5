//! The source can be read by anyone.

use super::{Attempt, Judgement, known_repository};
use crate::facts::{Answer, Facts};
use crate::message::Wording;
use crate::report::{Evidence, WarningId};
use crate::rules::{Group, Rule};
use crate::say;

pub(super) const RULE: Rule = Rule {
    group: Group::Origin,
    weight: 10,
    title: Wording {
        english: "Source repository",
        german: "Quell-Repository",
    },
    fails_when: Wording {
        english: "Fails when no repository is linked, or it is missing, private or taken down.",
        german: "Scheitert, wenn kein Repository verlinkt ist oder es fehlt, privat oder gesperrt \
            ist.",
    },
    outage_hides_serious: false,
    effort_to_mend: 7,
};

pub(super) fn check(facts: &Facts) -> Judgement {
    let missing = facts
        .packages
        .iter()
        .filter(|package| package.release == Answer::Absent)
        .map(|package| {
            let reason = say::package_missing(package.named.label());
            Judgement::fail(reason.clone(), say::remedy_package_name())
                .with([Evidence::new(reason, Some(&package.named.page()))])
                .warning(WarningId::PackageNotFound)
        });
    missing.fold(
        repository(facts).unwrap_or_else(Judgement::unavailable),
        Judgement::worse,
    )
}

fn repository(facts: &Facts) -> Attempt<'_> {
    let Some(repository) = known_repository(facts)? else {
        return Ok(
            match facts
                .packages
                .iter()
                .find_map(|package| package.release.found())
            {
                Some(release) => Judgement::fail(
                    say::repository_not_linked(release.package.label()),
                    say::remedy_publish_source(),
                )
                .seen_at(&release.url),
                None => {
                    Judgement::skipped(say::repository_not_named(), say::remedy_publish_source())
                }
            },
        );
    };
    let named = &repository.named;
    if named.forge().is_none() {
        let reason = say::forge_unsupported(named.host());
        return Ok(
            Judgement::skipped(reason, say::remedy_publish_source()).seen_at(&named.to_string())
        );
    }
    let Some(record) = repository.record.known()? else {
        let reason = say::repository_missing(named.path());
        return Ok(
            Judgement::fail(reason, say::remedy_publish_source()).seen_at(&named.to_string())
        );
    };
    let evidence = if record.name.is_spelled_like(named) {
        say::repository_is(record.name.path())
    } else {
        say::repository_renamed(named.path(), record.name.path())
    };
    Ok(Judgement::pass(say::repository_public()).see(
        evidence,
        &record.name.folder_url(repository.subfolder.as_deref()),
    ))
}
