//! One server: the parts that were named, and the way from them to the others.

use async_lock::OnceCell;
use futures_util::join;
use mcp_vet_engine::facts::{
    Advisories, Answer, Cause, Facts, OtherName, Outage, Reading, Source, SourceCode, Unknown,
};
use mcp_vet_engine::{Message, Origin, PackageRef, Subject};
use mcp_vet_targets::repository_url::DEFAULT_BRANCH;

use super::advisories::{self, Listed};
use super::brought::{self, Brought};
use super::code::{self, Need, SourceFiles};
use super::endpoint::{self, Endpoint};
use super::package::{Package, Role};
use super::repository::{Open, Place, Repository};
use super::{Run, identified, naming, pending, unnamed};
use crate::kinds::{Code, Published};
use crate::sources::mcp_registry::Entry;
use crate::sources::{Fetched, deps_dev};
use crate::together::join_all;
use crate::transport::Task;

pub(super) struct Server<'a> {
    run: &'a Run<'a>,
    /// With what its listing declares.
    subject: Subject,
    listing: Option<Fetched<Entry>>,
    /// Whether only a package or a listing can name its repository.
    is_repository_claimed: bool,
    open: Open,
    packages: Vec<Package<'a>>,
    companions: Vec<Package<'a>>,
    endpoints: Vec<Endpoint>,
    /// The packages that the user's own archives say that they are, or hold.
    supplied: Vec<PackageRef>,
    /// What the user's own bundles start.
    supplied_launches: Vec<Subject>,
    supplied_advisories: OnceCell<Advisories>,
    unread_bundles: Option<Message>,
    brought: OnceCell<Brought<'a>>,
    other_registries: OnceCell<Vec<String>>,
    home: OnceCell<Result<Home<'a>, Outage>>,
    source_files: OnceCell<Fetched<SourceFiles<'a>>>,
    /// With what was left out of it.
    code: OnceCell<(Fetched<SourceCode>, Vec<Message>)>,
    other_names: OnceCell<Vec<OtherName>>,
}

/// What the search for a server's repository gave.
#[derive(Default)]
struct Home<'a> {
    repository: Option<Repository<'a>>,
    /// The listing that led there from an endpoint.
    found_listing: Option<String>,
}

pub(super) async fn collect_packages<'a>(server: &Server<'a>, packages: &[Package<'a>]) {
    let mut work = Vec::new();
    for package in packages {
        work.push(package.collect(server));
    }
    join_all(work).await;
}

impl<'a> Server<'a> {
    pub(super) fn new(
        run: &'a Run<'a>,
        mut subject: Subject,
        listing: Option<Fetched<Entry>>,
        supplied: &[Answer<Reading>],
        may_hold_servers: bool,
    ) -> Self {
        let is_repository_claimed =
            subject.repository.is_none() || subject.origin == Origin::ServerJson;
        // A Git source is what runs, and no package of a registry stands in for it.
        let is_whole = subject.listing.is_some()
            || subject.origin == Origin::ServerJson
            || subject.revision.is_some();
        if let Some(Ok(Some(entry))) = &listing {
            naming::add_declared(&mut subject, &entry.declared);
        }
        let unread_bundles = run.sources.platform.choose_bundles(&mut subject.packages);
        let lacks_packages = !is_whole && subject.packages.is_empty();
        let each = |packages: &[PackageRef], role| {
            Vec::from_iter(
                packages
                    .iter()
                    .map(|named| Package::new(run, named, role, subject.published_before)),
            )
        };
        let readings = supplied.iter().filter_map(Answer::found);
        let identities = readings
            .clone()
            .flat_map(|reading| reading.identity.iter().chain(&reading.bundled));
        Self {
            run,
            listing,
            is_repository_claimed,
            open: Open {
                packages: lacks_packages,
                endpoints: !is_whole,
                servers: may_hold_servers && lacks_packages && subject.endpoints.is_empty(),
            },
            packages: each(&subject.packages, Role::Server),
            companions: each(&subject.companions, Role::Companion),
            endpoints: Endpoint::each_new(&subject.endpoints, &[]),
            supplied_launches: readings.filter_map(brought::by_bundle).collect(),
            unread_bundles,
            brought: OnceCell::new(),
            supplied: identities.filter_map(identified).collect(),
            subject,
            supplied_advisories: OnceCell::new(),
            other_registries: OnceCell::new(),
            home: OnceCell::new(),
            source_files: OnceCell::new(),
            code: OnceCell::new(),
            other_names: OnceCell::new(),
        }
    }

