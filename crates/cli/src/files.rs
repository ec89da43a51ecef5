//! Reading what the user names, and writing so that a crash loses nothing.

use std::fs;
use std::io::{self, Read, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use mcp_vet_collect::decode;

const MEGABYTES_READ: u64 = 256;
pub(crate) const STANDARD_INPUT: &str = "standard input";
/// How the name of a file starts until it is whole.
const UNFINISHED: &str = ".writing-";

/// A file, or standard input for `-`.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let limit = (MEGABYTES_READ << 20) + 1;
    let outcome = match path == Path::new("-") {
        true => io::stdin().take(limit).read_to_end(&mut bytes),
        false => fs::File::open(path).and_then(|file| {
            bytes.reserve_exact(file.metadata()?.len().min(limit) as usize);
            file.take(limit).read_to_end(&mut bytes)
        }),
    };
    if outcome.with_context(|| format!("cannot read {}", path.display()))? as u64 == limit {
        bail!("{} is larger than {MEGABYTES_READ} MB", path.display());
    }
    Ok(bytes)
}

pub(crate) fn read_text(path: &Path) -> Result<String> {
    decode(&read(path)?).with_context(|| path.display().to_string())
}

/// Whether a target names a file or standard input, rather than being the text itself.
pub(crate) fn names_file(target: &str) -> bool {
    target == "-" || fs::metadata(target).is_ok_and(|found| !found.is_dir())
}

/// Replaces a file in one step: after a kill or on a full disk it has either the old content or the
/// new.
pub(crate) fn write_atomically(path: &Path, content: &[u8]) -> Result<()> {
    let write = || -> io::Result<()> {
        let folder = path
            .parent()
            .filter(|folder| !folder.as_os_str().is_empty())
            .unwrap_or(Path::new("."));
        fs::create_dir_all(folder)?;
        // `File::create` gives the usual permissions, which a published folder needs.
        let mut file = tempfile::Builder::new()
            .prefix(UNFINISHED)
            .make_in(folder, |path| fs::File::create_new(path))?;
        file.write_all(content)?;
        file.as_file().sync_data()?;
        file.persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}

/// Removes what a killed run was writing.
pub(crate) fn remove_unfinished(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().starts_with(UNFINISHED) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
