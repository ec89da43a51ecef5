//! Reads the server in a folder of this computer.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use mcp_vet_collect::decode;
use mcp_vet_collect::{Given, is_declaration};
use mcp_vet_engine::facts::Document;
use mcp_vet_engine::likeliest_source_files;

use crate::files;

/// Its source, its manifests and its README, without what Git ignores.
pub(super) fn read(folder: &Path) -> Result<Given> {
    let folder = folder
        .canonicalize()
        .with_context(|| format!("cannot read {}", folder.display()))?;
    let mut tree = Vec::new();
    for entry in ignore::WalkBuilder::new(&folder).require_git(false).build() {
        let entry = entry?;
        if entry.file_type().is_some_and(|kind| kind.is_file()) {
            tree.push((within(&folder, entry.path()), entry.metadata()?.len()));
        }
    }
    let mut paths = likeliest_source_files(&tree, "");
    let describes = |path: &&String| {
        !path.contains('/') && (is_declaration(path) || path.eq_ignore_ascii_case("README.md"))
    };
    paths.extend(tree.iter().map(|(path, _)| path).filter(describes).cloned());
    paths.sort();
    paths.dedup();
    let document = |path: String| {
        let text = decode(&files::read(&folder.join(&path))?).with_context(|| path.clone())?;
        Ok(Document { path, text })
    };
    let files = paths.into_iter().map(document).collect::<Result<_>>()?;
    Ok(Given::Folder {
        name: folder.display().to_string(),
        files,
        clone: clone_of(&folder),
    })
}

pub(super) fn within(root: &Path, path: &Path) -> String {
    let parts = path
        .strip_prefix(root)
        .unwrap_or(path)
        .iter()
        .map(|part| part.to_string_lossy());
    parts.collect::<Vec<_>>().join("/")
}

/// Git's configuration is read as text, since running Git would obey a stranger's checkout.
fn clone_of(folder: &Path) -> Option<(String, String)> {
    let root = folder
        .ancestors()
        .find(|above| above.join(".git").exists())?;
    let configuration = fs::read_to_string(root.join(".git/config")).ok()?;
    let (_, origin) = configuration.split_once("[remote \"origin\"]")?;
    let address = origin
        .lines()
        .find_map(|line| line.trim().strip_prefix("url = "))?;
    Some((address.to_owned(), within(root, folder)))
}
