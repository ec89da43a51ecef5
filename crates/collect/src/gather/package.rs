//! Everything about one package: its archive, provenance, neighbours and advisories.

use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::internal::facts::{
    Advisories, Archive, ArchiveProblem, ArchiveReading, Attestation, Cause, Facts, Neighbour,
    Outage, Outcome, PackageFacts, Provenance, Source,
};

use super::{Run, advisories};
use crate::kinds::{self, Attested, File, Published};
use crate::repository_url;
use crate::sources::http::Allowance;
use crate::sources::{Answer, deps_dev};
use crate::transport::Task;

/// How many dependencies of a thin wrapper are searched for its tools.
const DELEGATES_READ: usize = 5;

/// Adds a package whose facts are all pending, and gives its index.
pub(super) fn add(facts: &mut Facts, package: &PackageRef) -> usize {
    let source = package.ecosystem().source();
    facts.packages.push(PackageFacts {
        named: package.clone(),
        release: Outcome::pending(source),
        provenance: Outcome::pending(source),
        neighbours: Vec::new(),
        advisories: Advisories {
            outage: Some(Outage::new(Source::Osv, Cause::Pending)),
            ..Advisories::default()
        },
        archives: Vec::new(),
    });
    facts.packages.len() - 1
}

fn pending_archive(package: &PackageRef, file: Option<&File>) -> Archive {
    let reading = Outcome::pending(package.ecosystem().source());
    Archive {
        package: package.clone(),
        url: file.map(|file| file.url.to_string()),
        reading,
    }
}

