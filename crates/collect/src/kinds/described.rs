//! Releases of the registries that are only asked through deps.dev.

use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use nodejs_semver::Range;

use super::{Code, Installs, Published, kind};
use crate::repository_url;
use crate::sources::deps_dev::{self, Version};
use crate::sources::{Fetched, Sources};

/// None if no version is in the range.
pub(super) async fn release(
    sources: &Sources,
    asked: &PackageRef,
    installs: Installs,
) -> Fetched<Published> {
    let versions = versions(sources, asked).await?;
    if versions.is_empty() {
        return Err(Outage::new(Source::DepsDev, Cause::NotIndexed));
    }
    let Some(number) = choose(&versions, asked.version()) else {
        return Ok(None);
    };
    // The package exists, so this is most likely a version that deps.dev has yet to see.
    let unseen = Outage::new(Source::DepsDev, Cause::NoGraph);
    describe(sources, asked.at(Some(number)), installs)
        .await?
        .ok_or(unseen)
        .map(Some)
}

pub(super) async fn describe(
    sources: &Sources,
    package: PackageRef,
    installs: Installs,
) -> Fetched<Published> {
    let Some(version) = deps_dev::version(sources, &package).await? else {
        return Ok(None);
    };
    let mut published = Published::bare(package, installs, Code::Repository);
    let release = &mut published.release;
    if let Some((repository, directory)) = version.source_links().find_map(repository_url::parse) {
        (release.repository, release.directory) = (Some(repository), directory);
    }
    release.license = (!version.licenses.is_empty()).then(|| version.licenses.join(" AND "));
    release.published_at = version.published_at();
    release.deprecated = version.is_deprecated.then(String::new);
    Ok(Some(published))
}

/// A browser cannot read deps.dev's 404, so that is told from an outage by a package that exists.
pub(super) async fn versions(
    sources: &Sources,
    package: &PackageRef,
) -> Result<Vec<Version>, Outage> {
    match (
        deps_dev::versions(sources, package).await,
        kind(package.ecosystem()).well_known_package(),
    ) {
        (Err(outage), Some(control)) if outage.cause.is_unreadable() => {
            deps_dev::versions(sources, &control)
                .await
                .map(|_| Vec::new())
        }
        (answer, _) => answer,
    }
}

fn choose<'a>(versions: &'a [Version], wanted: Option<&'a str>) -> Option<&'a str> {
    let default = deps_dev::default_of(versions)?;
    let Some(wanted) = wanted else {
        return Some(default.number());
    };
    if !wanted.contains(['*', '^', '~', '<', '>']) && wanted.matches('.').count() >= 2 {
        return Some(wanted.trim_start_matches('='));
    }
    let range = Range::parse(wanted.replace(',', " ")).ok()?;
    let parsed = versions
        .iter()
        .filter_map(|known| Some((known.number().parse().ok()?, known.number())));
    parsed
        .filter(|(version, _)| range.satisfies(version))
        .max()
        .map(|(_, number)| number)
}
