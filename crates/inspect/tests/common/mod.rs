//! Builds archives in memory.
#![allow(dead_code, reason = "each test file uses only some of these")]

use std::io::{Cursor, Write};

use flate2::{Compression, write::GzEncoder};
use mcp_vet_engine::facts::{ArchiveProblem, ArchiveReading, Tool};
use mcp_vet_inspect::{JAVASCRIPT, PYTHON, read_archive};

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

pub(crate) fn read(archive: &[u8]) -> Result<ArchiveReading, ArchiveProblem> {
    read_archive(archive, None, &[JAVASCRIPT, PYTHON])
}

pub(crate) fn package(files: &[(&str, &str)]) -> ArchiveReading {
    read(&tarball("package", files)).expect("a readable archive")
}

/// Each tool as `name: description`.
pub(crate) fn listed(reading: &ArchiveReading) -> Vec<String> {
    reading
        .tools
        .iter()
        .map(|tool| format!("{}: {}", tool.name(), tool.description()))
        .collect()
}

pub(crate) fn texts(reading: &ArchiveReading) -> Vec<&str> {
    reading
        .instructions
        .iter()
        .map(|text| text.text.as_str())
        .collect()
}

pub(crate) fn properties(tool: &Tool) -> &serde_json::Value {
    &tool.definition["inputSchema"]["properties"]
}
