//! The files of one repository at one revision. Its tree costs an API call, so it is only fetched
//! when a guess does not do.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use async_lock::OnceCell;
use mcp_vet_engine::facts::{Cause, Outage, Repository};
use mcp_vet_engine::{Forge, RepositoryRef};

use crate::sources::forge::{self, Tree};
use crate::sources::{Fetched, Sources};
use crate::together::{join_all, try_join_all};
use crate::transport::Task;

pub(super) struct Files<'a> {
    sources: &'a Sources,
    pub(super) name: RepositoryRef,
    /// None for the default branch.
    pub(super) revision: Option<String>,
    // Unlike the shared caches these keep a failure too, so that a forge that is down is asked
    // once.
    record: Arc<OnceCell<Fetched<Repository>>>,
    tree: OnceCell<Result<Arc<Tree>, Outage>>,
    /// The [landmarks](Self::landmarks) of an earlier check, which stand in for the tree.
    earlier_landmarks: Option<&'a [String]>,
    found: Mutex<BTreeSet<String>>,
}

pub(super) fn inside(folder: Option<&str>, file: &str) -> String {
    folder.map_or_else(|| file.to_owned(), |folder| format!("{folder}/{file}"))
}

/// A path's folder and file name.
pub(super) fn split(path: &str) -> (Option<&str>, &str) {
    path.rsplit_once('/')
        .map_or((None, path), |(folder, file)| (Some(folder), file))
}

/// The rest of a path that lies in this folder.
pub(super) fn below<'p>(folder: Option<&str>, path: &'p str) -> Option<&'p str> {
    folder.map_or(Some(path), |folder| {
        path.strip_prefix(folder)?.strip_prefix('/')
    })
}

/// A folder, then each one above it, up to the root.
pub(super) fn upwards(folder: Option<&str>) -> impl Iterator<Item = Option<&str>> {
    std::iter::successors(Some(folder), |folder| Some(split((*folder)?).0))
}

impl<'a> Files<'a> {
    pub(super) fn new(sources: &'a Sources, name: RepositoryRef, revision: Option<String>) -> Self {
        Self {
            sources,
            name,
            revision,
            record: Arc::default(),
            tree: OnceCell::new(),
            earlier_landmarks: None,
            found: Mutex::default(),
        }
    }

    pub(super) fn guided_by(self, earlier_landmarks: Option<&'a [String]>) -> Self {
        Self {
            earlier_landmarks,
            ..self
        }
    }

    /// The files that were found so far, or else any one that shows that the repository exists.
    pub(super) async fn landmarks(&self) -> Vec<String> {
        let found = Vec::from_iter(self.found().iter().cloned());
        if !found.is_empty() {
            return found;
        }
        // The search for a README has asked for the tree, and has noted any outage.
        let tree = self.tree().await.unwrap_or_default();
        let smallest = tree.files.iter().min_by_key(|(_, size)| size);
        Vec::from_iter(smallest.map(|(path, _)| path.clone()))
    }

    fn found(&self) -> MutexGuard<'_, BTreeSet<String>> {
        self.found.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// A tree of those of the paths that still exist.
    async fn remaining(&self, paths: &[String]) -> Result<Tree, Outage> {
        let known = self.found().clone();
        let mut asked = Vec::new();
        for path in paths {
            let is_known = known.contains(path);
            asked.push(async move { Ok::<_, Outage>(is_known || self.has(path).await?) });
        }
        let exist = try_join_all(asked).await?;
        let remaining = paths.iter().zip(exist).filter(|(_, exists)| *exists);
        Ok(Tree {
            files: remaining.map(|(path, _)| (path.clone(), 0)).collect(),
            ..Tree::default()
        })
    }

    /// The same repository at another revision.
    pub(super) fn at(&self, revision: &str) -> Self {
        Self {
            record: self.record.clone(),
            ..Self::new(self.sources, self.name.clone(), Some(revision.to_owned()))
        }
    }

    pub(super) async fn record(&self) -> Fetched<&Repository> {
        let look_up = || Box::pin(forge::record(self.sources, &self.name));
        let record = self.record.get_or_init(look_up).await;
        record.as_ref().map(Option::as_ref).map_err(Clone::clone)
    }

    pub(super) fn tree<'t>(&'t self) -> Task<'t, Result<Arc<Tree>, Outage>> {
        let look_up = || async {
            if let Some(paths) = self.earlier_landmarks {
                return self.remaining(paths).await.map(Arc::new);
            }
            let Some(record) = self.record().await? else {
                return Ok(Arc::new(Tree::empty()));
            };
            match forge::tree(self.sources, record, self.revision.as_deref()).await {
                // There is no such branch, tag or commit.
                Err(Outage {
                    cause: Cause::Status(404 | 422),
                    ..
                }) if self.revision.is_some() => Ok(Arc::new(Tree::empty())),
                tree => tree,
            }
        };
        Box::pin(async move { self.tree.get_or_init(look_up).await.clone() })
    }

    pub(super) fn read<'t>(&'t self, path: &'t str) -> Task<'t, Fetched<String>> {
        Box::pin(async move {
            match self.ask_for(path).await {
                // A browser cannot always read a 404, but the tree tells whether the file is there.
                Err(outage) if outage.cause.is_unreadable() => {
                    let tree = self.tree().await?;
                    // In a look, a landmark that could be read shows that a file would be served.
                    let is_served = self.earlier_landmarks.is_some() && !tree.files.is_empty();
                    let is_absent = (tree.complete || is_served) && !tree.lists(path);
                    if is_absent { Ok(None) } else { Err(outage) }
                }
                answer => answer,
            }
        })
    }

    /// Files that its tree lists, each in its place.
    pub(super) async fn read_listed(&self, paths: &[&str]) -> Vec<Result<String, Outage>> {
        let (sources, revision) = (self.sources, self.revision.as_deref());
        let together = forge::files_at_once(sources, &self.name, revision, paths).await;
        let vanished = || Outage::new(forge::source(&self.name), Cause::Status(404));
        let mut reads = Vec::new();
        for path in paths {
            let known = together.get(*path).cloned();
            reads.push(async move {
                match known {
                    Some(text) => Ok(text),
                    None => self.read(path).await?.ok_or_else(vanished),
                }
            });
        }
        join_all(reads).await
    }

    /// Whether a file can be fetched, which costs no API call on GitHub.
    pub(super) async fn has(&self, path: &str) -> Result<bool, Outage> {
        Ok(self.if_served(path).await?.is_some())
    }

    /// A file's text. Unlike [`read`](Self::read), it takes an unreadable reply for a 404.
    pub(super) async fn if_served(&self, path: &str) -> Fetched<String> {
        match self.ask_for(path).await {
            Err(outage) if outage.cause.is_unreadable() => Ok(None),
            answer => answer,
        }
    }

    async fn ask_for(&self, path: &str) -> Fetched<String> {
        // GitLab counts a file that is not there as a call too, and one tree answers for all.
        if self.name.forge() == Some(Forge::GitLab) && self.earlier_landmarks.is_none() {
            let tree = self.tree().await?;
            if tree.complete && !tree.lists(path) {
                return Ok(None);
            }
        }
        let text = forge::file(self.sources, &self.name, self.revision.as_deref(), path).await?;
        self.found().extend(text.is_some().then(|| path.to_owned()));
        Ok(text)
    }
}
