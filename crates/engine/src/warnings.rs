//! Warnings that belong to no check.

use crate::facts::{Answer, EndpointFacts, Facts, Probe};
use crate::report::{Warning, WarningId};
use crate::say;

/// All are judged.
const HOOKS_LISTED: usize = 20;

pub(crate) fn beside_the_checks(facts: &Facts) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let mut warn = |id, message| warnings.push(Warning::new(id, message));
    if let Some(repository) = &facts.repository
        && let Some(record) = repository.record.found()
    {
        if record.archived {
            warn(
                WarningId::ArchivedRepository,
                say::repository_archived(record.name.path()),
            );
        }
        if let (Some(folder), Answer::Absent) = (&repository.subfolder, &repository.own_license) {
            warn(WarningId::SubfolderNotFound, say::subfolder_missing(folder));
        }
    }
    for release in facts
        .all_packages()
        .filter_map(|package| package.release.found())
    {
        let package = release.package.label();
        if let Some(reason) = &release.deprecated {
            warn(
                WarningId::DeprecatedVersion,
                say::version_deprecated(&package, reason),
            );
        }
        if let Some(reason) = &release.yanked {
            warn(
                WarningId::YankedVersion,
                say::version_yanked(&package, reason),
            );
        }
        if !release.install_scripts.is_empty() {
            warn(
                WarningId::InstallScripts,
                say::install_scripts(&package, release.install_scripts.join(", ")),
            );
        }
        if let Some(earlier) = &release.earlier_provenance {
            warn(
                WarningId::LostProvenance,
                say::provenance_dropped(&package, earlier),
            );
        }
    }
    match (&facts.asked.listing, &facts.listing) {
        (Some(name), Some(Answer::Absent)) => {
            warn(WarningId::ListingNotFound, say::listing_missing(name))
        }
        (Some(name), Some(Answer::Found(status))) if status != "active" => {
            warn(
                WarningId::RetiredListing,
                say::listing_retired(name, status),
            );
        }
        _ => {}
    }
    for missing in facts
        .companions
        .iter()
        .filter(|package| package.release == Answer::Absent)
    {
        warn(
            WarningId::UncheckedPart,
            say::package_missing(missing.named.label()),
        );
    }
    for part in facts.asked.unsupported.iter().chain(&facts.unsupported) {
        warn(WarningId::UncheckedPart, part.clone());
    }
    for command in facts.hooks.iter().take(HOOKS_LISTED) {
        warn(WarningId::PluginHook, say::plugin_hook(command));
    }
    warnings.extend(facts.endpoints.iter().filter_map(unread_endpoint));
    warnings
}

/// Asking for sign-in is what a well-kept endpoint does, so that alone is no warning.
fn unread_endpoint(EndpointFacts { url, probe }: &EndpointFacts) -> Option<Warning> {
    let advice = match probe {
        Probe::Answered(_) | Probe::SignIn => return None,
        Probe::Local => Some(say::allow_local_endpoint()),
        Probe::HasVariables => Some(say::fill_in_endpoint()),
        _ => None,
    };
    Some(Warning {
        advice,
        ..Warning::new(WarningId::EndpointNotRead, say::endpoint_not_read(url))
    })
}
