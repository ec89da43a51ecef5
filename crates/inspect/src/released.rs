//! Functions that were released in another shape, and keep it.

use std::ops::ControlFlow;

use mcp_vet_engine::facts::{ArchiveProblem, ArchiveReading};

use crate::files::paths::below_top_folder;
use crate::files::unpack::{self, Container};
use crate::{Language, read_packed};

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
    read_packed(bytes, digest, languages).map(|reading| reading.archive)
}

/// Whether this looks like a wheel or an sdist. It unpacks no further than the entry that tells.
pub fn is_python_archive(bytes: &[u8]) -> bool {
    if Container::of(bytes) == Some(Container::Zip) {
        return true;
    }
    let mut is_sdist = false;
    // A damaged archive is judged by the entries before the damage.
    let _ = unpack::visit(bytes, &mut |entry| {
        let is_npm = entry.path.starts_with("package/");
        let name = below_top_folder(&entry.path);
        is_sdist = !is_npm && ["PKG-INFO", "pyproject.toml", "setup.py"].contains(&name);
        Ok(if is_npm || is_sdist {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        })
    });
    is_sdist
}
