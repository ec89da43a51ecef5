//! What a path in an archive says about its file.

/// Folders that hold something other than the server.
const ASIDE_FOLDERS: &[&str] = &[
    "__fixtures__",
    "__mocks__",
    "__snapshots__",
    "__test__",
    "__tests__",
    "bench",
    "benchmarks",
    "coverage",
    "demo",
    "demos",
    "e2e",
    "eval",
    "evals",
    "example",
    "examples",
    "fixtures",
    "mocks",
    "node_modules",
    "sample",
    "samples",
    "site-packages",
    "test",
    "testdata",
    "tests",
];
const ASIDE_MARKS: &[&str] = &[
    ".test.",
    ".spec.",
    ".example.",
    ".stories.",
    ".d.ts",
    ".d.mts",
    ".d.cts",
    "-lock.json",
];

/// Tests, examples and vendored packages. They count only when the server's code imports them.
pub(crate) fn is_aside(path: &str) -> bool {
    let (folder, name) = split(path);
    // Tools about tests or samples are often filed as `tools/tests/…`.
    let mut folders = folder.split('/').take_while(|folder| *folder != "tools");
    folders.any(|folder| ASIDE_FOLDERS.contains(&folder))
        || folder
            .split('/')
            .any(|folder| folder.starts_with("__") && ASIDE_FOLDERS.contains(&folder))
        || ["docs/", "doc/"].iter().any(|top| path.starts_with(top))
        || ASIDE_MARKS.iter().any(|mark| name.contains(mark))
        || name == "conftest.py"
        || (!folder.contains("tools") && (name.starts_with("test_") || name.ends_with("_test.py")))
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
