//! Takes a server through the three steps: files, program, and what is recognised in it.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::panic::resume_unwind;
use std::thread;

use mcp_vet_engine::facts::{ArchiveProblem, Document, Reading};
use mcp_vet_engine::language_of;

use crate::files::manifest::Manifest;
use crate::files::{Files, digest, paths, unpack};
use crate::limits::DOWNLOAD_LIMIT;
use crate::recognise::{Flows, Runs, Sweep, UNREAD_LIMIT};
use crate::{Language, program, recognise};

/// Reads a tar file, gzipped or not, or a zip file: an npm package, a wheel, an sdist or a bundle.
///
/// `digest` is `sha512-BASE64` (perhaps several, separated by spaces), `sha256:HEX` or `sha1:HEX`.
///
/// # Errors
///
/// If the digest is wrong, the archive is damaged, or it passes a limit.
pub fn read_archive(
    bytes: &[u8],
    digest: Option<&str>,
    languages: &[Language],
) -> Result<Reading, ArchiveProblem> {
    if bytes.len() as u64 > DOWNLOAD_LIMIT {
        return Err(ArchiveProblem::DownloadTooLarge(DOWNLOAD_LIMIT));
    }
    if digest.is_some_and(|digest| !digest::matches(bytes, digest)) {
        return Err(ArchiveProblem::WrongDigest);
    }
    let files = Files::unpack(bytes)?;
    read(&files, &Manifest::of_package(&files)?, languages)
}

/// Reads files of a repository or a folder. Their paths start at its root.
///
/// # Errors
///
/// If they pass a limit.
pub fn read_source(
    files: Vec<Document>,
    languages: &[Language],
) -> Result<Reading, ArchiveProblem> {
    let files = Files::from_documents(files)?;
    read(&files, &Manifest::of_source(&files), languages)
}

fn read(
    files: &Files,
    manifest: &Manifest,
    languages: &[Language],
) -> Result<Reading, ArchiveProblem> {
    let sweep = Sweep::new(
        files,
        manifest.readme.as_ref().map(|readme| readme.path.as_str()),
    );
    thread::scope(|scope| {
        // WebAssembly has no threads, and this one then sweeps alone.
        let helper = thread::Builder::new().spawn_scoped(scope, || sweep.run());
        let reading = read_code(files, manifest, languages);
        let mut reading = reading.inspect_err(|_| sweep.stop())?;
        let mut swept = sweep.run();
        if let Ok(helper) = helper {
            swept.extend(helper.join().unwrap_or_else(|panic| resume_unwind(panic)));
        }
        recognise::add_stray(&mut reading, swept);
        Ok(reading)
    })
}

fn read_code(
    files: &Files,
    manifest: &Manifest,
    languages: &[Language],
) -> Result<Reading, ArchiveProblem> {
    let program = program::load(files, manifest, languages)?;
    let mut flows = Flows::new(&program);
    let mut reading = recognise::recognise(&mut flows, manifest)?;
    let runs = Runs::of_server(flows, files, manifest, languages);
    drop(program);
    runs.finish(&mut reading)?;
    reading.unread.truncate(UNREAD_LIMIT);
    Ok(reading)
}

/// The names of the languages that an archive's own code is written in, the most used first.
///
/// It is empty for an archive without code, and for bytes that are no archive. Reading those with
/// any language gives the rest, or the problem.
pub fn languages_in(bytes: &[u8]) -> Vec<&'static str> {
    let mut sizes = BTreeMap::<&str, u64>::new();
    // Damage is left for the reading to report.
    let _ = unpack::visit(bytes, &mut |entry| {
        if let Some(language) = language_of(&entry.path).filter(|_| !paths::is_aside(&entry.path)) {
            *sizes.entry(language).or_default() += entry.size;
        }
        Ok(ControlFlow::Continue(()))
    });
    let mut languages: Vec<_> = sizes.keys().copied().collect();
    languages.sort_by_key(|language| Reverse(sizes[language]));
    languages
}
