//! The third step: what is found in a program. Nothing here knows any language's syntax.

mod action;
mod capabilities;
mod conclusion;
mod delegates;
mod flows;
mod fold;
mod launcher;
mod obfuscation;
mod runs;
mod shell;
mod stray;
mod tools;

use mcp_vet_engine::facts::{ArchiveProblem, Coverage, Location, Reading, Unread, UnreadReason};
use mcp_vet_engine::rules::DELEGATES_READ;

use crate::files::manifest::{Declared, Manifest};
use crate::languages::data::is_data;
use crate::program::Program;
pub(crate) use action::is_hole;
pub(crate) use flows::Flows;
pub(crate) use runs::Runs;
pub(crate) use stray::Sweep;

pub(crate) const UNREAD_LIMIT: usize = 50;

/// All but the stray text, which [`add_stray`] adds, and the flows, which [`Runs`] does.
pub(crate) fn recognise(flows: &mut Flows, manifest: &Manifest) -> Result<Reading, ArchiveProblem> {
    let program = flows.program();
    let found = tools::find(program, manifest)?;
    let unparsed = program.files().filter(|file| file.has_syntax_error);
    let coverage = Coverage {
        files_read: program.files().count() as u32,
        unparsed: unparsed.map(|file| file.path.to_owned()).collect(),
        partly_computed: found.partly_computed,
    };
    let mut reading = Reading {
        tools: found.tools,
        instructions: found.instructions,
        readme: manifest.readme.clone(),
        coverage,
        identity: manifest.identity.clone(),
        bundled: manifest.bundled.clone(),
        capabilities: capabilities::find(flows, &found.definitions),
        secrets: flows.secrets(),
        unread: unread_places(program, found.unread),
        install_code: manifest.install_code.clone(),
        ..Reading::default()
    };
    add_what_else_runs(&mut reading, program, manifest);
    Ok(reading)
}

pub(crate) fn add_stray(reading: &mut Reading, swept: Vec<stray::Swept>) {
    reading.stray = stray::outside_of(reading, swept);
}

fn unread_places(program: &Program, registrations: Vec<Location>) -> Vec<Unread> {
    let registrations = registrations.into_iter().map(|location| Unread {
        reason: UnreadReason::Registration,
        location,
    });
    registrations.chain(unread_files(program)).collect()
}

fn unread_files<'p>(program: &'p Program) -> impl Iterator<Item = Unread> + 'p {
    // Data that does not parse defines nothing, and is swept like any text.
    let broken = program
        .files()
        .filter(|file| file.has_syntax_error && !is_data(file.path));
    let broken = broken.map(|file| (UnreadReason::Syntax, file.path));
    let too_large = program
        .too_large
        .iter()
        .map(|&path| (UnreadReason::Size, path));
    broken.chain(too_large).map(|(reason, path)| Unread {
        reason,
        location: Location {
            file: path.to_owned(),
            line: 1,
        },
    })
}

/// A package without tools hands over to a dependency or to a native program. One with tools may
/// get more from a dependency.
fn add_what_else_runs(reading: &mut Reading, program: &Program, manifest: &Manifest) {
    let declared = manifest.declared.as_ref();
    reading.launch = declared.and_then(Declared::launch);
    reading.lock_files = declared.map(|it| it.lock_files.clone()).unwrap_or_default();
    if declared.is_some_and(Declared::is_binary) {
        return reading.launches_binary = true;
    }
    if !reading.tools.is_empty() {
        return reading
            .unread
            .extend(delegates::may_add_tools(manifest, program));
    }
    let mut delegates = delegates::delegates(manifest, program);
    delegates.retain(|name| !launcher::names_platform(name));
    reading.launches_binary = delegates.is_empty()
        && manifest.identity.is_some()
        && launcher::launches_binary(program, manifest, &reading.capabilities);
    let left_out = delegates.split_off(DELEGATES_READ.min(delegates.len()));
    reading.delegates = delegates;
    reading
        .unread
        .extend(left_out.into_iter().map(|name| Unread {
            reason: UnreadReason::Dependency(name),
            location: Location {
                file: manifest.path.clone(),
                line: 1,
            },
        }));
}
