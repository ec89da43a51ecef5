//! Finds the parts of a server that were not named, and starts the work on each.

use async_lock::OnceCell;
use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::facts::{Cause, Facts, Outage, Outcome, Source, Unknown};
use mcp_vet_engine::{Origin, PackageRef};

use super::files::{Files, Folder};
use super::repository::Place;
use super::{Run, monorepo, package};
use crate::kinds::{self, Published};
use crate::server_json;
use crate::sources::{Answer, mcp_registry};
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

/// A named package, whose record both its own checks and the search for the repository wait for.
struct Named {
    index: usize,
    package: PackageRef,
    record: OnceCell<Answer<Published>>,
}

impl Run<'_> {
    /// Collects one server. If it turns out to be a monorepo, gives its servers instead.
    pub(super) fn server<'t>(
        &'t self,
        mut subject: Subject,
        may_split: bool,
    ) -> Task<'t, Vec<Subject>> {
        Box::pin(async move {
            let claimed = subject.repository.is_none() || subject.origin == Origin::ServerJson;
            let is_declared = subject.listing.is_some() || subject.origin == Origin::ServerJson;
            let listing_outage = self.add_listing(&mut subject).await;
            let packages = !is_declared && subject.packages.is_empty();
            let stands_alone =
                subject.endpoints.is_empty() && self.read(|facts| facts.supplied.is_none());
            let open = Open {
                packages,
                endpoints: !is_declared,
                servers: may_split && packages && stands_alone,
            };

            let (named, endpoints) = self.update(|facts| {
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
                let add = |package: &PackageRef| Named {
                    index: package::add(facts, package),
                    package: package.clone(),
                    record: OnceCell::new(),
                };
                (
                    subject.packages.iter().map(add).collect::<Vec<_>>(),
                    Self::add_endpoints(facts, &subject.endpoints),
                )
            });
            let packages = join_all(named.iter().map(|named| async {
                self.package(named.index, self.record(named).await.clone())
                    .await
            }));
            let repository = async {
                let given = subject.repository.clone().map(|name| Place {
                    name,
                    subfolder: subject.subfolder.clone(),
                    claimed,
                });
                let place = match given {
                    Some(place) => Ok(Some(place)),
                    None => self.place_from_packages(&named).await,
                };
                match place {
                    Ok(Some(place)) => {
                        return self.in_repository(place, &subject.packages, open).await;
                    }
                    Ok(None) => self.update(|facts| close(facts, open, listing_outage.clone())),
                    Err(outage) => self.update(|facts| close(facts, open, Some(outage))),
                }
                Vec::new()
            };
            let (servers, ..) = join!(repository, packages, self.probe_endpoints(endpoints));
            self.follow_other_names().await;
            servers
        })
    }

    /// Adds what the MCP Registry declares. Gives the outage, if not all of that is known.
    async fn add_listing(&self, subject: &mut Subject) -> Option<Outage> {
        let cut = |declared: &Subject| {
            server_json::is_cut(declared).then(|| Outage::new(Source::McpRegistry, Cause::TooLarge))
        };
        let Some(name) = subject
            .listing
            .clone()
            .filter(|_| subject.origin != Origin::ServerJson)
        else {
            return cut(subject);
        };
        self.update(|facts| {
            facts.unknown = all_unknown(Outage::new(Source::McpRegistry, Cause::Pending))
        });
        let answer = mcp_registry::entry(self.sources, &name).await;
        let status = answer
            .as_ref()
            .map(|entry| entry.as_ref().map(|entry| entry.status.clone()))
            .map_err(Clone::clone);
        self.update(|facts| facts.listing = Some(status.into()));
        let declared = match answer {
            Ok(entry) => entry?.declared,
            Err(outage) => return Some(outage),
        };
        let outage = cut(&declared);
        if subject.repository.is_none() {
            (subject.repository, subject.subfolder) = (declared.repository, declared.subfolder);
        }
        let is_new = |package: &PackageRef| {
            !subject
                .packages
                .iter()
                .any(|given| given.at(None) == package.at(None))
        };
        let new_packages: Vec<_> = declared.packages.into_iter().filter(is_new).collect();
        subject.packages.extend(new_packages);
        subject.endpoints.extend(declared.endpoints);
        self.update(|facts| facts.unsupported = declared.unsupported);
        outage
    }

    async fn record<'n>(&self, named: &'n Named) -> &'n Answer<Published> {
        named
            .record
            .get_or_init(|| self.look_up(&named.package))
            .await
    }

    async fn look_up(&self, package: &PackageRef) -> Answer<Published> {
        match self.thorough {
            true => kinds::release(self.sources, package).await,
            false => kinds::brief_release(self.sources, package).await,
        }
    }

    async fn place_from_packages(&self, named: &[Named]) -> Answer<Place> {
        let mut outage = None;
        for named in named {
            match self.record(named).await {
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
        outage.map_or(Ok(None), Err)
    }

    async fn in_repository(&self, place: Place, named: &[PackageRef], open: Open) -> Vec<Subject> {
        let files = Files::new(self.sources, place.name.clone());
        self.update(|facts| {
            facts.repository = Some(place.pending_facts());
            facts.unknown.repository = None;
        });
        let contents = async {
            let (folder, mut readmes) = join!(
                monorepo::locate(&files, &place, named),
                files.readmes(place.subfolder.as_deref())
            );
            if folder.path != place.subfolder {
                readmes = files.readmes(folder.path.as_deref()).await;
            }
            self.update_repository(|repository| {
                repository.subfolder = folder.path.clone();
                repository.declarations = folder.declarations().map(Some).into();
                repository.readmes = readmes.map(Some).into();
            });
            join!(
                self.declared_parts(&files, &folder, open),
                self.own_license(&files, folder.path.as_deref())
            )
            .0
        };
        join!(contents, self.forge_record(&files)).0
    }

    /// Checks the packages and endpoints that a folder declares.
    async fn declared_parts(&self, files: &Files<'_>, folder: &Folder, open: Open) -> Vec<Subject> {
        let declared = folder.server.found();
        let is_cut = declared.is_some_and(server_json::is_cut);
        let outage = folder
            .server
            .outage()
            .cloned()
            .or(is_cut.then(|| Outage::new(Source::GithubRaw, Cause::TooLarge)));
        let endpoints = self.update(|facts| {
            if !open.endpoints {
                return Vec::new();
            }
            facts.unknown.endpoints = outage.clone();
            if open.packages {
                facts.unsupported = declared
                    .map(|declared| declared.unsupported.clone())
                    .unwrap_or_default();
            }
            Self::add_endpoints(facts, declared.map_or(&[], |declared| &declared.endpoints))
        });
        let packages = async {
            if !open.packages {
                return Vec::new();
            }
            let (candidates, manifest_outage) = folder.packages();
            let records = join_all(candidates.iter().map(|package| self.look_up(package))).await;
            // A name that is not published is no package.
            let published: Vec<_> = candidates
                .iter()
                .zip(records)
                .filter(|(_, record)| !matches!(record, Ok(None)))
                .collect();
            let mut outage = outage.clone().or(manifest_outage);
            let may_hold_servers = folder.server == Outcome::Absent
                && (folder.path.is_none() || candidates.is_empty());
            if open.servers && may_hold_servers && published.is_empty() && outage.is_none() {
                match monorepo::servers(files, folder.path.as_deref()).await {
                    Ok(servers) if !servers.is_empty() => return servers,
                    Ok(_) => {}
                    Err(failure) => outage = Some(failure),
                }
                self.update(|facts| facts.unknown.endpoints = outage.clone());
            }
            let added: Vec<_> = self.update(|facts| {
                facts.unknown.packages = outage;
                published
                    .into_iter()
                    .map(|(package, record)| (package::add(facts, package), record))
                    .collect()
            });
            join_all(
                added
                    .into_iter()
                    .map(|(index, record)| self.package(index, record)),
            )
            .await;
            Vec::new()
        };
        join!(packages, self.probe_endpoints(endpoints)).0
    }
}

/// Ends the search when there is no repository to search in.
fn close(facts: &mut Facts, open: Open, outage: Option<Outage>) {
    for (is_open, unknown) in [
        (open.packages, &mut facts.unknown.packages),
        (open.endpoints, &mut facts.unknown.endpoints),
    ] {
        if is_open {
            unknown.clone_from(&outage);
        }
    }
    facts.unknown.repository = outage;
}
