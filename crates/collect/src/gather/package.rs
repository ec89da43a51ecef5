//! Everything about one package: its archive, provenance, neighbours and advisories.

use async_lock::OnceCell;
use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{
    Advisories, Answer, Archive, ArchiveProblem, Attestation, Basis, Cause, Facts, Identity,
    Neighbour, Outage, PackageFacts, Provenance, Reading, Source,
};
use mcp_vet_engine::rules::DELEGATES_READ;

use super::Run;
use super::advisories::{self, Listed};
use crate::inspector::Material;
use crate::kinds::{self, Attested, Code, File, Installs, Published, kind, oci};
use crate::repository_url;
use crate::sources::http::Allowance;
use crate::sources::images::digest_of;
use crate::sources::{Fetched, deps_dev};
use crate::transport::Task;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Own,
    Companion,
}

/// A package of a run. Several steps wait for its record and its archive, which are fetched once.
pub(super) struct Part {
    pub(super) package: PackageRef,
    role: Role,
    index: usize,
    record: OnceCell<Fetched<Published>>,
    archive: OnceCell<()>,
}

impl Part {
    /// Adds a package whose facts are all pending.
    pub(super) fn add(
        facts: &mut Facts,
        package: &PackageRef,
        role: Role,
        record: Option<Fetched<Published>>,
    ) -> Self {
        let source = package.ecosystem().source();
        let list = packages(facts, role);
        list.push(PackageFacts {
            named: package.clone(),
            release: Answer::pending(source),
            provenance: Answer::pending(source),
            neighbours: Vec::new(),
            advisories: Advisories {
                outage: Some(Outage::new(Source::Osv, Cause::Pending)),
                ..Advisories::default()
            },
            archives: Vec::new(),
            digest: None,
        });
        Self {
            package: package.clone(),
            role,
            index: list.len() - 1,
            record: record.map_or_else(OnceCell::new, OnceCell::from),
            archive: OnceCell::new(),
        }
    }
}

fn packages(facts: &mut Facts, role: Role) -> &mut Vec<PackageFacts> {
    match role {
        Role::Own => &mut facts.packages,
        Role::Companion => &mut facts.companions,
    }
}

fn pending_archive(package: &PackageRef, file: Option<&File>) -> Archive {
    Archive {
        package: package.clone(),
        url: file.map(|file| file.url.to_string()),
        reading: Answer::pending(package.ecosystem().source()),
    }
}

/// The package that a manifest inside an archive says that it is.
pub(crate) fn identified(identity: &Identity) -> Option<PackageRef> {
    PackageRef::new(
        Ecosystem::from_key(&identity.ecosystem)?,
        &identity.name,
        Some(&identity.version),
    )
}

