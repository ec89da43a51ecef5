//! One package: its record, and all that follows from it.

use async_lock::OnceCell;
use futures_util::join;
use jiff::Timestamp;
use mcp_vet_engine::facts::{
    Advisories, Answer, Archive, Basis, Cause, Neighbour, Outage, PackageFacts, Reading, Source,
};
use mcp_vet_engine::rules::DELEGATES_READ;
use mcp_vet_engine::{Ecosystem, Message, PackageRef, RepositoryRef};

use super::advisories::{self, Listed};
use super::archive::{self, Read};
use super::baseline::Earlier;
use super::provenance::{self, Searched};
use super::server::Server;
use super::{Run, installed, pending};
use crate::kinds::{self, Code, Installs, Published, kind, oci};
use crate::lock_files::Installed;
use crate::sources::Fetched;
use crate::together::join_all;
use crate::transport::Task;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Server,
    Companion,
}

pub(super) struct Package<'a> {
    run: &'a Run<'a>,
    named: PackageRef,
    pub(super) role: Role,
    /// Its launcher takes no later version.
    published_before: Option<Timestamp>,
    record: OnceCell<Fetched<Published>>,
    archive: OnceCell<Fetched<Read>>,
    other_archives: OnceCell<Vec<Archive>>,
    /// The dependencies that it hands over to, each with its archive.
    delegates: OnceCell<Vec<(PackageRef, OnceCell<Archive>)>>,
    provenance: OnceCell<Searched>,
    neighbours: OnceCell<Vec<Neighbour>>,
    advisories: OnceCell<Advisories>,
    earlier: Earlier,
}

async fn look_up(run: &Run<'_>, package: &PackageRef) -> Fetched<Published> {
    match run.is_check() {
        true => kinds::release(run.sources, package).await,
        false => kinds::brief_release(run.sources, package).await,
    }
}

