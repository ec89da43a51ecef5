//! Downloads a package's archive, and has it read.

use mcp_vet_engine::facts::{Archive, ArchiveProblem, Cause, Identity, Outage, Reading};
use mcp_vet_engine::{Ecosystem, PackageRef};

use super::Run;
use crate::inspector::Material;
use crate::kinds::{self, File, Published};
use crate::sources::Fetched;
use crate::sources::http::Allowance;
use crate::sources::images::digest_of;
use crate::together::join_all;

/// What an archive holds, and its digest.
#[derive(Clone)]
pub(super) struct Read {
    pub(super) reading: Reading,
    pub(super) digest: String,
}

/// The package that a manifest inside an archive says that it is.
pub(crate) fn identified(identity: &Identity) -> Option<PackageRef> {
    let ecosystem = Ecosystem::from_key(&identity.ecosystem)?;
    PackageRef::new(ecosystem, &identity.name, Some(&identity.version))
}

pub(super) async fn read(run: &Run<'_>, published: &Published) -> Fetched<Read> {
    match &published.file {
        Some(file) => read_file(run, published, file).await,
        None => Ok(None),
    }
}

async fn read_file(run: &Run<'_>, published: &Published, file: &File) -> Fetched<Read> {
    let ecosystem = published.release.package.ecosystem();
    if let Some(digest) = file.digest.clone()
        && let Some(reading) = run.inspector.prepare(ecosystem, &digest)
    {
        return Ok(Some(Read { reading, digest }));
    }
    let source = ecosystem.source();
    let too_large = ArchiveProblem::DownloadTooLarge(Allowance::ARCHIVE.bytes as u64);
    let _turn = run.sources.archive_turns[source as usize].acquire().await;
    let reply = run.sources.download(source, &file.url).await;
    let reply = reply.map_err(|failure| match failure.cause {
        Cause::TooLarge => Outage::new(source, Cause::Archive(too_large)),
        _ => failure,
    })?;
    let bytes = reply.required()?.body;
    let digest = file.digest.clone().unwrap_or_else(|| digest_of(&bytes));
    let material = Material::Archive {
        ecosystem: Some(ecosystem),
        bytes,
        digest: Some(digest.clone()),
    };
    let reading = run.inspector.read(material).await;
    let reading = reading.map_err(|cause| Outage::new(source, cause))?;
    Ok(Some(Read { reading, digest }))
}

/// A reading as a fact.
pub(super) fn of(published: &Published, read: Fetched<Read>) -> Archive {
    Archive {
        package: published.release.package.clone(),
        url: published.file.as_ref().map(|file| file.url.to_string()),
        reading: read
            .map(|read| Some(without_lock_files(read?.reading)))
            .into(),
    }
}

/// They are large, and the advisories have what they say.
fn without_lock_files(reading: Reading) -> Reading {
    Reading {
        lock_files: Vec::new(),
        ..reading
    }
}

/// Those of the files that this computer may get in the place of the first.
pub(super) async fn of_other_files(run: &Run<'_>, published: &Published) -> Vec<Archive> {
    let mut reads = Vec::new();
    for file in &published.other_files {
        reads.push(async move {
            Archive {
                url: Some(file.url.to_string()),
                ..of(published, read_file(run, published, file).await)
            }
        });
    }
    join_all(reads).await
}

/// For a package that has no record, or whose record is not known.
pub(super) fn unread(package: &PackageRef, why: Result<(), Outage>) -> Archive {
    Archive {
        package: package.clone(),
        url: None,
        reading: why.map(|()| None).into(),
    }
}

/// That of a dependency which may hold the server's tools.
pub(super) async fn of_delegate(run: &Run<'_>, dependency: &PackageRef) -> Archive {
    match kinds::brief_release(run.sources, dependency).await {
        Ok(Some(published)) => {
            let mut read = read(run, &published).await;
            // Its README is not this server's.
            if let Ok(Some(read)) = &mut read {
                read.reading.readme = None;
            }
            of(&published, read)
        }
        other => unread(dependency, other.map(|_| ())),
    }
}
