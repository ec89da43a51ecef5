//! The source can be read by anyone.

use super::{Attempt, Judgement, known_repository};
use crate::facts::{Facts, Outcome};
use crate::report::{Evidence, WarningId};
use crate::say;

pub(super) fn check(facts: &Facts) -> Judgement {
    let missing = facts
        .packages
        .iter()
        .filter(|package| package.release == Outcome::Absent)
        .map(|package| {
            let reason = say::package_missing(package.named.label());
            Judgement::fail(reason.clone(), say::mend_package_name())
                .with([Evidence::new(
                    reason,
                    Some(&super::advisories::deps_dev_page(&package.named)),
                )])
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
                    say::mend_publish_source(),
                )
                .seen_at(&release.url),
                None => Judgement::skipped(say::repository_not_named(), say::mend_publish_source()),
            },
        );
    };
    let named = &repository.named;
    if named.forge().is_none() {
        let reason = say::forge_unsupported(named.host());
        return Ok(
            Judgement::skipped(reason, say::mend_publish_source()).seen_at(&named.to_string())
        );
    }
    let Some(record) = repository.record.known()? else {
        let reason = say::repository_missing(named.path());
        return Ok(Judgement::fail(reason, say::mend_publish_source()).seen_at(&named.to_string()));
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
