//! What the forge and Scorecard say about a repository.

use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::RepositoryRef;
use mcp_vet_engine::facts::{Answer, ForgeLicense, OtherName, Repository, RepositoryFacts, Source};
use mcp_vet_engine::rules::MAINTAINED_WITHIN;

use super::files::{Files, below, split};
use super::{Run, license_text};
use crate::sources::{Fetched, forge, scorecard};

/// Where a server's source is said to be.
pub(super) struct Place {
    pub(super) name: RepositoryRef,
    pub(super) subfolder: Option<String>,
    pub(super) claimed: bool,
}

impl Place {
    pub(super) fn pending_facts(&self, reads_code: bool) -> RepositoryFacts {
        let source = forge::source(&self.name);
        RepositoryFacts {
            named: self.name.clone(),
            subfolder: self.subfolder.clone(),
            claimed: self.claimed,
            record: Answer::pending(source),
            own_license: Answer::pending(source),
            declarations: Answer::pending(source),
            readmes: Answer::pending(source),
            last_commit: Answer::pending(source),
            last_release: Answer::pending(source),
            scorecard: Answer::pending(Source::Scorecard),
            other_names: Vec::new(),
            landmarks: Vec::new(),
            code: if reads_code {
                Answer::pending(source)
            } else {
                Answer::Absent
            },
        }
    }
}

impl Run<'_> {
    pub(super) fn update_repository(&self, change: impl FnOnce(&mut RepositoryFacts)) {
        self.update(|facts| facts.repository.as_mut().map(change));
    }

    pub(super) async fn forge_record(&self, files: &Files<'_>) {
        if !self.thorough {
            return;
        }
        let answer = files.record().await;
        self.update_repository(|repository| {
            repository.record = answer.clone().map(|record| record.cloned()).into()
        });
        let Ok(Some(record)) = answer else { return };
        let scorecard = async {
            let result = scorecard::result(self.sources, &record.name).await;
            self.update_repository(|repository| repository.scorecard = result.into());
        };
        let license = async {
            if record.license.outage().is_some() {
                let license = license_from_file(files).await.into();
                self.update_repository(|repository| {
                    repository.record = Answer::Found(Repository {
                        license,
                        ..record.clone()
                    })
                });
            }
        };
        join!(scorecard, license, self.activity(&record.name));
    }

    /// Releases cost another API call, so they are only asked for when the commit does not settle
    /// it.
    async fn activity(&self, name: &RepositoryRef) {
        let commit: Answer<_> = forge::last_commit(self.sources, name).await.into();
        let now = self.read(|facts| facts.checked_at);
        let is_recent = commit
            .found()
            .is_some_and(|commit| now.duration_since(commit.date) <= MAINTAINED_WITHIN);
        self.update_repository(|repository| repository.last_commit = commit);
        let release = if is_recent {
            Ok(None)
        } else {
            forge::last_release(self.sources, name).await
        };
        self.update_repository(|repository| repository.last_release = release.into());
    }

    pub(super) async fn own_license(&self, files: &Files<'_>, folder: Option<&str>) {
        let own = match folder.filter(|_| self.thorough) {
            None => Ok(Some(false)),
            Some(folder) => files.tree().await.map(|tree| {
                let below: Vec<_> = tree
                    .paths()
                    .filter_map(|path| below(Some(folder), path))
                    .collect();
                let has_license = below
                    .iter()
                    .any(|path| !path.contains('/') && forge::is_license(path));
                (!below.is_empty() || !tree.complete).then_some(has_license)
            }),
        };
        self.update_repository(|repository| repository.own_license = own.into());
    }

    /// Asks what other repository names lead to, so that a rename is never reported as a mismatch.
    pub(super) async fn follow_other_names(&self) {
        let mut names = self.read(|facts| {
            let Some(repository) = facts
                .repository
                .as_ref()
                .filter(|own| own.record.found().is_some())
            else {
                return Vec::new();
            };
            let linked = facts
                .packages
                .iter()
                .filter_map(|package| package.release.found()?.repository.clone());
            let attested = facts
                .packages
                .iter()
                .filter_map(|package| package.provenance.found()?.source.clone());
            linked
                .chain(attested)
                .filter(|name| {
                    name.host() == repository.named.host() && !repository.is_called(name)
                })
                .collect()
        });
        names.dedup();
        let follow = |name: RepositoryRef| async move {
            let current = forge::record(self.sources, &name)
                .await
                .map(|record| record.map(|record| record.name))
                .into();
            self.update_repository(|repository| {
                repository.other_names.push(OtherName { name, current })
            });
        };
        join_all(names.into_iter().map(follow)).await;
    }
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