impl<'a> Package<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        named: &PackageRef,
        role: Role,
        published_before: Option<Timestamp>,
    ) -> Self {
        Self {
            run,
            named: named.clone(),
            role,
            published_before,
            other_archives: OnceCell::new(),
            record: OnceCell::new(),
            archive: OnceCell::new(),
            delegates: OnceCell::new(),
            provenance: OnceCell::new(),
            neighbours: OnceCell::new(),
            advisories: OnceCell::new(),
            earlier: Earlier::default(),
        }
    }

    /// Of the packages that a repository names. A name that is not published is no package.
    pub(super) async fn those_published(run: &'a Run<'a>, declared: &[PackageRef]) -> Vec<Self> {
        let find = |declared: PackageRef| async move {
            for package in kind(declared.ecosystem()).current(&declared) {
                match look_up(run, &package).await {
                    Ok(
                        None
                        | Some(Published {
                            is_registered: false,
                            ..
                        }),
                    ) => {}
                    // Most manifests are never published. A listing names a version, and so says that this one is.
                    Err(outage)
                        if outage.cause == Cause::NotIndexed && declared.version().is_none() => {}
                    record => {
                        return Some(Self {
                            record: record.into(),
                            ..Self::new(run, &package, Role::Server, None)
                        });
                    }
                }
            }
            None
        };
        let found = join_all(declared.iter().cloned().map(find)).await;
        found.into_iter().flatten().collect()
    }

    pub(super) fn source(&self) -> Source {
        self.named.ecosystem().source()
    }

    pub(super) fn collect<'t>(&'t self, server: &'t Server<'a>) -> Task<'t, ()> {
        Box::pin(async move {
            let run = self.run;
            match self.record().await {
                _ if !run.is_check() => {}
                Ok(Some(published)) => {
                    join!(
                        run.once(
                            &self.advisories,
                            Box::pin(self.search_advisories(server, published))
                        ),
                        run.once(
                            &self.neighbours,
                            Box::pin(self.ask_about_neighbours(published))
                        ),
                        run.once(
                            &self.other_archives,
                            Box::pin(archive::of_other_files(run, published))
                        ),
                        self.read_delegates(published),
                        self.provenance(published),
                        self.earlier.collect(run, server, self, published),
                    );
                }
                Ok(None)
                | Err(Outage {
                    cause: Cause::NotIndexed,
                    ..
                }) => {
                    let search = advisories::of_removed(run.sources, &self.named);
                    run.once(&self.advisories, Box::pin(search)).await;
                }
                Err(_) => {}
            }
        })
    }

    /// The registry's record.
    pub(super) async fn record(&self) -> &Fetched<Published> {
        let find = async {
            let Some(time) = self.published_before else {
                return look_up(self.run, &self.named).await;
            };
            let kind = kind(self.named.ecosystem());
            match kind.chosen_at(self.run.sources, &self.named, time).await? {
                Some(chosen) => look_up(self.run, &chosen).await,
                None => Ok(None),
            }
        };
        self.run.once(&self.record, Box::pin(find)).await
    }

    pub(super) fn is_bundle(&self) -> bool {
        self.named.ecosystem() == Ecosystem::Mcpb
    }

    pub(super) fn unread_files(&self) -> Option<Message> {
        self.published()?.unread_files.clone()
    }

    /// What its own archive holds, if it has one.
    pub(super) async fn reading(&self) -> Fetched<&Reading> {
        let read = async {
            match self.record().await {
                Ok(Some(published)) if published.code == Code::Archive => {
                    archive::read(self.run, published).await
                }
                _ => Ok(None),
            }
        };
        let read = self.run.once(&self.archive, Box::pin(read)).await;
        Ok(read
            .as_ref()
            .map_err(Clone::clone)?
            .as_ref()
            .map(|read| &read.reading))
    }

    pub(super) async fn provenance(&self, published: &Published) -> &Searched {
        let search = async {
            match self.role {
                Role::Server => provenance::search(self.run, published).await,
                Role::Companion => Searched::default(),
            }
        };
        self.run.once(&self.provenance, Box::pin(search)).await
    }

    async fn search_advisories(&self, server: &Server<'a>, published: &Published) -> Advisories {
        let (sources, package) = (self.run.sources, &published.release.package);
        let unlisted = || Outage::new(Source::File, Cause::NoGraph);
        let listed = match &published.installs {
            Installs::Graph => {
                return advisories::by_graph(sources, published, &server.extras_of(package)).await;
            }
            Installs::GraphOrRepository => {
                let found = advisories::by_graph(sources, published, &[]).await;
                let lacks_graph = found.dependencies == 0
                    && found
                        .outage
                        .as_ref()
                        .is_some_and(|it| it.source == Source::DepsDev);
                if !lacks_graph || self.role != Role::Server {
                    return found;
                }
                let Ok(listed) = server.installed_by(published).await else {
                    return found;
                };
                Ok(listed)
            }
            Installs::Sbom(digest) => {
                let packages = oci::sbom_packages(sources, package, digest).await;
                packages.map(|packages| Listed {
                    installed: Installed {
                        packages,
                        ..Installed::default()
                    },
                    basis: Basis::Sbom,
                })
            }
            Installs::Archive => match self.reading().await {
                // What a native program is made of, only its repository tells.
                Ok(Some(reading)) if reading.launches_binary && reading.bundled.is_empty() => {
                    server.installed_by(published).await
                }
                reading => reading.and_then(|it| it.map(installed::by_bundle).ok_or_else(unlisted)),
            },
            Installs::Repository if self.role == Role::Server => {
                server.installed_by(published).await
            }
            Installs::Repository => Err(unlisted()),
        };
        advisories::by_list(sources, package, listed).await
    }

    async fn ask_about_neighbours(&self, published: &Published) -> Vec<Neighbour> {
        let ask = |package: PackageRef| async move {
            let owners = kind(package.ecosystem())
                .owners(self.run.sources, &package)
                .await;
            Neighbour {
                owners: owners.into(),
                package,
            }
        };
        let popular = published.release.package.popular_neighbours();
        join_all(popular.into_iter().map(ask)).await
    }

    async fn read_delegates(&self, published: &Published) {
        let declared = |name: &String| {
            let name = PackageRef::new(published.release.package.ecosystem(), name, None)?;
            let mut dependencies = published.dependencies.iter();
            let dependency = dependencies.find(|dependency| dependency.is_same_package(&name))?;
            Some((dependency.clone(), OnceCell::new()))
        };
        let find = async {
            match self.reading().await {
                Ok(Some(reading)) if self.role == Role::Server => reading
                    .delegates
                    .iter()
                    .filter_map(declared)
                    .take(DELEGATES_READ)
                    .collect(),
                _ => Vec::new(),
            }
        };
        let mut reads = Vec::new();
        for (delegate, cell) in self.run.once(&self.delegates, Box::pin(find)).await {
            reads.push(
                self.run
                    .once(cell, Box::pin(archive::of_delegate(self.run, delegate))),
            );
        }
        join_all(reads).await;
    }

    /// The repositories that its record and its provenance name.
    pub(super) fn repositories_named(&self) -> Vec<RepositoryRef> {
        let linked = self
            .published()
            .and_then(|published| published.release.repository.clone());
        let attested = self
            .provenance
            .get()
            .and_then(|searched| searched.provenance.found()?.source.clone());
        linked.into_iter().chain(attested).collect()
    }

    fn published(&self) -> Option<&Published> {
        self.record.get()?.as_ref().ok()?.as_ref()
    }

    pub(super) fn facts(&self) -> PackageFacts {
        let (source, searched) = (self.source(), self.provenance.get());
        let release = self.record.get().map_or(Err(pending(source)), |record| {
            let Some(published) = record.as_ref().map_err(Clone::clone)? else {
                return Ok(None);
            };
            let mut release = published.release.clone();
            let earlier = searched.and_then(|searched| searched.earlier.clone());
            release.earlier_provenance = release.earlier_provenance.or(earlier);
            Ok(Some(release))
        });
        let read = self
            .archive
            .get()
            .and_then(|read| read.as_ref().ok()?.as_ref());
        let stated = self
            .published()
            .and_then(|published| published.file.as_ref()?.digest.clone());
        let checked = self.published().filter(|_| self.run.is_check());
        PackageFacts {
            named: self.named.clone(),
            release: release.into(),
            provenance: searched.map_or(Answer::pending(source), |found| found.provenance.clone()),
            neighbours: checked.map_or(Vec::new(), |published| self.neighbours(published)),
            advisories: advisories::so_far(&self.advisories),
            archives: checked.map_or(Vec::new(), |published| self.archives(published)),
            digest: read.map(|read| read.digest.clone()).or(stated),
            other_digests: checked.map_or(Vec::new(), |it| it.other_digests.clone()),
            earlier: checked.map_or(Answer::Absent, |published| {
                self.earlier.facts(self.run, published)
            }),
        }
    }

    fn neighbours(&self, published: &Published) -> Vec<Neighbour> {
        self.neighbours.get().cloned().unwrap_or_else(|| {
            let popular = published.release.package.popular_neighbours().into_iter();
            let owners = Answer::pending(self.source());
            Vec::from_iter(popular.map(|package| Neighbour {
                package,
                owners: owners.clone(),
            }))
        })
    }

    fn archives(&self, published: &Published) -> Vec<Archive> {
        if published.code != Code::Archive {
            return Vec::new();
        }
        let read = self
            .archive
            .get()
            .cloned()
            .unwrap_or(Err(pending(self.source())));
        let delegates = self
            .delegates
            .get()
            .into_iter()
            .flatten()
            .map(|(delegate, cell)| {
                let unread = || archive::unread(delegate, Err(pending(self.source())));
                cell.get().cloned().unwrap_or_else(unread)
            });
        let others = self.other_archives.get().cloned().unwrap_or_else(|| {
            let unread = |_| archive::of(published, Err(pending(self.source())));
            published.other_files.iter().map(unread).collect()
        });
        [archive::of(published, read)]
            .into_iter()
            .chain(others)
            .chain(delegates)
            .collect()
    }
}
