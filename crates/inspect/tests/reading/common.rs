//! Builds archives in memory.

use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use mcp_vet_engine::facts::{ArchiveProblem, Document, Reading, Tool};
use mcp_vet_inspect::{ALL_LANGUAGES, read_archive, read_source};

pub(crate) fn tarball(top: &str, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut tar = tar::Builder::new(GzEncoder::new(Vec::new(), Compression::fast()));
    for (path, content) in files {
        let mut header = tar::Header::new_gnu();
        header.set_size(content.as_ref().len() as u64);
        tar.append_data(
            &mut header,
            format!("{top}/{}", path.as_ref()),
            content.as_ref(),
        )
        .expect("a valid path");
    }
    tar.into_inner()
        .and_then(GzEncoder::finish)
        .expect("writing to memory")
}

pub(crate) fn wheel(files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (path, content) in files {
        zip.start_file(path.as_ref(), zip::write::SimpleFileOptions::default())
            .expect("a valid path");
        zip.write_all(content.as_ref()).expect("writing to memory");
    }
    zip.finish().expect("writing to memory").into_inner()
}

pub(crate) fn read(archive: &[u8]) -> Result<Reading, ArchiveProblem> {
    read_archive(archive, None, ALL_LANGUAGES)
}

pub(crate) fn package(files: &[(&str, &str)]) -> Reading {
    read(&tarball("package", files)).expect("a readable archive")
}

/// Each tool as `name: description`.
pub(crate) fn listed(reading: &Reading) -> Vec<String> {
    reading
        .tools
        .iter()
        .map(|tool| format!("{}: {}", tool.name(), tool.description()))
        .collect()
}

pub(crate) fn texts(reading: &Reading) -> Vec<&str> {
    reading
        .instructions
        .iter()
        .map(|text| text.text.as_str())
        .collect()
}

pub(crate) fn properties(tool: &Tool) -> &serde_json::Value {
    &tool.definition["inputSchema"]["properties"]
}

/// All that is found in an npm package of these files.
pub(crate) fn packed(files: &[(&str, &str)]) -> Reading {
    read_archive(&tarball("package", files), None, ALL_LANGUAGES).expect("a readable archive")
}

/// All that is found in a repository of these files.
pub(crate) fn repository(files: &[(&str, &str)]) -> Reading {
    let document = |&(path, text): &(&str, &str)| Document {
        path: path.into(),
        text: text.into(),
    };
    read_source(files.iter().map(document).collect(), ALL_LANGUAGES).expect("readable files")
}

/// Asserts that each source, as a file of this name, defines just the tool `tides`.
pub(crate) fn assert_each_gives_tides(path: &str, sources: impl IntoIterator<Item = String>) {
    for source in sources {
        let reading = repository(&[(path, &source)]);
        assert_eq!(listed(&reading), ["tides: Gives tides."], "{source}");
        assert_eq!(reading.unread, [], "{source}");
    }
}

/// The one tool that a file defines.
pub(crate) fn only_tool(path: &str, source: &str) -> Tool {
    let mut tools = repository(&[(path, source)]).tools;
    assert_eq!(tools.len(), 1, "{source}");
    tools.remove(0)
}
