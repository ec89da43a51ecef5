//! A server's repository: its folder there, and the parts that this declares.

use async_lock::OnceCell;
use futures_util::join;
use mcp_vet_engine::facts::{
    Activity, Answer, Document, OtherName, Outage, Release, RepositoryFacts, Source, SourceCode,
    Unknown,
};
use mcp_vet_engine::{Message, PackageRef, RepositoryRef, Subject, images_built_from};

use mcp_vet_targets::repository_url::is_commit;

use super::endpoint::{self, Endpoint};
use super::files::Files;
use super::folder::Folder;
use super::forge_record::{self, ForgeRecord};
use super::package::Package;
use super::{Depth, Run, monorepo, pending, readmes, so_far};
use crate::sources::{Fetched, forge};
use crate::together::join_all;

/// Where a server's source is said to be.
#[derive(Clone)]
pub(super) struct Place {
    pub(super) name: RepositoryRef,
    pub(super) subfolder: Option<String>,
    /// Whether only a package or a listing says so.
    pub(super) claimed: bool,
}

impl Place {
    pub(super) fn of(subject: &Subject, claimed: bool) -> Option<Self> {
        Some(Self {
            name: subject.repository.clone()?,
            subfolder: subject.subfolder.clone(),
            claimed,
        })
    }

    pub(super) fn named_by(release: &Release) -> Option<Self> {
        Some(Self {
            name: release.repository.clone()?,
            subfolder: release.directory.clone(),
            claimed: true,
        })
    }
}

/// What a repository's files are still to reveal.
#[derive(Clone, Copy, Default)]
pub(super) struct Open {
    pub(super) packages: bool,
    pub(super) endpoints: bool,
    /// Whether it may turn out to be a monorepo.
    pub(super) servers: bool,
}

pub(super) struct Repository<'a> {
    run: &'a Run<'a>,
    pub(super) place: Place,
    pub(super) files: Files<'a>,
    open: Open,
    named_packages: Vec<PackageRef>,
    named_endpoints: Vec<String>,
    forge: ForgeRecord,
    /// The branch or tag that gets installed, which can be moved to another commit.
    movable_revision: Option<String>,
    installed_commit: OnceCell<Fetched<Activity>>,
    contents: OnceCell<Contents>,
    declared: OnceCell<Declared<'a>>,
    own_license: OnceCell<Fetched<bool>>,
}

/// The server's folder, and what stands in it.
pub(super) struct Contents {
    pub(super) folder: Folder,
    pub(super) readmes: Result<Vec<Document>, Outage>,
    /// Those of the named packages that a README has an install line for.
    installed_by_readme: Vec<PackageRef>,
    landmarks: Vec<String>,
    endpoints: Vec<Endpoint>,
}

/// The packages that the folder publishes, or else the servers below it.
#[derive(Default)]
pub(super) struct Declared<'a> {
    pub(super) packages: Vec<Package<'a>>,
    pub(super) servers: Vec<Subject>,
    /// Why it may publish more.
    pub(super) outage: Option<Outage>,
    /// Whether that outage may hide whole servers, with their endpoints.
    hides_servers: bool,
    /// Why an image that only its README names is not known. Its source is read all the same.
    image_outage: Option<Outage>,
    unread_bundles: Option<Message>,
}

