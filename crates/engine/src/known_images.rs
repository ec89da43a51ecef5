//! Well-known images of MCP servers, and the repositories that they are built from.
//!
//! `data/images.tsv` has an image, its repository and perhaps a folder on each line. The names
//! come from Docker's catalogue of MCP servers (docker/mcp-registry, MIT).

use std::sync::LazyLock;

use crate::Ecosystem;
use crate::{PackageRef, RepositoryRef};

const TABLE: &str = include_str!("../data/images.tsv");

struct Row {
    image: &'static str,
    repository: &'static str,
    folder: Option<&'static str>,
}

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| TABLE.lines().filter_map(row).collect());

fn row(line: &'static str) -> Option<Row> {
    let mut cells = line.split('\t');
    Some(Row {
        image: cells.next()?,
        repository: cells.next()?,
        folder: cells.next(),
    })
}

fn last_segment(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    ROWS.iter().map(|row| row.image)
}

/// The repository and the folder that a well-known image is built from.
pub fn source_of(image: &PackageRef) -> Option<(RepositoryRef, Option<String>)> {
    let row = ROWS.iter().find(|row| row.image == image.name())?;
    let repository = RepositoryRef::try_from(row.repository.to_owned()).ok()?;
    Some((repository, row.folder.map(str::to_owned)))
}

/// The well-known images that are built from one folder of a repository.
pub fn built_from(repository: &RepositoryRef, folder: Option<&str>) -> Vec<PackageRef> {
    let address = repository.to_string();
    let own: Vec<_> = ROWS
        .iter()
        .filter(|row| row.repository.eq_ignore_ascii_case(&address))
        .collect();
    // Where several rows name no folder, each image is called after its own.
    let is_shared = own.iter().filter(|row| row.folder.is_none()).count() > 1;
    let fits = |row: &&Row| match row.folder {
        None if is_shared => folder.map(last_segment) == Some(last_segment(row.image)),
        stated => stated == folder,
    };
    let image = |row: &Row| PackageRef::new(Ecosystem::Oci, row.image, None);
    own.into_iter().filter(fits).filter_map(image).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_image_belongs_to_its_own_folder_of_a_shared_repository() {
        let servers = RepositoryRef::new("github.com", "modelcontextprotocol/servers").unwrap();
        let found = built_from(&servers, Some("src/filesystem"));
        assert_eq!(
            found.iter().map(PackageRef::name).collect::<Vec<_>>(),
            ["docker.io/mcp/filesystem"]
        );
        assert_eq!(source_of(&found[0]), Some((servers.clone(), None)));
        assert_eq!(built_from(&servers, None), []);
    }
}
