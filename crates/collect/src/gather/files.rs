//! The files of one repository. Its tree costs an API call, so it is only fetched when a guess does
//! not do.

use std::sync::Arc;

use async_lock::OnceCell;
use futures_util::future::join_all;
use futures_util::join;
use mcp_vet_engine::internal::Subject;
use mcp_vet_engine::internal::facts::{
    Cause, Declarations, Document, Outage, Outcome, Repository, Source,
};
use mcp_vet_engine::{PackageRef, RepositoryRef};

use crate::kinds::{self, Kind};
use crate::manifest::Manifest;
use crate::server_json;
use crate::sources::forge::{self, Tree};
use crate::sources::{Answer, Sources};
use crate::transport::Task;

pub(super) struct Files<'a> {
    sources: &'a Sources,
    pub(super) name: RepositoryRef,
    // Unlike the shared caches these keep a failure too, so that a forge that is down is asked
    // once.
    record: OnceCell<Answer<Repository>>,
    tree: OnceCell<Result<Arc<Tree>, Outage>>,
}

/// What the manifests of one folder say.
pub(super) struct Folder {
    pub(super) path: Option<String>,
    pub(super) server: Outcome<Subject>,
    pub(super) manifests: Vec<Outcome<Manifest>>,
}

pub(super) fn inside(folder: Option<&str>, file: &str) -> String {
    folder.map_or_else(|| file.to_owned(), |folder| format!("{folder}/{file}"))
}

/// A path's folder and file name.
pub(super) fn split(path: &str) -> (Option<&str>, &str) {
    path.rsplit_once('/')
        .map_or((None, path), |(folder, file)| (Some(folder), file))
}

impl<'a> Files<'a> {
    pub(super) fn new(sources: &'a Sources, name: RepositoryRef) -> Self {
        Self {
            sources,
            name,
            record: OnceCell::new(),
            tree: OnceCell::new(),
        }
    }

    pub(super) async fn record(&self) -> Answer<&Repository> {
        let record = self
            .record
            .get_or_init(|| Box::pin(forge::record(self.sources, &self.name)))
            .await;
        record.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    pub(super) fn tree<'t>(&'t self) -> Task<'t, Result<Arc<Tree>, Outage>> {
        Box::pin(async move {
            let look_up = || async {
                match self.record().await? {
                    Some(record) => forge::tree(self.sources, record).await,
                    None => Ok(Arc::new(Tree {
                        paths: Vec::new(),
                        complete: true,
                    })),
                }
            };
            self.tree.get_or_init(look_up).await.clone()
        })
    }

    pub(super) fn read<'t>(&'t self, path: &'t str) -> Task<'t, Answer<String>> {
        Box::pin(async move {
            match forge::file(self.sources, &self.name, path).await {
                // A browser cannot always read a 404, but the tree tells whether the file is there.
                Err(outage) if outage.cause == Cause::Unreadable => {
                    let tree = self.tree().await?;
                    if tree.complete && !tree.paths.iter().any(|listed| listed == path) {
                        Ok(None)
                    } else {
                        Err(outage)
                    }
                }
                answer => answer,
            }
        })
    }

    /// The README of the root, and of the server's folder.
    pub(super) async fn readmes(&self, folder: Option<&str>) -> Result<Vec<Document>, Outage> {
        let own = async {
            if folder.is_some() {
                self.readme(folder).await
            } else {
                Ok(None)
            }
        };
        let (root, own) = join!(self.readme(None), own);
        Ok(own?.into_iter().chain(root?).collect())
    }

    async fn readme(&self, folder: Option<&str>) -> Answer<Document> {
        let usual = inside(folder, "README.md");
        if let Some(text) = self.read(&usual).await? {
            return Ok(Some(Document { path: usual, text }));
        }
        let tree = self.tree().await?;
        let places = if folder.is_some() {
            vec![folder]
        } else {
            vec![None, Some(".github"), Some("docs")]
        };
        let listed_in = |place| {
            tree.paths
                .iter()
                .find(|path| split(path).0 == place && forge::is_readme(split(path).1))
        };
        let Some(path) = places.into_iter().find_map(listed_in) else {
            return Ok(None);
        };
        let text = self
            .read(path)
            .await?
            .ok_or(Outage::new(Source::GithubRaw, Cause::Status(404)))?;
        Ok(Some(Document {
            path: path.clone(),
            text,
        }))
    }

    pub(super) async fn folder(&self, path: Option<&str>) -> Folder {
        let server = async { self.read(&inside(path, server_json::FILE)).await };
        let manifest = |kind: &'static dyn Kind| async move {
            let text = self.read(&inside(path, kind.manifest_file())).await;
            parsed(text, |text| kind.read_manifest(text))
        };
        let (server, manifests) = join!(server, join_all(kinds::all().map(manifest)));
        Folder {
            path: path.map(str::to_owned),
            server: parsed(server, read_server_json),
            manifests,
        }
    }
}

pub(super) fn read_server_json(text: &str) -> Option<Subject> {
    server_json::read(&crate::target::parse_json(text).ok()?)
}

/// A file that does not parse declares nothing.
fn parsed<T>(text: Answer<String>, parse: impl Fn(&str) -> Option<T>) -> Outcome<T> {
    text.map(|text| parse(&text?)).into()
}

impl Folder {
    fn manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests.iter().filter_map(Outcome::found)
    }

    /// The packages to check, at their latest version: the one in a repository's files is often
    /// stale or a placeholder.
    pub(super) fn packages(&self) -> (Vec<PackageRef>, Option<Outage>) {
        match &self.server {
            Outcome::Found(server) => (
                server
                    .packages
                    .iter()
                    .map(|package| package.at(None))
                    .collect(),
                None,
            ),
            Outcome::Failed(outage) => (Vec::new(), Some(outage.clone())),
            Outcome::Absent => (
                self.manifests()
                    .filter_map(|manifest| manifest.package.clone())
                    .collect(),
                self.manifests.iter().find_map(Outcome::outage).cloned(),
            ),
        }
    }

    pub(super) fn declarations(&self) -> Result<Declarations, Outage> {
        if let Some(outage) = self
            .server
            .outage()
            .or(self.manifests.iter().find_map(Outcome::outage))
        {
            return Err(outage.clone());
        }
        let server = self.server.found();
        let listed = server
            .into_iter()
            .flat_map(|server| &server.packages)
            .map(|package| package.at(None));
        Ok(Declarations {
            packages: listed
                .chain(
                    self.manifests()
                        .filter_map(|manifest| manifest.package.clone()),
                )
                .collect(),
            listings: server
                .and_then(|server| server.listing.clone())
                .into_iter()
                .collect(),
            license: self
                .manifests()
                .find_map(|manifest| manifest.license.clone()),
        })
    }
}
