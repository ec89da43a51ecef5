//! Reads a repository's code, for the servers whose tools are in no published archive.

use futures_util::future::{join_all, try_join_all};
use futures_util::join;
use mcp_vet_engine::facts::{Answer, Cause, Document, Outage, Source, SourceCode};
use mcp_vet_engine::{language_of, likeliest_source_files, say};

use super::files::{Files, below, inside, split, upwards};
use super::package::Part;
use super::{Run, installed};
use crate::inspector::Material;
use crate::kinds::{Code, Installs, Published, kind};
use crate::repository_url::{DEFAULT_BRANCH, is_revision};
use crate::sources::Fetched;
use crate::sources::forge::{self, Tree};

/// As many as [`likeliest_source_files`] gives at most.
const FILES_READ: usize = 200;

/// Why the repository is read.
enum Need<'p> {
    /// It publishes nothing, or is itself what gets installed.
    Itself,
    /// This package is built from it.
    BuiltInto(&'p Published),
    /// This package only starts a program that is built from it.
    LaunchedBy(&'p Published),
}

impl Run<'_> {
    pub(super) async fn code(&self, files: &Files<'_>, folder: Option<&str>, parts: &[&Part]) {
        if !self.thorough {
            return;
        }
        let Some(need) = self.need(parts).await else {
            return self.update_repository(|repository| repository.code = Answer::Absent);
        };
        let built = match need {
            Need::BuiltInto(published) | Need::LaunchedBy(published) => {
                self.revision_of(files, folder, published).await
            }
            Need::Itself => Ok(None),
        };
        let files = match &built {
            Ok(revision) => revision.as_ref().unwrap_or(files),
            Err(outage) => return self.without_code(parts, outage).await,
        };
        let tree = match files.tree().await {
            Ok(tree) => tree,
            Err(outage) => return self.without_code(parts, &outage).await,
        };
        let paths = likeliest(&tree, folder, &need);
        let language = paths.iter().find_map(|path| language_of(path));
        let tools = async {
            let code = self.read_code(files, &paths).await;
            self.update_repository(|repository| repository.code = code.into());
        };
        let dependencies = |part| async move {
            let Some(published) = self.lists_in_repository(part).await else {
                return;
            };
            let package = &published.release.package;
            let language = kind(package.ecosystem()).language().or(language);
            let listed = installed::by_repository(files, folder, language).await;
            self.advisories_of_list(part, package, listed).await;
        };
        join!(tools, join_all(parts.iter().copied().map(dependencies)));
    }

    /// Ends what waited for the repository's files.
    pub(super) async fn without_code(&self, parts: &[&Part], outage: &Outage) {
        self.update_repository(|repository| repository.code = Answer::Failed(outage.clone()));
        for part in parts.iter().filter(|_| self.thorough) {
            if let Some(published) = self.lists_in_repository(part).await {
                self.advisories_of_list(part, &published.release.package, Err(outage.clone()))
                    .await;
            }
        }
    }

    async fn lists_in_repository<'p>(&self, part: &'p Part) -> Option<&'p Published> {
        let published = self.record(part).await.as_ref().ok()?.as_ref()?;
        (published.installs == Installs::Repository).then_some(published)
    }

    async fn need<'p>(&self, parts: &[&'p Part]) -> Option<Need<'p>> {
        let mut published = Vec::new();
        for part in parts {
            published.extend(
                self.record(part)
                    .await
                    .iter()
                    .flatten()
                    .map(|found| (*part, found)),
            );
        }
        if let Some((_, built)) = published
            .iter()
            .find(|(_, found)| found.code == Code::Repository)
        {
            return Some(Need::BuiltInto(built));
        }
        for (part, found) in &published {
            if self
                .in_own_archive(part, found, |reading| reading.launches_binary)
                .await
                == Ok(Some(true))
            {
                return Some(Need::LaunchedBy(found));
            }
        }
        let publishes_nothing =
            parts.is_empty() && self.read(|facts| facts.unknown.packages.is_none());
        publishes_nothing.then_some(Need::Itself)
    }

    /// The revision that a package was built from. None stands for the default branch.
    async fn revision_of<'f>(
        &self,
        files: &Files<'f>,
        folder: Option<&str>,
        published: &Published,
    ) -> Fetched<Files<'f>> {
        // A revision exists if it has a file that the default branch has, which costs no API call.
        let readme = self.read(|facts| {
            Some(
                facts
                    .repository
                    .as_ref()?
                    .readmes
                    .found()?
                    .last()?
                    .path
                    .clone(),
            )
        });
        let known_file = match readme {
            Some(path) => path,
            None => match files.tree().await?.paths().min_by_key(|path| path.len()) {
                Some(path) => path.to_owned(),
                None => return Ok(None),
            },
        };
        let candidates: Vec<_> = revision_names(folder, published)
            .iter()
            .map(|name| files.at(name))
            .collect();
        let exist = try_join_all(
            candidates
                .iter()
                .map(|candidate| candidate.has(&known_file)),
        )
        .await?;
        Ok(candidates
            .into_iter()
            .zip(exist)
            .find_map(|(candidate, exists)| exists.then_some(candidate)))
    }

    async fn read_code(&self, files: &Files<'_>, paths: &[String]) -> Fetched<SourceCode> {
        let revision = match &files.revision {
            Some(revision) => revision.clone(),
            None => files
                .record()
                .await?
                .and_then(|record| record.default_branch.clone())
                .unwrap_or(DEFAULT_BRANCH.to_owned()),
        };
        if files.revision.is_some() && files.tree().await?.files.is_empty() {
            self.update(|facts| facts.unsupported.push(say::unsupported_revision(&revision)));
        }
        if paths.is_empty() {
            return Ok(None);
        }
        if paths.len() >= FILES_READ {
            self.update(|facts| {
                facts
                    .unsupported
                    .push(say::unsupported_more_source(FILES_READ))
            });
        }
        let vanished = || Outage::new(forge::source(&files.name), Cause::Status(404));
        let mut reads = Vec::new();
        for path in paths {
            reads.push(async move {
                let text = files.read(path).await?.ok_or_else(vanished)?;
                Ok::<_, Outage>(Document {
                    path: path.clone(),
                    text,
                })
            });
        }
        let reading = self
            .inspector
            .read(Material::Source(try_join_all(reads).await?))
            .await;
        Ok(Some(SourceCode {
            revision,
            reading: reading.map_err(|cause| Outage::new(Source::File, cause))?,
        }))
    }
}

