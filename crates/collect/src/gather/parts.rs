//! Finds the parts of a server that were not named, and starts the work on each.

use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::facts::{Answer, Cause, Facts, Outage, Source, Unknown};
use mcp_vet_engine::{Origin, PackageRef};
use mcp_vet_engine::{Subject, images_built_from};

use super::files::Files;
use super::folder::Folder;
use super::package::{Part, Role};
use super::repository::Place;
use super::{Run, monorepo, readmes};
use crate::kinds::{Published, kind};
use crate::repository_url::DEFAULT_BRANCH;
use crate::sources::Fetched;
use crate::transport::Task;

pub(super) fn all_unknown(outage: Outage) -> Unknown {
    Unknown {
        repository: Some(outage.clone()),
        packages: Some(outage.clone()),
        endpoints: Some(outage),
    }
}

/// What a repository's files are still to reveal.
#[derive(Clone, Copy)]
struct Open {
    packages: bool,
    endpoints: bool,
    /// Whether it may turn out to be a monorepo.
    servers: bool,
}

/// A package that a repository names, and what its registry says.
type Found = (PackageRef, Fetched<Published>);

impl Run<'_> {
    /// Collects one server. If it turns out to be a monorepo, gives its servers instead.
    pub(super) fn server<'t>(
        &'t self,
        mut subject: Subject,
        may_split: bool,
    ) -> Task<'t, Vec<Subject>> {
        Box::pin(async move {
            let claimed = subject.repository.is_none() || subject.origin == Origin::ServerJson;
            // A Git source is what runs, and no package of a registry stands in for it.
            let is_whole = subject.listing.is_some()
                || subject.origin == Origin::ServerJson
                || subject.revision.is_some();
            let listing_outage = self.add_listing(&mut subject).await;
            let packages = !is_whole && subject.packages.is_empty();
            let stands_alone =
                subject.endpoints.is_empty() && self.read(|facts| facts.supplied.is_empty());
            let open = Open {
                packages,
                endpoints: !is_whole,
                servers: may_split && packages && stands_alone,
            };

            let (named, companions, endpoints) = self.update(|facts| {
                let pending =
                    |is_open: bool| is_open.then(|| Outage::new(Source::GithubRaw, Cause::Pending));
                facts.unknown = match listing_outage.clone() {
                    Some(outage) => all_unknown(outage),
                    None => Unknown {
                        repository: pending(true),
                        packages: pending(open.packages),
                        endpoints: pending(open.endpoints),
                    },
                };
                let mut add = |packages: &[PackageRef], role| -> Vec<_> {
                    packages
                        .iter()
                        .map(|package| Part::add(facts, package, role, None))
                        .collect()
                };
                let (named, companions) = (
                    add(&subject.packages, Role::Own),
                    add(&subject.companions, Role::Companion),
                );
                (
                    named,
                    companions,
                    Self::add_endpoints(facts, &subject.endpoints),
                )
            });
            let packages = join_all(
                named
                    .iter()
                    .chain(&companions)
                    .map(|part| self.package(part))
                    .collect::<Vec<_>>(),
            );
            let repository = async {
                let outage = match self.place(&subject, claimed, &named).await {
                    Ok(Some(place)) => {
                        return self.in_repository(place, &subject, &named, open).await;
                    }
                    Ok(None) => listing_outage.clone(),
                    Err(outage) => Some(outage),
                };
                self.update(|facts| close(facts, open, outage.clone()));
                let unlisted = outage.unwrap_or(Outage::new(Source::File, Cause::NoGraph));
                self.without_code(&Vec::from_iter(&named), &unlisted).await;
                Vec::new()
            };
            let (servers, ..) = join!(repository, packages, self.probe_endpoints(endpoints));
            self.follow_other_names().await;
            servers
        })
    }

    /// The repository that was given, or else the one that a package or a listing names.
    async fn place(&self, subject: &Subject, claimed: bool, named: &[Part]) -> Fetched<Place> {
        if let Some(name) = subject.repository.clone() {
            return Ok(Some(Place {
                name,
                subfolder: subject.subfolder.clone(),
                claimed,
            }));
        }
        let mut outage = None;
        for part in named {
            match self.record(part).await {
                Ok(Some(Published { release, .. })) if release.repository.is_some() => {
                    let place = |name| Place {
                        name,
                        subfolder: release.directory.clone(),
                        claimed: true,
                    };
                    return Ok(release.repository.clone().map(place));
                }
                Ok(_) => {}
                Err(failure) => outage = Some(failure.clone()),
            }
        }
        match (outage, subject.endpoints.first()) {
            (Some(outage), _) => Err(outage),
            (None, Some(endpoint)) if named.is_empty() && subject.listing.is_none() => {
                self.place_by_listing(endpoint).await
            }
            (None, _) => Ok(None),
        }
    }

    async fn in_repository(
        &self,
        place: Place,
        subject: &Subject,
        named: &[Part],
        mut open: Open,
    ) -> Vec<Subject> {
        let revision = subject
            .revision
            .clone()
            .filter(|revision| revision != DEFAULT_BRANCH);
        let files = Files::new(self.sources, place.name.clone(), revision)
            .guided_by(self.earlier.map(|signs| signs.landmarks.as_slice()));
        self.update(|facts| {
            facts.repository = Some(place.pending_facts(self.thorough));
            facts.unknown.repository = None;
            // The user connects to one address, and installs nothing that its listing names.
            if facts.found_listing.is_some() {
                close(facts, open, None);
                open = Open {
                    packages: false,
                    endpoints: false,
                    servers: false,
                };
            }
        });
        let contents = async {
            let (mut folder, mut readmes) = join!(
                monorepo::locate(&files, &place, &subject.packages),
                readmes::of(&files, place.subfolder.as_deref())
            );
            if folder.path != place.subfolder {
                readmes = readmes::of(&files, folder.path.as_deref()).await;
            }
            if open.packages && folder.outage().is_none() && folder.packages().is_empty() {
                folder.add_projects(&files).await;
            }
            let landmarks = files.landmarks().await;
            self.update_repository(|repository| {
                repository.landmarks = landmarks;
                repository.subfolder = folder.path.clone();
                repository.declarations = folder.declarations().map(Some).into();
                repository.readmes = readmes.map(Some).into();
            });
            join!(
                self.declared_parts(&files, &folder, named, open),
                self.own_license(&files, folder.path.as_deref())
            )
            .0
        };
        join!(contents, self.forge_record(&files)).0
    }

    /// Checks the packages and endpoints that a folder declares, and reads its code if need be.
    async fn declared_parts(
        &self,
        files: &Files<'_>,
        folder: &Folder,
        named: &[Part],
        open: Open,
    ) -> Vec<Subject> {
        let endpoints = self.update(|facts| {
            if !open.endpoints {
                return Vec::new();
            }
            facts.unknown.endpoints = folder.server.outage().cloned();
            let is_about_endpoints = |reason: &&mcp_vet_engine::Message| {
                open.packages || reason.code() == "unsupported_listing"
            };
            facts.unsupported.extend(
                folder
                    .unsupported
                    .iter()
                    .filter(is_about_endpoints)
                    .cloned(),
            );
            Self::add_endpoints(
                facts,
                folder
                    .server
                    .found()
                    .map_or(&[], |declared| &declared.endpoints),
            )
        });
        let packages = async {
            let found = match open.packages {
                true => match self.published_parts(files, folder, open).await {
                    Ok(found) => found,
                    Err(servers) => return servers,
                },
                false => Vec::new(),
            };
            let parts: Vec<_> = named.iter().chain(&found).collect();
            let work = join_all(
                found
                    .iter()
                    .map(|part| self.package(part))
                    .collect::<Vec<_>>(),
            );
            join!(
                work,
                Box::pin(self.code(files, folder.path.as_deref(), &parts))
            );
            Vec::new()
        };
        join!(packages, self.probe_endpoints(endpoints)).0
    }

    /// Adds the packages that a folder publishes. If it only holds other servers, gives those.
    async fn published_parts(
        &self,
        files: &Files<'_>,
        folder: &Folder,
        open: Open,
    ) -> Result<Vec<Part>, Vec<Subject>> {
        let declared = folder.packages();
        let mut images = images_built_from(&files.name, folder.path.as_deref());
        images.retain(|image| !declared.iter().any(|own| own.is_same_package(image)));
        let (mut found, images) = join!(self.published(&declared), self.published(&images));
        let mut outage = folder.outage().cloned();

        let may_hold_servers =
            folder.server == Answer::Absent && (folder.path.is_none() || declared.is_empty());
        if open.servers && may_hold_servers && found.is_empty() && outage.is_none() {
            match monorepo::servers(files, folder.path.as_deref()).await {
                Ok(servers) if !servers.is_empty() => return Err(servers),
                Ok(_) => {}
                Err(failure) => outage = Some(failure),
            }
            self.update(|facts| facts.unknown.endpoints = outage.clone());
        }
        found.extend(images);
        let parts: Vec<_> = self.update(|facts| {
            facts.unknown.packages = outage;
            let add = |(package, record): &Found| {
                Part::add(facts, package, Role::Own, Some(record.clone()))
            };
            found.iter().map(add).collect()
        });
        for (part, (_, record)) in parts.iter().zip(&found) {
            self.note_record(part, record);
        }
        Ok(parts)
    }

    /// A name that is not published is no package.
    async fn published(&self, declared: &[PackageRef]) -> Vec<Found> {
        let find = |declared: PackageRef| async move {
            for package in kind(declared.ecosystem()).current(&declared) {
                match self.look_up(&package).await {
                    Ok(
                        None
                        | Some(Published {
                            is_registered: false,
                            ..
                        }),
                    ) => {}
                    record => return Some((package, record)),
                }
            }
            None
        };
        join_all(declared.iter().cloned().map(find))
            .await
            .into_iter()
            .flatten()
            .collect()
    }
}

/// Ends the search when there is no repository to search in.
fn close(facts: &mut Facts, open: Open, outage: Option<Outage>) {
    if open.packages {
        facts.unknown.packages.clone_from(&outage);
    }
    if open.endpoints {
        facts.unknown.endpoints.clone_from(&outage);
    }
    facts.unknown.repository = outage;
}
