//! Whatever is pasted or saved in a file is understood, or refused with a reason.
#![no_main]

use std::panic;

use mcp_vet_targets::{decode, resolve};

/// The workspace turns off a debug assertion of `idna_adapter`, but cargo-fuzz forces it on. Other
/// panics abort.
fn overlook_idna_assertion() {
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |failure| {
        if !failure
            .location()
            .is_some_and(|place| place.file().contains("idna_adapter"))
        {
            abort(failure);
        }
    }));
}

libfuzzer_sys::fuzz_target!(init: overlook_idna_assertion(), |bytes: &[u8]| {
    if let Ok(Err(reason)) = panic::catch_unwind(|| decode(bytes).and_then(|text| resolve(&text))) {
        assert!(!reason.to_string().is_empty(), "a refusal without a reason");
    }
});
