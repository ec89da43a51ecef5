//! What a path in an archive says about its file.

/// Tests, examples and vendored packages define tools only when the server's code imports them.
pub(crate) use mcp_vet_engine::is_beside_the_server as is_aside;

/// Whether the path is usual for code that builds or releases a package.
pub(crate) fn is_script(path: &str) -> bool {
    let (folder, name) = split(path);
    folder
        .split('/')
        .any(|folder| ["script", "scripts"].contains(&folder))
        || name.contains(".config.")
        || name == "setup.py"
}

pub(crate) fn is_wheel_metadata(path: &str) -> bool {
    matches!(path.split_once('/'), Some((folder, "METADATA")) if folder.ends_with(".dist-info"))
}

pub(crate) fn below_top_folder(path: &str) -> &str {
    let path = path.trim_start_matches("./");
    path.split_once(['/', '\\']).map_or(path, |(_, rest)| rest)
}

/// The folder and the file's name.
pub(crate) fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// The folder, then those around it, up to the root.
pub(crate) fn ancestors(folder: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(folder), |folder| {
        (!folder.is_empty()).then(|| split(folder).0)
    })
}

pub(crate) fn extension(path: &str) -> &str {
    split(path)
        .1
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// Resolves `.` and `..`, which cannot leave the archive.
pub(crate) fn normalize(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    parts.join("/")
}