/// What the revision of a release may be called, the likeliest first.
fn revision_names(folder: Option<&str>, published: &Published) -> Vec<String> {
    let package = &published.release.package;
    // A module in a folder has tags that start with it.
    let own = published
        .revisions
        .iter()
        .flat_map(|name| [inside(folder, name), name.clone()]);
    let mut names: Vec<_> = own.collect();
    let version = published.tagged_version.as_deref().or(package.version());
    if let Some(version) = version.map(|version| version.trim_start_matches('v')) {
        let name = split(package.name()).1;
        names.extend(folder.map(|folder| format!("{}-{version}", split(folder).1)));
        names.extend([
            format!("v{version}"),
            version.to_owned(),
            format!("{name}-v{version}"),
        ]);
    }
    let mut seen = std::collections::HashSet::new();
    names.retain(|name| is_revision(name) && seen.insert(name.clone()));
    names
}

fn likeliest(tree: &Tree, folder: Option<&str>, need: &Need<'_>) -> Vec<String> {
    let Need::LaunchedBy(launcher) = need else {
        return likeliest_source_files(&tree.files, folder.unwrap_or_default());
    };
    // The program is in another language than its launcher, and often in a folder above it.
    let own_language = kind(launcher.release.package.ecosystem()).language();
    let is_compiled = |path: &str| {
        language_of(path).is_some_and(|language| !matches!(language, "javascript" | "python"))
    };
    let has_program = |folder: &Option<&str>| {
        tree.paths()
            .any(|path| below(*folder, path).is_some() && is_compiled(path))
    };
    let Some(folder) = upwards(folder).find(has_program) else {
        return likeliest_source_files(&tree.files, folder.unwrap_or_default());
    };
    let others = tree
        .files
        .iter()
        .filter(|(path, _)| own_language.is_none() || language_of(path) != own_language);
    likeliest_source_files(
        &others.cloned().collect::<Vec<_>>(),
        folder.unwrap_or_default(),
    )
}
