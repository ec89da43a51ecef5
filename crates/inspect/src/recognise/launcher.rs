//! Whether a package without tools of its own only starts a native program.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{Capability, CapabilityId};
use regex::Regex;

use crate::files::manifest::Manifest;
use crate::files::{Content, paths};
use crate::pattern;
use crate::program::Program;

/// How programs for Linux, macOS and Windows start.
const EXECUTABLE_STARTS: &[&[u8]] = &[b"\x7fELF", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe", b"MZ"];

/// As the packages do that each carry a program for one platform.
pub(super) fn names_platform(name: &str) -> bool {
    static PLATFORM: LazyLock<Regex> =
        pattern!("(?i-u)(linux|darwin|macos|win32|windows)[-_](x64|x86|amd64|arm64|aarch64)");
    PLATFORM.is_match(name)
}

pub(super) fn launches_binary(program: &Program, manifest: &Manifest, can: &[Capability]) -> bool {
    let ships_program = program.shipped.iter().any(|(path, content)| {
        let is_library =
            ["node", "so", "dll", "dylib", "pyd", "class"].contains(&paths::extension(path));
        let is_executable = |bytes: &[u8]| EXECUTABLE_STARTS.iter().any(|it| bytes.starts_with(it));
        matches!(content, Content::Binary(bytes) if is_executable(bytes)) && !is_library
    });
    let mut dependencies = manifest.dependencies.iter();
    let depends_on_program = dependencies.any(|dependency| names_platform(&dependency.name));
    let runs_commands = can.iter().any(|it| it.id == CapabilityId::RunsCommands);
    // A launcher that downloads its program, or works out the name of the package that has it.
    let picks_platform = || {
        program
            .texts()
            .any(|text| ["arch", "machine"].contains(&text) || names_platform(text))
    };
    ships_program || depends_on_program || (runs_commands && picks_platform())
}