impl Run<'_> {
    pub(super) fn update_package(&self, part: &Part, change: impl FnOnce(&mut PackageFacts)) {
        self.update(|facts| change(&mut packages(facts, part.role)[part.index]));
    }

    pub(super) async fn look_up(&self, package: &PackageRef) -> Fetched<Published> {
        match self.thorough {
            true => kinds::release(self.sources, package).await,
            false => kinds::brief_release(self.sources, package).await,
        }
    }

    /// The registry's record. It is among the facts by the time that anyone gets it.
    pub(super) async fn record<'p>(&self, part: &'p Part) -> &'p Fetched<Published> {
        let look_up = || async {
            let record = self.look_up(&part.package).await;
            self.note_record(part, &record);
            record
        };
        part.record.get_or_init(look_up).await
    }

    pub(super) fn note_record(&self, part: &Part, record: &Fetched<Published>) {
        self.update_package(part, |own| {
            own.release = record.clone().map(|found| Some(found?.release)).into();
            let Ok(Some(Published {
                release,
                file,
                code,
                ..
            })) = record
            else {
                return;
            };
            own.digest = file.as_ref().and_then(|file| file.digest.clone());
            if !self.thorough {
                return;
            }
            let pending = |package| Neighbour {
                package,
                owners: Answer::pending(part.package.ecosystem().source()),
            };
            own.neighbours = release
                .package
                .popular_neighbours()
                .into_iter()
                .map(pending)
                .collect();
            own.archives.extend(
                (*code == Code::Archive).then(|| pending_archive(&release.package, file.as_ref())),
            );
        });
    }

    pub(super) fn package<'t>(&'t self, part: &'t Part) -> Task<'t, ()> {
        Box::pin(async move {
            match self.record(part).await {
                _ if !self.thorough => {}
                Ok(Some(published)) => {
                    join!(
                        self.advisories(part, published),
                        self.neighbours(part),
                        self.archives(part, published),
                        self.provenance(part, published)
                    );
                }
                Ok(None) => {
                    let removed = advisories::of_removed(self.sources, &part.package).await;
                    self.update_package(part, |own| own.advisories = removed);
                }
                Err(_) => {}
            }
        })
    }

    async fn advisories(&self, part: &Part, published: &Published) {
        let package = &published.release.package;
        let listed = match &published.installs {
            Installs::Graph => {
                let found = advisories::by_graph(self.sources, published).await;
                return self.update_package(part, |own| own.advisories = found);
            }
            Installs::Sbom(digest) => {
                let packages = oci::sbom_packages(self.sources, package, digest).await;
                packages.map(|packages| Listed {
                    packages,
                    basis: Basis::Sbom,
                })
            }
            Installs::Archive => {
                let bundled =
                    |reading: &Reading| reading.bundled.iter().filter_map(identified).collect();
                let packages = self.in_own_archive(part, published, bundled).await;
                packages.map(|packages| Listed {
                    packages: packages.unwrap_or_default(),
                    basis: Basis::Bundle,
                })
            }
            // The reading of the repository's code goes on from here.
            Installs::Repository if part.role == Role::Own => return,
            Installs::Repository => Err(Outage::new(Source::File, Cause::NoGraph)),
        };
        self.advisories_of_list(part, package, listed).await;
    }

    pub(super) async fn advisories_of_list(
        &self,
        part: &Part,
        package: &PackageRef,
        listed: Result<Listed, Outage>,
    ) {
        let found = advisories::by_list(self.sources, package, listed).await;
        self.update_package(part, |own| own.advisories = found);
    }

    async fn neighbours(&self, part: &Part) {
        let mut neighbours =
            self.read(|facts| packages(facts, part.role)[part.index].neighbours.clone());
        let owners = neighbours
            .iter()
            .map(|near| kind(near.package.ecosystem()).owners(self.sources, &near.package));
        let owners = join_all(owners.collect::<Vec<_>>()).await;
        for (near, owners) in neighbours.iter_mut().zip(owners) {
            near.owners = owners.into();
        }
        self.update_package(part, |own| own.neighbours = neighbours);
    }

    /// Waits for the package's archive, and looks at what it holds.
    pub(super) async fn in_own_archive<T>(
        &self,
        part: &Part,
        published: &Published,
        look: impl FnOnce(&Reading) -> T,
    ) -> Fetched<T> {
        self.archives(part, published).await;
        self.read(
            |facts| match packages(facts, part.role)[part.index].archives.first() {
                Some(archive) => Ok(archive.reading.known().map_err(Clone::clone)?.map(look)),
                None => Ok(None),
            },
        )
    }

    async fn archives(&self, part: &Part, published: &Published) {
        if published.code == Code::Archive {
            part.archive
                .get_or_init(|| Box::pin(self.read_archives(part, published)))
                .await;
        }
    }

    async fn read_archives(&self, part: &Part, published: &Published) {
        let own = self.read_archive(published).await;
        let named = own
            .iter()
            .flatten()
            .filter(|_| part.role == Role::Own)
            .flat_map(|(reading, _)| &reading.delegates);
        let declared = |name: &String| {
            let name = PackageRef::new(published.release.package.ecosystem(), name, None)?;
            published
                .dependencies
                .iter()
                .find(|dependency| dependency.is_same_package(&name))
                .cloned()
        };
        let delegates: Vec<_> = named.filter_map(declared).take(DELEGATES_READ).collect();
        self.update_package(part, |package| {
            package.digest = own
                .iter()
                .flatten()
                .map(|(_, digest)| digest.clone())
                .next()
                .or(package.digest.take());
            package.archives[0].reading = own.map(|own| Some(own?.0)).into();
            package.archives.extend(
                delegates
                    .iter()
                    .map(|delegate| pending_archive(delegate, None)),
            );
        });
        let read = |(position, delegate): (usize, PackageRef)| async move {
            let archive = self.delegate(&delegate).await;
            self.update_package(part, |package| package.archives[position + 1] = archive);
        };
        join_all(delegates.into_iter().enumerate().map(read)).await;
    }

    async fn delegate(&self, dependency: &PackageRef) -> Archive {
        match kinds::brief_release(self.sources, dependency).await {
            Ok(Some(published)) => {
                let mut reading = self.read_archive(&published).await.map(|own| Some(own?.0));
                // Its README is not this server's.
                reading
                    .iter_mut()
                    .flatten()
                    .for_each(|reading| reading.readme = None);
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

    /// What the archive holds, and its digest.
    async fn read_archive(&self, published: &Published) -> Fetched<(Reading, String)> {
        let Some(file) = &published.file else {
            return Ok(None);
        };
        let ecosystem = published.release.package.ecosystem();
        if let Some(digest) = &file.digest
            && let Some(remembered) = self.inspector.prepare(ecosystem, digest)
        {
            return Ok(Some((remembered, digest.clone())));
        }
        let outage = |cause| Outage::new(ecosystem.source(), cause);
        let too_large = ArchiveProblem::DownloadTooLarge(Allowance::ARCHIVE.bytes as u64);
        let turns = &self.sources.archive_turns[ecosystem.source() as usize];
        let _turn = turns.acquire().await;
        let reply = self
            .sources
            .download(ecosystem.source(), &file.url)
            .await
            .map_err(|failure| match failure.cause {
                Cause::TooLarge => outage(Cause::Archive(too_large)),
                _ => failure,
            })?;
        let bytes = reply.required()?.body;
        let digest = file.digest.clone().unwrap_or_else(|| digest_of(&bytes));
        let material = Material::Archive {
            ecosystem: Some(ecosystem),
            bytes,
            digest: Some(digest.clone()),
        };
        Ok(Some((
            self.inspector.read(material).await.map_err(outage)?,
            digest,
        )))
    }

    async fn provenance(&self, part: &Part, published: &Published) {
        let package = &published.release.package;
        let Some(file) = published
            .file
            .as_ref()
            .filter(|file| file.may_be_attested && part.role == Role::Own)
        else {
            return self.update_package(part, |own| own.provenance = Answer::Absent);
        };
        let (provenance, earlier) = match kind(package.ecosystem())
            .attestation(self.sources, package, file)
            .await
        {
            Ok(Attested {
                bundle: Some((url, bundle)),
                ..
            }) => (
                Answer::Found(self.verify(package, file, url, bundle).await),
                None,
            ),
            Ok(Attested {
                bundle: None,
                earlier,
            }) => (Answer::Absent, earlier),
            Err(outage) => (Answer::Failed(outage), None),
        };
        self.update_package(part, |own| {
            own.provenance = provenance;
            if let Answer::Found(release) = &mut own.release {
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
            let digest = file.digest.clone().unwrap_or_default();
            let verified = self
                .inspector
                .verify_provenance(bundle?, file.subject.clone(), digest)
                .await;
            verified
                .map(Some)
                .map_err(|cause| Outage::new(package.ecosystem().source(), cause))
        };
        let attestation: Answer<_> = attestation.await.into();
        let is_unread = matches!(
            attestation,
            Answer::Failed(_) | Answer::Found(Attestation::Unverifiable(_))
        );
        let vouched = match package.ecosystem().deps_dev_system() {
            Some(_) if is_unread => deps_dev::verified_build(self.sources, package).await.into(),
            _ => Answer::Absent,
        };
        let build = match &attestation {
            Answer::Found(Attestation::Verified(build)) => Some(build),
            _ => vouched.found(),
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