impl<'a> Repository<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        place: Place,
        revision: Option<String>,
        subject: &Subject,
        open: Open,
    ) -> Self {
        let landmarks = match run.depth {
            Depth::Look(earlier) => Some(earlier.landmarks.as_slice()),
            Depth::Parts | Depth::Check => None,
        };
        let is_movable =
            |name: &String| subject.revision.is_some() && run.is_check() && !is_commit(name);
        Self {
            run,
            movable_revision: revision.clone().filter(is_movable),
            installed_commit: OnceCell::new(),
            files: Files::new(run.sources, place.name.clone(), revision).guided_by(landmarks),
            place,
            open,
            named_packages: subject.packages.clone(),
            named_endpoints: subject.endpoints.clone(),
            forge: ForgeRecord::default(),
            contents: OnceCell::new(),
            declared: OnceCell::new(),
            own_license: OnceCell::new(),
        }
    }

    /// Fetches what does not depend on the server's packages.
    pub(super) async fn collect(&self) {
        let run = self.run;
        let record = async {
            if run.is_check() {
                self.forge.collect(run, &self.files).await;
            }
        };
        let installed_commit = async {
            if let Some(revision) = &self.movable_revision
                && let Some(record) = self.files.record().await?
            {
                return forge::commit_of(run.sources, &record.name, Some(revision)).await;
            }
            Ok(None)
        };
        let own_license = async {
            match &self.contents().await.folder.path {
                Some(folder) if run.is_check() => {
                    forge_record::has_license(&self.files, folder).await
                }
                _ => Ok(Some(false)),
            }
        };
        let endpoints =
            async { endpoint::probe_all(run, &self.contents().await.endpoints, None).await };
        join!(
            record,
            endpoints,
            run.once(&self.installed_commit, Box::pin(installed_commit)),
            run.once(&self.own_license, Box::pin(own_license))
        );
    }

    pub(super) async fn contents(&self) -> &Contents {
        self.run
            .once(&self.contents, Box::pin(self.read_contents()))
            .await
    }

    async fn read_contents(&self) -> Contents {
        let (files, place) = (&self.files, &self.place);
        let (mut folder, mut readmes) = join!(
            monorepo::locate(files, place, &self.named_packages),
            readmes::of(files, place.subfolder.as_deref())
        );
        if folder.path != place.subfolder {
            readmes = readmes::of(files, folder.path.as_deref()).await;
        }
        if self.open.packages && folder.outage().is_none() && folder.packages().is_empty() {
            folder.add_projects(files).await;
        }
        let listed = folder.server.found().filter(|_| self.open.endpoints);
        let urls = listed.map_or(&[][..], |declared| &declared.endpoints);
        let mut installed_by_readme = self.named_packages.clone();
        installed_by_readme.retain(|package| {
            let mut readmes = readmes.iter().flatten();
            place.claimed && readmes.any(|readme| readmes::installs(&readme.text, package))
        });
        Contents {
            endpoints: Endpoint::each_new(urls, &self.named_endpoints),
            landmarks: files.landmarks().await,
            installed_by_readme,
            folder,
            readmes,
        }
    }

    pub(super) async fn declared(&self) -> &Declared<'a> {
        self.run
            .once(&self.declared, Box::pin(self.find_declared()))
            .await
    }

    async fn find_declared(&self) -> Declared<'a> {
        if !self.open.packages {
            return Declared::default();
        }
        let folder = &self.contents().await.folder;
        let mut named = folder.packages();
        let unread_bundles = self.run.sources.platform.choose_bundles(&mut named);
        let mut images = images_built_from(&self.files.name, folder.path.as_deref());
        images.retain(|image| !named.iter().any(|package| package.is_same_package(image)));
        let (packages, images) = join!(
            Package::those_published(self.run, &named),
            Package::those_published(self.run, &images)
        );
        let mut declared = Declared {
            packages,
            outage: folder.outage().cloned(),
            unread_bundles,
            ..Declared::default()
        };
        let may_hold_servers = self.open.servers
            && folder.server == Answer::Absent
            && (folder.path.is_none() || named.is_empty());
        if may_hold_servers && declared.packages.is_empty() && declared.outage.is_none() {
            match monorepo::servers(self.run.sources, &self.files, folder).await {
                Ok(servers) => declared.servers = servers,
                Err(outage) => (declared.outage, declared.hides_servers) = (Some(outage), true),
            }
        }
        if declared.servers.is_empty() {
            declared.packages.extend(images);
            if declared.packages.is_empty() && declared.outage.is_none() {
                self.add_images_of_readme(&mut declared).await;
            }
        }
        declared
    }

    async fn add_images_of_readme(&self, declared: &mut Declared<'a>) {
        let (name, contents) = (&self.files.name, self.contents().await);
        // The first is the folder's own.
        let Some(readme) = contents.readmes.iter().flatten().next() else {
            return;
        };
        let named = readmes::own_images(&readme.text, name, contents.folder.path.as_deref());
        for image in Package::those_published(self.run, &named).await {
            match image.record().await {
                Err(outage) => declared.image_outage = Some(outage.clone()),
                // A fork's README still names the image of the original.
                Ok(Some(published))
                    if let Some(source) = &published.release.repository
                        && self.is_fork_of(source).await => {}
                Ok(_) => declared.packages.push(image),
            }
        }
    }

    /// Asks what other repository names lead to, so that a rename is never reported as a mismatch.
    pub(super) async fn follow(&self, mut names: Vec<RepositoryRef>) -> Vec<OtherName> {
        let named = &self.place.name;
        let Answer::Found(record) = self.forge.record(forge::source(named)) else {
            return Vec::new();
        };
        names.retain(|name| {
            name.host() == named.host()
                && !name.is_spelled_like(named)
                && !name.is_spelled_like(&record.name)
        });
        names.dedup();
        let follow = |name: RepositoryRef| async move {
            let record = forge::record(self.run.sources, &name).await;
            let current = record.map(|record| Some(record?.name)).into();
            OtherName { name, current }
        };
        join_all(names.into_iter().map(follow)).await
    }

    /// Whether a package that it declares is another repository's, as that of a fork is.
    pub(super) async fn is_fork_of(&self, other: &RepositoryRef) -> bool {
        if self.place.claimed || other.is_spelled_like(&self.place.name) {
            return false;
        }
        let Ok(Some(own)) = self.files.record().await else {
            return true;
        };
        if other.is_spelled_like(&own.name) || other.host() != own.name.host() {
            return other.host() != own.name.host();
        }
        let renamed = forge::record(self.run.sources, other).await;
        !matches!(renamed, Ok(Some(now)) if now.name.is_spelled_like(&own.name))
    }

    /// Its `server.json`, if that has been read and names the server's packages.
    pub(super) fn listed(&self) -> Option<&Subject> {
        let listed = self.contents.get()?.folder.server.found();
        listed.filter(|_| self.open.packages)
    }

    pub(super) fn packages(&self) -> &[Package<'a>] {
        self.declared
            .get()
            .map_or(&[], |declared| &declared.packages)
    }

    pub(super) fn endpoints(&self) -> &[Endpoint] {
        self.contents
            .get()
            .map_or(&[], |contents| &contents.endpoints)
    }

    /// The parts that its listing declares, and that cannot be checked.
    pub(super) fn unsupported(&self) -> Vec<Message> {
        let Some(Contents { folder, .. }) = self.contents.get().filter(|_| self.open.endpoints)
        else {
            return Vec::new();
        };
        let of_packages = self
            .listed()
            .into_iter()
            .flat_map(|server| &server.unsupported);
        folder
            .broken_listing
            .iter()
            .chain(of_packages)
            .chain(
                self.declared
                    .get()
                    .and_then(|it| it.unread_bundles.as_ref()),
            )
            .cloned()
            .collect()
    }

    pub(super) fn unknown(&self) -> Unknown {
        let waiting = || Some(pending(Source::GithubRaw));
        let declared = self.declared.get();
        let packages =
            declared.map_or_else(waiting, |it| it.outage.clone().or(it.image_outage.clone()));
        let endpoints = match self.contents.get() {
            _ if declared.is_some_and(|declared| declared.hides_servers) => packages.clone(),
            Some(contents) => contents.folder.server.outage().cloned(),
            None => waiting(),
        };
        Unknown {
            repository: None,
            packages: packages.filter(|_| self.open.packages),
            endpoints: endpoints.filter(|_| self.open.endpoints),
        }
    }

    pub(super) fn facts(
        &self,
        code: Option<&Fetched<SourceCode>>,
        other_names: Vec<OtherName>,
    ) -> RepositoryFacts {
        let source = forge::source(&self.place.name);
        let contents = self.contents.get();
        let waiting = || Err(pending(source));
        let declarations = contents.map_or_else(waiting, |found| found.folder.declarations());
        let readmes = contents.map_or(Err(pending(source)), |found| found.readmes.clone());
        RepositoryFacts {
            named: self.place.name.clone(),
            subfolder: contents
                .map_or(&self.place.subfolder, |found| &found.folder.path)
                .clone(),
            claimed: self.place.claimed,
            record: self.forge.record(source),
            own_license: so_far(&self.own_license, source),
            declarations: declarations.map(Some).into(),
            readmes: readmes.map(Some).into(),
            installed_by_readme: contents
                .map_or(Vec::new(), |found| found.installed_by_readme.clone()),
            last_commit: so_far(&self.forge.last_commit, source),
            installed_commit: so_far(&self.installed_commit, source),
            last_release: so_far(&self.forge.last_release, source),
            scorecard: self.forge.scorecard(),
            other_names,
            landmarks: contents.map_or(Vec::new(), |found| found.landmarks.clone()),
            code: match code {
                Some(code) => code.clone().into(),
                None if self.run.is_check() => Answer::pending(source),
                None => Answer::Absent,
            },
        }
    }
}
