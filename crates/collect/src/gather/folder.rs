//! What the manifests of one folder of a repository declare.

use futures_util::join;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::{Answer, Declarations, Outage};
use mcp_vet_engine::{Message, PackageRef, is_beside_the_server, say};

use super::files::{Files, below, inside, split};
use crate::manifest::{self, Manifest};
use crate::server_json;
use crate::sources::Fetched;
use crate::together::join_all;

/// A project file is found through the tree, and may lie as deep as `src/Name/Name.csproj`.
const PROJECT_DEPTH: usize = 2;
const PROJECTS_READ: usize = 8;

pub(super) struct Folder {
    pub(super) path: Option<String>,
    pub(super) server: Answer<Subject>,
    pub(super) manifests: Vec<Answer<Manifest>>,
    /// Says that its `server.json` does not parse.
    pub(super) broken_listing: Option<Message>,
}

pub(super) async fn read_manifest(files: &Files<'_>, path: &str) -> Fetched<Manifest> {
    Ok(files
        .read(path)
        .await?
        .and_then(|text| manifest::read(split(path).1, &text)))
}

impl Folder {
    pub(super) async fn read(files: &Files<'_>, path: Option<&str>) -> Self {
        let listing = inside(path, server_json::FILE);
        let manifest = |file| async move { read_manifest(files, &inside(path, file)).await.into() };
        let (text, manifests) = join!(
            files.read(&listing),
            join_all(manifest::fixed_names().map(manifest))
        );
        let mut broken_listing = None;
        let server: Answer<Subject> = text
            .map(|text| {
                let parsed = mcp_vet_targets::parse_json(&text?);
                broken_listing = parsed.is_err().then(|| say::unsupported_listing(&listing));
                server_json::read(&parsed.ok()?)
            })
            .into();
        Self {
            path: path.map(str::to_owned),
            server,
            manifests,
            broken_listing,
        }
    }

    /// Adds the manifests whose names cannot be guessed, if there is a single server among them.
    pub(super) async fn add_projects(&mut self, files: &Files<'_>) {
        let tree = match files.tree().await {
            Ok(tree) => tree,
            Err(outage) => return self.manifests.push(Answer::Failed(outage)),
        };
        let is_project = |path: &&str| {
            let Some(rest) = below(self.path.as_deref(), path) else {
                return false;
            };
            let file = split(rest).1;
            manifest::kind_of(file).is_some()
                && manifest::fixed_names().all(|fixed| fixed != file)
                && rest.matches('/').count() <= PROJECT_DEPTH
                && !is_beside_the_server(rest)
        };
        let paths = tree.paths().filter(is_project).take(PROJECTS_READ);
        let read = join_all(paths.map(|path| read_manifest(files, path))).await;
        let is_server = |it: &Manifest| it.package.is_some() && (it.is_program || it.uses_mcp);
        let mut found: Vec<Answer<_>> = read
            .into_iter()
            .map(|entry| entry.map(|it| it.filter(is_server)).into())
            .collect();
        if found
            .iter()
            .filter_map(Answer::found)
            .any(|it| it.is_program)
        {
            found.retain(|entry| entry.found().is_none_or(|it| it.is_program));
        }
        if found.iter().filter_map(Answer::found).count() <= 1 {
            self.manifests.append(&mut found);
        }
    }

    fn found_manifests(&self) -> impl Iterator<Item = &Manifest> {
        self.manifests.iter().filter_map(Answer::found)
    }

    /// Whether a manifest that is not private, as a workspace's is, builds on MCP.
    pub(super) fn declares_mcp_package(&self) -> bool {
        self.found_manifests()
            .any(|manifest| manifest.package.is_some() && manifest.uses_mcp)
    }

    /// Those of `server.json`, then those of the manifests beside it.
    pub(super) fn packages(&self) -> Vec<PackageRef> {
        let listed = self
            .server
            .found()
            .into_iter()
            .flat_map(|server| &server.packages);
        let mut packages = Vec::<PackageRef>::new();
        for package in listed.chain(
            self.found_manifests()
                .filter_map(|manifest| manifest.package.as_ref()),
        ) {
            if !packages.iter().any(|known| known.is_same_package(package)) {
                packages.push(package.clone());
            }
        }
        packages
    }

    /// Why it may declare more.
    pub(super) fn outage(&self) -> Option<&Outage> {
        self.server
            .outage()
            .or(self.manifests.iter().find_map(Answer::outage))
    }

    pub(super) fn declarations(&self) -> Result<Declarations, Outage> {
        if let Some(outage) = self.outage() {
            return Err(outage.clone());
        }
        Ok(Declarations {
            packages: self
                .packages()
                .iter()
                .map(|package| package.at(None))
                .collect(),
            listings: Vec::from_iter(
                self.server
                    .found()
                    .and_then(|server| server.listing.clone()),
            ),
            license: self
                .found_manifests()
                .find_map(|manifest| manifest.license.clone()),
        })
    }
}
