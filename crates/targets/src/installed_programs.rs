//! An entry that starts a program by its name, and the line beside it that installs that program.

use mcp_vet_engine::{Origin, Subject, Unfollowed, UnfollowedKind};

use crate::launch::{is_called_after, withhold};

/// Makes one server of each such pair.
pub(crate) fn tie(mut subjects: Vec<Subject>) -> Vec<Subject> {
    let (mut used, mut tied) = (Vec::new(), Vec::new());
    let sources = Vec::from_iter(
        subjects
            .iter()
            .enumerate()
            .filter(|(_, it)| may_provide(it)),
    );
    for (place, entry) in subjects.iter().enumerate() {
        let Some(program) = program_of(entry) else {
            continue;
        };
        if let Some((source, provider)) = sources.iter().find(|(_, it)| provides(it, program)) {
            used.push(*source);
            tied.push((place, joined(entry, provider)));
        }
    }
    for (place, server) in tied {
        subjects[place] = server;
    }
    let others = (0..)
        .zip(subjects)
        .filter(|(place, _)| !used.contains(place));
    others.map(|(_, subject)| subject).collect()
}

/// The user has said where the program of an entry comes from.
pub(crate) fn tie_to_its_parts(entry: &mut Subject) {
    if entry.is_checkable() && !entry.private.unfollowed.is_empty() {
        let program = command_in(&entry.private.unfollowed);
        let is_provided = program.is_some_and(|program| provides(entry, program));
        take_on_unfollowed(entry, is_provided);
    }
}

fn command_in(unfollowed: &[Unfollowed]) -> Option<&str> {
    let first = unfollowed.first()?;
    (first.kind == UnfollowedKind::Command).then_some(&first.name)
}

fn program_of(entry: &Subject) -> Option<&str> {
    command_in(&entry.private.unfollowed).filter(|_| !entry.is_checkable())
}

/// Another entry of a configuration installs nothing.
fn may_provide(subject: &Subject) -> bool {
    let is_only_named = subject.setup.is_none() && subject.origin == Origin::User;
    subject.name.is_none() && (subject.private.installs || is_only_named)
}

fn provides(subject: &Subject, program: &str) -> bool {
    let packages = subject.packages.iter().map(|package| package.name());
    let repository = subject.repository.iter().map(|it| it.path());
    packages
        .chain(repository)
        .any(|name| is_called_after(name, program))
}

fn joined(entry: &Subject, provider: &Subject) -> Subject {
    let mut server = Subject {
        name: entry.name.clone(),
        setup: entry.setup.clone(),
        private: entry.private.clone(),
        ..provider.clone()
    };
    server.add_surroundings(entry.clone());
    take_on_unfollowed(&mut server, true);
    server
}

fn take_on_unfollowed(server: &mut Subject, is_provided: bool) {
    let unfollowed = std::mem::take(&mut server.private.unfollowed);
    withhold(server, &unfollowed[usize::from(is_provided)..]);
    if is_provided {
        server.unsupported.clear();
    }
}
