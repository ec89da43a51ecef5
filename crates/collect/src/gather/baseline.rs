//! What a young release is compared with: its baseline, and its repository.
//!
//! A seasoned release costs no request. The baseline's archive is read while its own is, and the
//! repository is only asked about install-time code that the baseline lacks.

use async_lock::OnceCell;
use futures_util::join;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{
    self, Answer, Baseline, Cause, Document, InstallCode, InstallKind, NewDependency, Outage,
    Provenance, Reading, Release, RepositoryCopy,
};
use mcp_vet_engine::rules::{SEASONED_AFTER, YOUNG_DEPENDENCY};
use mcp_vet_targets::repository_url::DEFAULT_BRANCH;

use super::files::{Files, inside, split};
use super::package::{Package, Role};
use super::repository::Place;
use super::server::Server;
use super::{Run, archive, code, pending, provenance, so_far};
use crate::kinds::{self, Predecessors, Published, kind};
use crate::sources::Fetched;
use crate::together::{join_all, try_join_all};

const NEW_DEPENDENCIES_ASKED: usize = 100;
/// Files of the repository. What stands in further ones counts as lacking there.
const FILES_COMPARED: usize = 4;

#[derive(Default)]
pub(super) struct Earlier {
    predecessors: OnceCell<Result<Predecessors, Outage>>,
    reading: OnceCell<Fetched<Reading>>,
    provenance: OnceCell<Answer<Provenance>>,
    new_dependencies: OnceCell<Fetched<Vec<NewDependency>>>,
    in_repository: OnceCell<Fetched<RepositoryCopy>>,
}

impl Earlier {
    pub(super) async fn collect<'a>(
        &self,
        run: &Run<'a>,
        server: &Server<'a>,
        package: &Package<'a>,
        published: &Published,
    ) {
        if !published
            .release
            .is_younger_than(SEASONED_AFTER, run.checked_at)
        {
            return;
        }
        let ask = kind(published.release.package.ecosystem()).predecessors(run.sources, published);
        let Ok(Predecessors {
            baseline: Some(baseline),
            ..
        }) = run.once(&self.predecessors, ask).await
        else {
            return;
        };
        let old_reading = || {
            let read = async {
                let read = archive::read(run, baseline).await?;
                Ok(read.map(|read| read.reading.without_texts()))
            };
            run.once(&self.reading, Box::pin(read))
        };
        let old_provenance = async {
            // Two builds can only be compared if this release has one too.
            let is_attested = package
                .provenance(published)
                .await
                .provenance
                .found()
                .is_some();
            match is_attested {
                true => provenance::search(run, baseline).await.provenance,
                false => Answer::Absent,
            }
        };
        let in_repository = async {
            let (Ok(Some(reading)), old) = join!(package.reading(), old_reading()) else {
                return Ok(None);
            };
            let gained = Vec::from_iter(reading.install_code_since(old.iter().flatten().next()));
            match gained.is_empty() {
                true => Ok(None),
                false => match place(server, package.role, &baseline.release).await? {
                    Some(place) => copy_of(run, place, published, &gained).await.map(Some),
                    None => Ok(None),
                },
            }
        };
        join!(
            run.once(&self.in_repository, Box::pin(in_repository)),
            run.once(&self.provenance, Box::pin(old_provenance)),
            run.once(
                &self.new_dependencies,
                Box::pin(new_dependencies(run, published, baseline))
            ),
        );
    }

    pub(super) fn facts(&self, run: &Run<'_>, published: &Published) -> Answer<facts::Earlier> {
        if !published
            .release
            .is_younger_than(SEASONED_AFTER, run.checked_at)
        {
            return Answer::Absent;
        }
        let source = published.release.package.ecosystem().source();
        let predecessors = match self.predecessors.get() {
            Some(Ok(predecessors)) => predecessors,
            Some(Err(outage)) => return Answer::Failed(outage.clone()),
            None => return Answer::Failed(pending(source)),
        };
        let baseline = predecessors.baseline.as_ref().map(|baseline| Baseline {
            release: without_readme(&baseline.release),
            is_attested: baseline.is_listed_as_attested,
            provenance: self
                .provenance
                .get()
                .cloned()
                .unwrap_or(Answer::pending(source)),
            reading: so_far(&self.reading, source),
            new_dependencies: so_far(&self.new_dependencies, source),
            in_repository: so_far(&self.in_repository, facts::Source::GithubRaw),
        });
        Answer::Found(facts::Earlier {
            settled: predecessors.settled.clone(),
            baseline,
        })
    }
}

fn without_readme(release: &Release) -> Release {
    Release {
        readme: None,
        ..release.clone()
    }
}

