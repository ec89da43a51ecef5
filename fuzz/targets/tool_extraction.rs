//! Any source file is read or refused, and every line that is reported is in its file.
//!
//! The input's first byte chooses the file's name, and the rest is its text.
#![no_main]

use mcp_vet_engine::facts::Document;
use mcp_vet_inspect::{ALL_LANGUAGES, read_source};

/// In the order of `seed.mjs`.
const PATHS: &[&str] = &[
    "a.js", "a.ts", "a.py", "a.go", "a.rs", "a.cs", "a.java", "api.json", "api.yaml",
];
/// An OpenAPI document is read only if code names it.
const LOADER: &str = "serve(load('api.json'), load('api.yaml'))";

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let Some((&choice, source)) = input.split_first() else {
        return;
    };
    let path = PATHS[usize::from(choice) % PATHS.len()];
    let source = String::from_utf8_lossy(source);
    let files = [(path, &*source), ("loader.js", LOADER)].map(|(path, text)| Document {
        path: path.into(),
        text: text.into(),
    });
    let Ok(reading) = read_source(files.into(), ALL_LANGUAGES) else {
        return;
    };
    let tools = reading.tools.into_iter();
    let capabilities = reading.capabilities.into_iter();
    let locations = tools
        .filter_map(|tool| tool.location)
        .chain(capabilities.flat_map(|capability| capability.locations))
        .chain(reading.unread.into_iter().map(|unread| unread.location))
        .chain(reading.stray.into_iter().map(|stray| stray.location));
    for location in locations {
        assert!((1..=source.split('\n').count()).contains(&(location.line as usize)));
    }
});