impl Run<'_> {
    fn update_package(&self, index: usize, change: impl FnOnce(&mut PackageFacts)) {
        self.update(|facts| change(&mut facts.packages[index]));
    }

    pub(super) fn package<'t>(&'t self, index: usize, record: Answer<Published>) -> Task<'t, ()> {
        Box::pin(async move {
            let published = match record {
                Ok(Some(published)) if self.thorough => published,
                other => {
                    return self.update_package(index, |own| {
                        own.release = other.map(|found| Some(found?.release)).into()
                    });
                }
            };
            let package = &published.release.package;
            let popular = package.popular_neighbours();
            self.update_package(index, |own| {
                let owners = || Outcome::pending(package.ecosystem().source());
                own.release = Outcome::Found(published.release.clone());
                own.neighbours = popular
                    .iter()
                    .map(|popular| Neighbour {
                        package: popular.clone(),
                        owners: owners(),
                    })
                    .collect();
                own.archives = vec![pending_archive(package, published.file.as_ref())];
            });
            let neighbours = async {
                let neighbours =
                    join_all(popular.iter().map(|popular| self.neighbour(popular))).await;
                self.update_package(index, |own| own.neighbours = neighbours);
            };
            let advisories = async {
                let found = advisories::search(self.sources, &published.release).await;
                self.update_package(index, |own| own.advisories = found);
            };
            join!(
                advisories,
                neighbours,
                self.archives(index, &published),
                self.provenance(index, &published)
            );
        })
    }

    async fn neighbour(&self, popular: &PackageRef) -> Neighbour {
        let owners =
            kinds::brief_release(self.sources, popular)
                .await
                .and_then(|found| match found {
                    // Every package has an owner, so this reply does not tell them.
                    Some(found) if found.release.owners.is_empty() => {
                        Err(Outage::new(popular.ecosystem().source(), Cause::BadReply))
                    }
                    found => Ok(found.map(|found| found.release.owners)),
                });
        Neighbour {
            package: popular.clone(),
            owners: owners.into(),
        }
    }

    async fn archives(&self, index: usize, published: &Published) {
        let own = self.read_archive(published).await;
        let named = own.iter().flatten().flat_map(|reading| &reading.delegates);
        let declared = |name: &String| {
            let name = PackageRef::of(published.release.package.ecosystem(), name, None)?;
            published
                .dependencies
                .iter()
                .find(|dependency| dependency.name() == name.name())
        };
        let delegates: Vec<_> = named.filter_map(declared).take(DELEGATES_READ).collect();
        self.update_package(index, |package| {
            package.archives[0].reading = own.into();
            package.archives.extend(
                delegates
                    .iter()
                    .map(|delegate| pending_archive(delegate, None)),
            );
        });
        let read = |(position, delegate): (usize, &PackageRef)| {
            let delegate = delegate.clone();
            async move {
                let archive = self.delegate(&delegate).await;
                self.update_package(index, |package| package.archives[position + 1] = archive);
            }
        };
        join_all(delegates.iter().copied().enumerate().map(read)).await;
    }

    async fn delegate(&self, dependency: &PackageRef) -> Archive {
        match kinds::brief_release(self.sources, dependency).await {
            Ok(Some(published)) => {
                // Its README is not this server's.
                let reading = self.read_archive(&published).await.map(|own| {
                    Some(ArchiveReading {
                        readme: None,
                        ..own?
                    })
                });
                Archive {
                    reading: reading.into(),
                    ..pending_archive(&published.release.package, published.file.as_ref())
                }
            }
            other => Archive {
                reading: other.map(|_| None).into(),
                ..pending_archive(dependency, None)
            },
        }
    }

    async fn read_archive(&self, published: &Published) -> Answer<ArchiveReading> {
        let Some(file) = &published.file else {
            return Ok(None);
        };
        let registry = published.release.package.ecosystem();
        if let Some(remembered) = self.inspector.prepare(registry, &file.digest) {
            return Ok(Some(remembered));
        }
        let outage = |cause| Outage::new(registry.source(), cause);
        let reply = self
            .sources
            .download(registry.source(), &file.url)
            .await
            .map_err(|failure| match failure.cause {
                Cause::TooLarge => outage(Cause::Archive(ArchiveProblem::DownloadTooLarge(
                    Allowance::ARCHIVE.bytes as u64,
                ))),
                _ => failure,
            })?;
        let bytes = reply.required()?.body;
        self.inspector
            .read_archive(registry, bytes, file.digest.clone())
            .await
            .map(Some)
            .map_err(outage)
    }

    async fn provenance(&self, index: usize, published: &Published) {
        let package = &published.release.package;
        let Some(file) = published.file.as_ref().filter(|file| file.may_be_attested) else {
            return self.update_package(index, |own| own.provenance = Outcome::Absent);
        };
        let (provenance, earlier) = match kinds::kind(package.ecosystem())
            .attestation(self.sources, package, file)
            .await
        {
            Ok(Attested {
                bundle: Some((url, bundle)),
                ..
            }) => (
                Outcome::Found(self.verify(package, file, url, bundle).await),
                None,
            ),
            Ok(Attested {
                bundle: None,
                earlier,
            }) => (Outcome::Absent, earlier),
            Err(outage) => (Outcome::Failed(outage), None),
        };
        self.update_package(index, |own| {
            own.provenance = provenance;
            if let Outcome::Found(release) = &mut own.release {
                release.earlier_provenance = earlier;
            }
        });
    }

    async fn verify(
        &self,
        package: &PackageRef,
        file: &File,
        url: String,
        bundle: Result<Vec<u8>, Outage>,
    ) -> Provenance {
        let attestation = async {
            let verified = self
                .inspector
                .verify_provenance(bundle?, file.subject.clone(), file.digest.clone())
                .await;
            verified
                .map(Some)
                .map_err(|cause| Outage::new(package.ecosystem().source(), cause))
        };
        let attestation: Outcome<_> = attestation.await.into();
        let vouched = match attestation {
            Outcome::Failed(_) | Outcome::Found(Attestation::Unverifiable(_)) => {
                deps_dev::verified_build(self.sources, package).await.into()
            }
            _ => Outcome::Absent,
        };
        let build = if let Outcome::Found(Attestation::Verified(build)) = &attestation {
            Some(build)
        } else {
            vouched.found()
        };
        let source = build
            .and_then(|build| repository_url::parse(build.repository.as_deref()?))
            .map(|(name, _)| name);
        Provenance {
            url,
            attestation,
            vouched,
            source,
        }
    }
}