/// The repository to compare with. Whoever takes over a package can name one of their own, so the
/// baseline's word counts for more than this release's.
async fn place(server: &Server<'_>, role: Role, baseline: &Release) -> Fetched<Place> {
    let of_baseline = Place::named_by(baseline);
    if role == Role::Companion {
        return Ok(of_baseline);
    }
    let Some(repository) = server.repository().await? else {
        return Ok(of_baseline);
    };
    let is_another = |place: &Place| !place.name.is_spelled_like(&repository.place.name);
    if repository.place.claimed && of_baseline.as_ref().is_some_and(is_another) {
        return Ok(of_baseline);
    }
    Ok(Some(Place {
        subfolder: repository.contents().await.folder.path.clone(),
        ..repository.place.clone()
    }))
}

/// The repository's own version of each file in which this code stands, at the release's tag or
/// else on the default branch. All revisions are asked at once, which saves a round trip.
async fn copy_of(
    run: &Run<'_>,
    place: Place,
    published: &Published,
    gained: &[&InstallCode],
) -> Result<RepositoryCopy, Outage> {
    let manifest = kind(published.release.package.ecosystem())
        .manifest_file()
        .unwrap_or_default();
    let mut wanted = Vec::from_iter(gained.iter().map(|code| match code.kind {
        // A wheel's metadata is made out of the manifest.
        InstallKind::UrlDependency(_) => (code.location.file.as_str(), manifest),
        _ => (code.location.file.as_str(), code.location.file.as_str()),
    }));
    wanted.dedup();
    wanted.truncate(FILES_COMPARED);

    let (folder, wanted) = (place.subfolder.as_deref(), &wanted);
    let default = Files::new(run.sources, place.name.clone(), None);
    let tags = code::revision_names(folder, published);
    let mut revisions = Vec::from_iter(tags.iter().map(|tag| default.at(tag)));
    revisions.push(default);
    let mut asked = Vec::new();
    for files in &revisions {
        asked.push(async move {
            let (manifest, mut reads) = (inside(folder, manifest), Vec::new());
            for (shipped, file) in wanted {
                reads.push(document(files, inside(folder, file), shipped));
            }
            let (exists, found) = join!(files.has(&manifest), try_join_all(reads));
            Ok::<_, Outage>((exists?, Vec::from_iter(found?.into_iter().flatten())))
        });
    }
    let mut answers = revisions.iter().zip(try_join_all(asked).await?);
    let (files, (_, mut found)) = loop {
        match answers.next() {
            Some((files, (false, found))) if found.is_empty() && files.revision.is_some() => {}
            Some(answer) => break answer,
            None => unreachable!("the default branch comes last"),
        }
    };
    // A build may take a file from any folder, as it does a `.pth` file.
    for (shipped, file) in wanted.iter().filter(|(_, file)| *file != manifest) {
        if found.iter().all(|document| document.path != *shipped) {
            let tree = files.tree().await?;
            let namesake = tree.paths().find(|path| split(path).1 == split(file).1);
            if let Some(path) = namesake.map(str::to_owned) {
                found.extend(document(files, path, shipped).await?);
            }
        }
    }
    Ok(RepositoryCopy {
        repository: place.name,
        revision: files.revision.clone().unwrap_or(DEFAULT_BRANCH.to_owned()),
        files: found,
    })
}

/// A repository's file, under the path that it has in the package.
async fn document(files: &Files<'_>, path: String, shipped: &str) -> Fetched<Document> {
    Ok(files.if_served(&path).await?.map(|text| Document {
        path: shipped.to_owned(),
        text,
    }))
}

async fn new_dependencies(
    run: &Run<'_>,
    published: &Published,
    baseline: &Published,
) -> Fetched<Vec<NewDependency>> {
    let mut asked = Vec::new();
    for named in &published.dependencies {
        if !baseline
            .dependencies
            .iter()
            .any(|old| old.is_same_package(named))
        {
            asked.push(new_dependency(run, named));
        }
    }
    if asked.len() > NEW_DEPENDENCIES_ASKED {
        let source = published.release.package.ecosystem().source();
        return Err(Outage::new(source, Cause::TooLarge));
    }
    Ok(Some(join_all(asked).await))
}

async fn new_dependency(run: &Run<'_>, named: &PackageRef) -> NewDependency {
    let record = kinds::release(run.sources, named).await;
    let mut dependency = NewDependency {
        named: named.clone(),
        release: record
            .clone()
            .map(|record| Some(without_readme(&record?.release)))
            .into(),
        has_long_run_scripts: false,
        archive: None,
    };
    let Ok(Some(published)) = &record else {
        return dependency;
    };
    // A record tells of scripts, but not of a `.pth` file or a `binding.gyp`.
    let release = &published.release;
    if !release.install_scripts.is_empty()
        || release.is_younger_than(YOUNG_DEPENDENCY, run.checked_at)
    {
        let mut read = archive::read(run, published).await;
        if let Ok(Some(read)) = &mut read {
            read.reading = std::mem::take(&mut read.reading).without_texts();
        }
        dependency.archive = Some(archive::of(published, read));
    }
    let baseline = published.predecessors.baseline.as_ref();
    dependency.has_long_run_scripts =
        baseline.is_some_and(|old| !old.release.install_scripts.is_empty());
    dependency
}
