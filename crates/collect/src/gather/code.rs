//! Reads a repository's code, for the servers whose tools are in no published archive.

use mcp_vet_engine::facts::{Outage, Source, SourceCode};
use mcp_vet_engine::{Message, language_of, likeliest_source_files, say};
use mcp_vet_targets::repository_url::{DEFAULT_BRANCH, is_revision};

use super::advisories::Listed;
use super::files::{Files, below, inside, split, upwards};
use super::repository::Repository;
use super::{Run, installed, monorepo, unfinished};
use crate::inspector::Material;
use crate::kinds::{Published, kind};
use crate::sources::Fetched;
use crate::sources::forge::Tree;
use crate::together::try_join_all;

/// As many as [`likeliest_source_files`] gives at most.
const FILES_READ: usize = 200;

/// Why the repository is read.
pub(super) enum Need<'p> {
    /// It publishes nothing, is itself what gets installed, or is a fork or a branch.
    Itself,
    /// This package is built from it.
    BuiltInto(&'p Published),
    /// This package only starts a program that is built from it.
    LaunchedBy(&'p Published),
}

/// The files of a repository that are likeliest to hold the server's code.
pub(super) struct SourceFiles<'a> {
    /// The revision that a package was built from, where one was found.
    built_from: Option<Files<'a>>,
    paths: Vec<String>,
    /// Whether the revision has no file at all.
    is_empty: bool,
}

pub(super) async fn choose<'a>(
    repository: &Repository<'a>,
    need: Need<'_>,
) -> Result<SourceFiles<'a>, Outage> {
    let built_from = match need {
        Need::BuiltInto(published) | Need::LaunchedBy(published) => {
            revision_of(repository, published).await?
        }
        Need::Itself => None,
    };
    let tree = built_from
        .as_ref()
        .unwrap_or(&repository.files)
        .tree()
        .await?;
    let folder = repository.contents().await.folder.path.as_deref();
    Ok(SourceFiles {
        paths: likeliest(&tree, folder, &need),
        is_empty: tree.files.is_empty(),
        built_from,
    })
}

impl<'a> SourceFiles<'a> {
    fn files<'f>(&'f self, repository: &'f Repository<'a>) -> &'f Files<'a> {
        self.built_from.as_ref().unwrap_or(&repository.files)
    }

    /// What they hold, and what was left out.
    pub(super) async fn read(
        &self,
        run: &Run<'_>,
        repository: &Repository<'a>,
    ) -> (Fetched<SourceCode>, Vec<Message>) {
        let files = self.files(repository);
        let missing = files.revision.as_ref().filter(|_| self.is_empty);
        let left_out = [
            missing.map(say::unsupported_revision),
            (self.paths.len() >= FILES_READ).then(|| say::unsupported_more_source(FILES_READ)),
        ];
        let code = read_code(run, files, &self.paths).await;
        (code, left_out.into_iter().flatten().collect())
    }

    pub(super) async fn installed_by(
        &self,
        repository: &Repository<'a>,
        published: &Published,
    ) -> Result<Listed, Outage> {
        let of_kind = kind(published.release.package.ecosystem()).language();
        let language = of_kind.or_else(|| self.paths.iter().find_map(|path| language_of(path)));
        let folder = repository.contents().await.folder.path.as_deref();
        installed::by_repository(self.files(repository), folder, language).await
    }
}

/// The revision that a package was built from. None stands for the default branch.
async fn revision_of<'a>(repository: &Repository<'a>, published: &Published) -> Fetched<Files<'a>> {
    let (files, contents) = (&repository.files, repository.contents().await);
    // A revision exists if it has a file that the default branch has, which costs no API call.
    let known_file = match contents.readmes.iter().flatten().last() {
        Some(readme) => readme.path.clone(),
        None => match files.tree().await?.paths().min_by_key(|path| path.len()) {
            Some(path) => path.to_owned(),
            None => return Ok(None),
        },
    };
    let names = revision_names(contents.folder.path.as_deref(), published);
    let candidates = Vec::from_iter(names.iter().map(|name| files.at(name)));
    let mut asked = Vec::new();
    for candidate in &candidates {
        asked.push(candidate.has(&known_file));
    }
    let exist = try_join_all(asked).await?;
    let mut answers = candidates.into_iter().zip(exist);
    Ok(answers.find_map(|(candidate, exists)| exists.then_some(candidate)))
}

async fn read_code(run: &Run<'_>, files: &Files<'_>, paths: &[String]) -> Fetched<SourceCode> {
    if paths.is_empty() {
        return Ok(None);
    }
    let revision = match &files.revision {
        Some(revision) => revision.clone(),
        None => files
            .record()
            .await?
            .and_then(|record| record.default_branch.clone())
            .unwrap_or(DEFAULT_BRANCH.to_owned()),
    };
    let (documents, cut) = unfinished::read_all(run, files, paths).await?;
    if let Some(outage) = cut.clone().filter(|_| documents.is_empty()) {
        return Err(outage);
    }
    let material = Material::Source(documents);
    let reading = run.inspector.read(material).await;
    Ok(Some(SourceCode {
        revision,
        cut,
        reading: reading.map_err(|cause| Outage::new(Source::File, cause))?,
    }))
}

/// What the revision of a release may be called, the likeliest first.
pub(super) fn revision_names(folder: Option<&str>, published: &Published) -> Vec<String> {
    let package = &published.release.package;
    // A module in a folder has tags that start with it.
    let stated = published
        .revisions
        .iter()
        .flat_map(|name| [inside(folder, name), name.clone()]);
    let mut names: Vec<_> = stated.collect();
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
        let folder = monorepo::folder_of_code(tree, folder);
        return likeliest_source_files(&tree.files, folder.unwrap_or_default());
    };
    // The program is in another language than its launcher, and often in a folder above it.
    let launcher_language = kind(launcher.release.package.ecosystem()).language();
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
        .filter(|(path, _)| launcher_language.is_none() || language_of(path) != launcher_language);
    likeliest_source_files(
        &others.cloned().collect::<Vec<_>>(),
        folder.unwrap_or_default(),
    )
}
