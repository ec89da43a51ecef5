//! Any source file is read or refused, and a tool's line is in its file.
//!
//! Input that starts with `#` is Python, and with a tab TypeScript.
#![no_main]

use std::io::{Cursor, Write};

use mcp_vet_inspect::{JAVASCRIPT, PYTHON, read_archive};
use zip::write::{SimpleFileOptions, ZipWriter};

libfuzzer_sys::fuzz_target!(|source: &[u8]| {
    let path = match source.first() {
        Some(b'#') => "server.py",
        Some(b'\t') => "server.ts",
        _ => "server.js",
    };
    let mut archive = ZipWriter::new(Cursor::new(Vec::new()));
    let stored = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    archive.start_file(path, stored).expect("a valid path");
    archive.write_all(source).expect("writing to memory");
    let archive = archive.finish().expect("writing to memory").into_inner();
    let tools = read_archive(&archive, None, &[JAVASCRIPT, PYTHON])
        .into_iter()
        .flat_map(|reading| reading.tools);
    for location in tools.filter_map(|tool| tool.location) {
        assert!((1..=source.len() + 1).contains(&(location.line as usize)));
    }
});