    /// Fetches every fact. If it turns out to be a monorepo, gives its servers instead.
    pub(super) fn collect(&self) -> Task<'_, Vec<Subject>> {
        Box::pin(async move {
            let run = self.run;
            let (servers, ..) = join!(
                self.collect_repository(),
                collect_packages(self, &self.packages),
                collect_packages(self, &self.companions),
                Box::pin(self.collect_brought()),
                endpoint::probe_all(run, &self.endpoints, Some(&self.subject.private)),
                run.once(
                    &self.supplied_advisories,
                    Box::pin(self.ask_about_supplied())
                ),
                run.once(
                    &self.other_registries,
                    Box::pin(self.registries_not_asked())
                ),
            );
            if let Ok(Some(repository)) = self.repository().await {
                let mut names = Vec::new();
                for package in self.server_packages().await {
                    names.extend(package.repositories_named());
                }
                run.once(&self.other_names, Box::pin(repository.follow(names)))
                    .await;
            }
            servers
        })
    }

    async fn collect_brought(&self) {
        let find = async {
            let (packages, mut lines) =
                (self.server_packages().await, self.supplied_launches.clone());
            for bundle in packages.into_iter().filter(|it| it.is_bundle()) {
                lines.extend(
                    bundle
                        .reading()
                        .await
                        .ok()
                        .flatten()
                        .and_then(brought::by_bundle),
                );
            }
            lines.extend(self.listed().map(|listed| Subject {
                endpoints: Vec::new(),
                ..listed.clone()
            }));
            Brought::new(self.run, lines, &self.subject)
        };
        let brought = self.run.once(&self.brought, Box::pin(find)).await;
        brought.collect(self.run, self).await;
    }

    fn listed(&self) -> Option<&Subject> {
        self.home
            .get()?
            .as_ref()
            .ok()?
            .repository
            .as_ref()?
            .listed()
    }

    /// The extras that any of its launch lines asks of a package.
    pub(super) fn extras_of(&self, package: &PackageRef) -> Vec<String> {
        let brought = self.brought.get().map(|it| &it.surroundings);
        let lines = [Some(&self.subject), self.listed(), brought]
            .into_iter()
            .flatten();
        lines
            .filter_map(|line| line.extras.get(package.name()))
            .flatten()
            .cloned()
            .collect()
    }

    async fn collect_repository(&self) -> Vec<Subject> {
        let Ok(Some(repository)) = self.repository().await else {
            return Vec::new();
        };
        let declared = async {
            let declared = repository.declared().await;
            if declared.servers.is_empty() {
                join!(
                    collect_packages(self, &declared.packages),
                    self.code(repository)
                );
            }
            declared.servers.clone()
        };
        join!(declared, repository.collect()).0
    }

    async fn ask_about_supplied(&self) -> Advisories {
        match self.supplied.is_empty() {
            true => Advisories::default(),
            false => advisories::of_each(self.run.sources, &self.supplied).await,
        }
    }

    /// A launch line may well name the very registry that was asked, or the public one.
    async fn registries_not_asked(&self) -> Vec<String> {
        let (sources, mut named) = (self.run.sources, self.subject.registries.clone());
        if let Some(package) = self.subject.packages.first().filter(|_| !named.is_empty()) {
            let (asked, public) = join!(
                sources.base(package.ecosystem().source()),
                deps_dev::registry_origin(sources, package)
            );
            for base in asked.into_iter().chain(public.into_iter().flatten()) {
                let origin = url::Url::parse(&base).map(|url| url.origin().ascii_serialization());
                named.retain(|registry| Ok(registry) != origin.as_ref());
            }
        }
        named
    }

    pub(super) async fn repository(&self) -> Fetched<&Repository<'a>> {
        let home = self.run.once(&self.home, Box::pin(self.find_home())).await;
        Ok(home.as_ref().map_err(Clone::clone)?.repository.as_ref())
    }

    /// The repository that was given, or else the one that a package or a listing names.
    async fn find_home(&self) -> Result<Home<'a>, Outage> {
        let subject = &self.subject;
        let repository = |place, open| {
            let revision = subject.revision.clone().or(subject.branch.clone());
            let revision = revision.filter(|name| name != DEFAULT_BRANCH);
            Repository::new(self.run, place, revision, subject, open)
        };
        let at = |place| Home {
            repository: Some(repository(place, self.open)),
            found_listing: None,
        };
        if let Some(place) = Place::of(subject, self.is_repository_claimed) {
            return Ok(at(place));
        }
        let mut outage = self.listing_outage().cloned();
        for package in &self.packages {
            match package.record().await {
                Ok(Some(published)) if let Some(place) = Place::named_by(&published.release) => {
                    return Ok(at(place));
                }
                Ok(_) => {}
                Err(failure) => outage = Some(failure.clone()),
            }
        }
        if let Some(outage) = outage {
            return Err(outage);
        }
        for package in &self.packages {
            if let Ok(Some(published)) = package.record().await
                && let Some(place) =
                    Box::pin(unnamed::place_of(self.run, package, published)).await?
            {
                return Ok(at(place));
            }
        }
        let Some(endpoint) = self.lone_endpoint() else {
            return Ok(Home::default());
        };
        let declared = naming::listing_of(self.run.sources, endpoint).await?;
        Ok(declared.map_or_else(Home::default, |declared| Home {
            // The user connects to one address, and installs nothing that its listing names.
            repository: Place::of(&declared, true).map(|place| repository(place, Open::default())),
            found_listing: declared.listing,
        }))
    }

    /// The endpoint of a server of which nothing else is known.
    fn lone_endpoint(&self) -> Option<&String> {
        let is_alone = self.packages.is_empty() && self.subject.listing.is_none();
        self.subject.endpoints.first().filter(|_| is_alone)
    }

    fn listing_outage(&self) -> Option<&Outage> {
        self.listing.as_ref()?.as_ref().err()
    }

    /// Those that were named, and those that its repository declares.
    async fn server_packages(&self) -> Vec<&Package<'a>> {
        let mut packages = Vec::from_iter(&self.packages);
        if let Ok(Some(repository)) = self.repository().await {
            packages.extend(&repository.declared().await.packages);
        }
        packages
    }

    /// Why the repository's code is read, if it is.
    async fn need(&self, repository: &Repository<'a>) -> Option<Need<'_>> {
        let packages = self.server_packages().await;
        let mut published = Vec::new();
        for package in &packages {
            if let Ok(Some(record)) = package.record().await {
                published.push((*package, record));
            }
        }
        let mut is_its_own = self.subject.branch.is_some() || self.subject.is_cloned;
        for (_, record) in &published {
            if let Some(named) = &record.release.repository {
                is_its_own |= record.code == Code::Archive && repository.is_fork_of(named).await;
            }
        }
        if is_its_own {
            return Some(Need::Itself);
        }
        if let Some((_, built)) = published
            .iter()
            .find(|(_, record)| record.code == Code::Repository)
        {
            return Some(Need::BuiltInto(built));
        }
        for (package, record) in published {
            if let Ok(Some(reading)) = package.reading().await
                && reading.launches_binary
            {
                return Some(Need::LaunchedBy(record));
            }
        }
        let may_publish =
            self.listing_outage().is_some() || repository.declared().await.outage.is_some();
        (packages.is_empty() && !may_publish).then_some(Need::Itself)
    }

    async fn source_files(&self, repository: &Repository<'a>) -> Fetched<&SourceFiles<'a>> {
        let choose = async {
            match self.need(repository).await {
                Some(need) => code::choose(repository, need).await.map(Some),
                None => Ok(None),
            }
        };
        let chosen = self.run.once(&self.source_files, Box::pin(choose)).await;
        chosen.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    async fn code(&self, repository: &Repository<'a>) {
        let read = async {
            match self.source_files(repository).await {
                Ok(Some(files)) => files.read(self.run, repository).await,
                none => (none.map(|_| None), Vec::new()),
            }
        };
        if self.run.is_check() {
            self.run.once(&self.code, Box::pin(read)).await;
        }
    }

    /// What a package installs, by the lock files of the revision that it was built from.
    pub(super) async fn installed_by(&self, published: &Published) -> Result<Listed, Outage> {
        let unlisted = || Outage::new(Source::File, Cause::NoGraph);
        let repository = self.repository().await?.ok_or_else(unlisted)?;
        let files = self.source_files(repository).await?.ok_or_else(unlisted)?;
        files.installed_by(repository, published).await
    }

    /// Adds what is known so far.
    pub(super) fn facts(&self, blank: Facts) -> Facts {
        let home = self.home.get().and_then(|home| home.as_ref().ok());
        let repository = home.and_then(|home| home.repository.as_ref());
        let entry = self.listing.iter().flatten().flatten();
        let listings = entry
            .clone()
            .map(|entry| &entry.declared)
            .chain([&self.subject]);
        let listings = listings.chain(repository.and_then(Repository::listed));
        let code = self.code.get();
        let mut unsupported =
            Vec::from_iter(entry.flat_map(|entry| entry.declared.unsupported.clone()));
        unsupported.extend(repository.into_iter().flat_map(Repository::unsupported));
        unsupported.extend(code.into_iter().flat_map(|(_, left_out)| left_out.clone()));
        let brought = self.brought.get();
        let packages = repository.into_iter().flat_map(Repository::packages);
        let packages = self.packages.iter().chain(packages);
        let companions = self
            .companions
            .iter()
            .chain(brought.into_iter().flat_map(|it| &it.companions));
        let endpoints = repository.into_iter().flat_map(Repository::endpoints);
        let endpoints = endpoints.chain(brought.into_iter().flat_map(|it| &it.endpoints));
        unsupported.extend(self.unread_bundles.clone());
        unsupported.extend(
            packages
                .clone()
                .chain(companions.clone())
                .filter_map(Package::unread_files),
        );

        let mut around = Subject {
            registries: self
                .other_registries
                .get()
                .unwrap_or(&self.subject.registries)
                .clone(),
            unchecked_code: self.subject.unchecked_code.clone(),
            ..Subject::default()
        };
        around.add_surroundings(
            brought
                .map(|it| it.surroundings.clone())
                .unwrap_or_default(),
        );
        around
            .unchecked_code
            .retain(|part| !blank.asked.unchecked_code.contains(part));
        Facts {
            listing: self.listing.as_ref().map(|entry| match entry {
                Ok(entry) => Ok(entry.as_ref().map(|entry| entry.status.clone())).into(),
                Err(outage) => Answer::Failed(outage.clone()),
            }),
            unknown: self.unknown(),
            unsupported,
            repository: repository.map(|repository| {
                let other_names = self.other_names.get().cloned().unwrap_or_default();
                repository.facts(code.map(|(code, _)| code), other_names)
            }),
            packages: packages.map(Package::facts).collect(),
            endpoints: self
                .endpoints
                .iter()
                .chain(endpoints)
                .map(Endpoint::facts)
                .collect(),
            supplied_advisories: (!self.supplied.is_empty())
                .then(|| advisories::so_far(&self.supplied_advisories)),
            companions: companions.map(Package::facts).collect(),
            other_registries: around.registries,
            unchecked_code: around.unchecked_code,
            listed_secrets: listings.flat_map(|it| it.listed_secrets.clone()).collect(),
            found_listing: home.and_then(|home| home.found_listing.clone()),
            ..blank
        }
    }

    /// Why it may have more parts than are known so far.
    fn unknown(&self) -> Unknown {
        let without_repository = |outage: Outage| Unknown {
            packages: self.open.packages.then(|| outage.clone()),
            endpoints: self.open.endpoints.then(|| outage.clone()),
            repository: Some(outage),
        };
        let unknown = match (self.home.get(), self.packages.first()) {
            (Some(Ok(home)), _) => home
                .repository
                .as_ref()
                .map(Repository::unknown)
                .unwrap_or_default(),
            (Some(Err(outage)), _) => without_repository(outage.clone()),
            (None, Some(package)) => without_repository(pending(package.source())),
            (None, None) => without_repository(pending(Source::McpRegistry)),
        };
        let unlisted = || self.listing_outage().cloned();
        Unknown {
            packages: unknown.packages.or_else(unlisted),
            endpoints: unknown.endpoints.or_else(unlisted),
            ..unknown
        }
    }
}
