//! The repository of a package whose metadata names none.

use futures_util::join;
use mcp_vet_engine::facts::Outage;
use mcp_vet_engine::{PackageRef, RepositoryRef};
use mcp_vet_targets::repository_url;

use super::files::Files;
use super::package::Package;
use super::repository::Place;
use super::{Run, monorepo, readmes};
use crate::kinds::{self, Published};
use crate::sources::Fetched;

const LINKS_TRIED: usize = 3;

/// That of its verified provenance, or else one that its README links and that confirms it.
pub(super) async fn place_of(
    run: &Run<'_>,
    package: &Package<'_>,
    published: &Published,
) -> Fetched<Place> {
    let claimed = |name| Place {
        name,
        subfolder: None,
        claimed: true,
    };
    let provenance = package.provenance(published).await.provenance.known();
    if let Some(source) = provenance
        .map_err(Clone::clone)?
        .and_then(|it| it.source.clone())
    {
        return Ok(Some(claimed(source)));
    }
    let package = &published.release.package;
    // The record that a look asks for has no README.
    let readme = match run.is_check() {
        true => published.release.readme.clone(),
        false => kinds::release(run.sources, package)
            .await?
            .and_then(|it| it.release.readme),
    };
    for name in linked_in(&readme.unwrap_or_default(), package) {
        let place = claimed(name);
        if confirms(run, &place, package).await? {
            return Ok(Some(place));
        }
    }
    Ok(None)
}

/// Those that are called like the package. A README links many others.
fn linked_in(readme: &str, package: &PackageRef) -> Vec<RepositoryRef> {
    let plain = |name: &str| {
        name.rsplit('/')
            .next()
            .unwrap_or_default()
            .to_lowercase()
            .replace(['_', '.'], "-")
    };
    let wanted = plain(package.name());
    let words = readme.split(|c: char| c.is_whitespace() || "()<>[]\"'`#?".contains(c));
    let addresses = words.filter(|word| word.starts_with("https://"));
    let mut linked = Vec::<RepositoryRef>::new();
    for (name, _) in addresses.filter_map(repository_url::parse) {
        let called = plain(name.path());
        let is_alike = called.contains(&wanted) || wanted.contains(&called);
        if is_alike && name.forge().is_some() && !linked.iter().any(|it| it.is_spelled_like(&name))
        {
            linked.push(name);
        }
        if linked.len() == LINKS_TRIED {
            break;
        }
    }
    linked
}

async fn confirms(run: &Run<'_>, place: &Place, package: &PackageRef) -> Result<bool, Outage> {
    let files = Files::new(run.sources, place.name.clone(), None);
    let (folder, readmes) = join!(
        monorepo::locate(&files, place, std::slice::from_ref(package)),
        readmes::of(&files, None)
    );
    if folder
        .packages()
        .iter()
        .any(|it| it.is_same_package(package))
    {
        return Ok(true);
    }
    let is_installed = readmes?
        .iter()
        .any(|it| readmes::installs(&it.text, package));
    folder
        .outage()
        .filter(|_| !is_installed)
        .cloned()
        .map_or(Ok(is_installed), Err)
}
