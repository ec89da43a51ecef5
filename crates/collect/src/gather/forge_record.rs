//! What the forge and Scorecard say about a repository.

use async_lock::OnceCell;
use futures_util::join;
use mcp_vet_engine::facts::{Activity, Answer, ForgeLicense, Repository, Scorecard, Source};
use mcp_vet_engine::rules::MAINTAINED_WITHIN;

use super::files::{Files, below, split};
use super::{Run, license_text, so_far};
use crate::sources::{Fetched, forge, scorecard};

#[derive(Default)]
pub(super) struct ForgeRecord {
    record: OnceCell<Fetched<Repository>>,
    /// Only where the record names none.
    license: OnceCell<Fetched<ForgeLicense>>,
    pub(super) last_commit: OnceCell<Fetched<Activity>>,
    pub(super) last_release: OnceCell<Fetched<Activity>>,
    scorecard: OnceCell<Fetched<Scorecard>>,
}

impl ForgeRecord {
    pub(super) async fn collect(&self, run: &Run<'_>, files: &Files<'_>) {
        let look_up = async { files.record().await.map(Option::<&_>::cloned) };
        let Ok(Some(record)) = run.once(&self.record, Box::pin(look_up)).await else {
            return;
        };
        let (sources, name) = (run.sources, &record.name);
        let license = async {
            if record.license.outage().is_some() {
                run.once(&self.license, Box::pin(license_from_file(files)))
                    .await;
            }
        };
        // Releases cost another API call, so they are only asked for when the commit is old.
        let last_release = async {
            match run
                .once(
                    &self.last_commit,
                    Box::pin(forge::last_commit(sources, name)),
                )
                .await
            {
                Ok(Some(commit))
                    if run.checked_at.duration_since(commit.date) <= MAINTAINED_WITHIN =>
                {
                    Ok(None)
                }
                _ => forge::last_release(sources, name).await,
            }
        };
        join!(
            license,
            run.once(&self.last_release, Box::pin(last_release)),
            run.once(&self.scorecard, Box::pin(scorecard::result(sources, name))),
        );
    }

    pub(super) fn record(&self, source: Source) -> Answer<Repository> {
        match (so_far(&self.record, source), self.license.get()) {
            (Answer::Found(record), Some(license)) => Answer::Found(Repository {
                license: license.clone().into(),
                ..record
            }),
            (record, _) => record,
        }
    }

    pub(super) fn scorecard(&self) -> Answer<Scorecard> {
        so_far(&self.scorecard, Source::Scorecard)
    }
}

/// Whether a folder has a licence file of its own. None if there is no such folder.
pub(super) async fn has_license(files: &Files<'_>, folder: &str) -> Fetched<bool> {
    let tree = files.tree().await?;
    let inside = Vec::from_iter(tree.paths().filter_map(|path| below(Some(folder), path)));
    let has_license = inside
        .iter()
        .any(|path| !path.contains('/') && forge::is_license(path));
    Ok((!inside.is_empty() || !tree.complete).then_some(has_license))
}

/// For a forge that does not name licences.
async fn license_from_file(files: &Files<'_>) -> Fetched<ForgeLicense> {
    let tree = files.tree().await?;
    let candidates: Vec<_> = tree
        .paths()
        .filter(|path| split(path).0.is_none() && forge::is_license(path))
        .collect();
    Ok(match candidates.as_slice() {
        [] => tree
            .paths()
            .any(|path| path.starts_with("LICENSES/"))
            .then_some(ForgeLicense::Unnamed),
        [only] => Some(
            files
                .read(only)
                .await?
                .map_or(ForgeLicense::Unnamed, |text| license_text::identify(&text)),
        ),
        _ => Some(ForgeLicense::Unnamed),
    })
}
