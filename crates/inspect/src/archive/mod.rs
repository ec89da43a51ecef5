//! Reads a published archive: its digest, its files, its manifest, and the tools in its code.

mod delegates;
mod load;
mod manifest;
pub(crate) mod paths;
mod unpack;

use std::io::Read;

use mcp_vet_engine::facts::{ArchiveProblem, ArchiveReading};

use crate::code::{Builder, Unreadable};
use crate::limits::{DOWNLOAD_LIMIT, UNPACKED_LIMIT};
use crate::{digest, tools};
use manifest::Manifest;

/// A programming language to read. A program links only the parsers of the languages that it names.
#[derive(Clone, Copy, Debug)]
pub struct Language {
    pub(crate) extensions: &'static [&'static str],
    pub(crate) lower: fn(&mut Builder) -> Result<(), Unreadable>,
    /// The paths that an import in a file can mean, in the order that they are tried.
    pub(crate) candidates: fn(importer: &str, specifier: &str) -> Vec<String>,
}

/// Reads an npm tarball, a wheel or an sdist, without running any of it.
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
) -> Result<ArchiveReading, ArchiveProblem> {
    if bytes.len() as u64 > DOWNLOAD_LIMIT {
        return Err(ArchiveProblem::DownloadTooLarge(DOWNLOAD_LIMIT));
    }
    if digest.is_some_and(|digest| !digest::matches(bytes, digest)) {
        return Err(ArchiveProblem::WrongDigest);
    }
    let files = unpack::unpack(bytes)?;
    let is_described =
        |path: &str| ["package.json", "PKG-INFO"].contains(&path) || paths::is_wheel_metadata(path);
    let readme = manifest::readme_path(&files);
    let mut oversized = files
        .iter()
        .filter(|(_, text)| text.is_none())
        .map(|(path, _)| path.as_str());
    if let Some(path) = oversized.find(|path| is_described(path) || Some(*path) == readme) {
        return Err(ArchiveProblem::FileTooLarge(path.to_owned()));
    }
    let manifest = Manifest::read(&files);
    let (program, mut coverage) = load::load(&files, &manifest, languages)?;
    let found = tools::find(&program, manifest.fastmcp_parses_docstrings())?;
    coverage.partly_computed = found.partly_computed;
    let delegates = if found.tools.is_empty() {
        delegates::delegates(&manifest, &program)
    } else {
        Vec::new()
    };
    Ok(ArchiveReading {
        tools: found.tools,
        instructions: found.instructions,
        readme: manifest.readme,
        delegates,
        coverage,
    })
}

/// Whether this looks like a wheel or an sdist. It unpacks no further than the entry that tells.
pub fn is_python_archive(bytes: &[u8]) -> bool {
    if !bytes.starts_with(unpack::GZIP_MAGIC) {
        return bytes.starts_with(unpack::ZIP_MAGIC);
    }
    let mut archive = tar::Archive::new(flate2::read::GzDecoder::new(bytes).take(UNPACKED_LIMIT));
    for entry in archive
        .entries()
        .into_iter()
        .flatten()
        .map_while(Result::ok)
    {
        let path = String::from_utf8_lossy(&entry.path_bytes()).into_owned();
        if path.starts_with("package/") {
            return false;
        }
        if ["PKG-INFO", "pyproject.toml", "setup.py"].contains(&unpack::below_top_folder(&path)) {
            return true;
        }
    }
    false
}
