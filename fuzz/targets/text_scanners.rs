//! Every finding can be quoted and explained.
#![no_main]

use mcp_vet_detect::{Context, reveal, scan_readme, scan_tool_text};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let text = String::from_utf8_lossy(bytes);
    let context = Context {
        name: "convert",
        description: "Converts a unit.",
        siblings: &["convert", "send_mail"],
    };
    for finding in scan_tool_text(&text, context)
        .into_iter()
        .chain(scan_readme(&text))
    {
        let quote = text
            .get(finding.span.clone())
            .expect("a span on character boundaries");
        assert!(!reveal(quote).is_empty(), "{finding:?} quotes nothing");
    }
});
