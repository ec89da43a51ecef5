//! Any bytes are read as an archive or refused, and a damaged one has a reason.
//!
//! Input that starts with `{` is the manifest of a bundle.
#![no_main]

use std::io::{Cursor, Write};

use mcp_vet_engine::facts::ArchiveProblem;
use mcp_vet_inspect::{ALL_LANGUAGES, languages_in, read_archive};
use zip::write::{SimpleFileOptions, ZipWriter};

fn bundle(manifest: &[u8]) -> Vec<u8> {
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive
        .start_file("manifest.json", stored)
        .expect("a valid path");
    archive.write_all(manifest).expect("writing to memory");
    archive.finish().expect("writing to memory").into_inner()
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let archive = match input {
        [b'{', ..] => bundle(input),
        _ => input.to_vec(),
    };
    assert!(languages_in(&archive).len() <= ALL_LANGUAGES.len());
    if let Err(ArchiveProblem::Damaged(reason)) = read_archive(&archive, None, ALL_LANGUAGES) {
        assert!(!reason.is_empty());
    }
});
