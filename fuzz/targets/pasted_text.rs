//! Whatever is pasted or saved in a file is understood, or refused with a reason.
#![no_main]

use mcp_vet_collect::{decode, resolve};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Err(reason) = decode(bytes).and_then(|text| resolve(&text)) {
        assert!(!reason.to_string().is_empty());
    }
});
