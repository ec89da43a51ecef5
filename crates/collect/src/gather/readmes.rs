//! The READMEs that a visitor of a repository is shown.

use futures_util::join;
use mcp_vet_engine::Forge;
use mcp_vet_engine::facts::{Cause, Document, Outage, Source};

use super::files::{Files, inside, split};
use crate::sources::{Fetched, forge};

/// GitHub shows this one in place of the root's.
const SHOWN_FIRST: &str = ".github/README.md";
const LINK_BYTES: usize = 255;

/// Those of the server's folder and of the root.
pub(super) async fn of(files: &Files<'_>, folder: Option<&str>) -> Result<Vec<Document>, Outage> {
    let own = async {
        if folder.is_some() {
            in_folder(files, folder).await
        } else {
            Ok(None)
        }
    };
    let shown = async {
        match files.name.forge() {
            Some(Forge::GitHub) => document(files, SHOWN_FIRST).await,
            _ => Ok(None),
        }
    };
    let (own, root, shown) = join!(own, in_folder(files, None), shown);
    let mut readmes: Vec<_> = [own?, root?, shown?].into_iter().flatten().collect();
    readmes.dedup();
    Ok(readmes)
}

async fn in_folder(files: &Files<'_>, folder: Option<&str>) -> Fetched<Document> {
    if let Some(usual) = document(files, &inside(folder, "README.md")).await? {
        return Ok(Some(usual));
    }
    let tree = files.tree().await?;
    let places = if folder.is_some() {
        vec![folder]
    } else {
        vec![None, Some(".github"), Some("docs")]
    };
    let listed_in = |place| {
        tree.paths()
            .find(|path| split(path).0 == place && forge::is_readme(split(path).1))
    };
    let Some(path) = places.into_iter().find_map(listed_in) else {
        return Ok(None);
    };
    let vanished = Outage::new(Source::GithubRaw, Cause::Status(404));
    document(files, path).await?.ok_or(vanished).map(Some)
}

/// For a symbolic link the raw host gives the path that it leads to, and nothing marks it as one.
async fn document(files: &Files<'_>, path: &str) -> Fetched<Document> {
    let Some(text) = files.read(path).await? else {
        return Ok(None);
    };
    if let Some(target) = link_target(path, &text)
        && let Some(text) = files.read(&target).await?
    {
        return Ok(Some(Document { path: target, text }));
    }
    Ok(Some(Document {
        path: path.to_owned(),
        text,
    }))
}

fn link_target(link: &str, text: &str) -> Option<String> {
    let is_path =
        text.len() <= LINK_BYTES && text.contains(['.', '/']) && !text.contains(['\n', '#', ':']);
    let whole = is_path.then(|| inside(split(link).0, text))?;
    let mut segments = Vec::new();
    for segment in whole.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}
