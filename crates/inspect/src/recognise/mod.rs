//! The third step: what is found in a program. Nothing here knows any language's syntax.

mod delegates;
mod fold;
mod tools;

use mcp_vet_engine::facts::{ArchiveProblem, ArchiveReading, Coverage, Reading};

use crate::files::manifest::{Declared, Manifest};
use crate::program::Program;

pub(crate) fn recognise(program: &Program, manifest: Manifest) -> Result<Reading, ArchiveProblem> {
    let found = tools::find(program, &manifest)?;
    let declared = manifest.declared.as_ref();
    let delegates = match declared.and_then(Declared::launched_package) {
        Some(package) => vec![package.to_owned()],
        None if found.tools.is_empty() => delegates::delegates(&manifest, program),
        None => Vec::new(),
    };
    let launches_binary = declared.is_some_and(Declared::is_binary);
    let unparsed = program.files().filter(|file| file.has_syntax_error);
    let coverage = Coverage {
        files_read: program.files().count() as u32,
        unparsed: unparsed.map(|file| file.path.to_owned()).collect(),
        partly_computed: found.partly_computed,
    };
    let mut reading = Reading::from(ArchiveReading {
        tools: found.tools,
        instructions: found.instructions,
        readme: manifest.readme,
        delegates,
        coverage,
    });
    reading.identity = manifest.identity;
    reading.launches_binary = launches_binary;
    reading.bundled = manifest.bundled;
    Ok(reading)
}
