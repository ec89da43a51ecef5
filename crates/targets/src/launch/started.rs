//! What a launch line turned out to start.

use mcp_vet_engine::{Message, PackageRef, Subject, Unfollowed, UnfollowedKind, say};

use crate::shown;

const SERVERS_OF_ONE_LINE: usize = 100;
const UNFOLLOWED_NAMED: usize = 12;

#[derive(Default)]
pub(crate) struct Started {
    /// Each names something that can be checked.
    pub(crate) servers: Vec<Subject>,
    pub(crate) unfollowed: Vec<Unfollowed>,
    /// Why there is no server, where there is more to say than what was not followed.
    pub(crate) reason: Option<Message>,
    /// The paths of the scripts on this computer that it runs.
    pub(crate) scripts: Vec<String>,
    /// The packages that run with those.
    pub(crate) companions: Vec<PackageRef>,
    /// The words that are the launchers' own, and how each is shown. All others are values.
    pub(crate) public: Vec<(String, String)>,
    /// The variables that it sets.
    pub(crate) variables: Vec<(String, String)>,
}

impl From<Subject> for Started {
    fn from(server: Subject) -> Self {
        Self {
            servers: vec![server],
            ..Self::default()
        }
    }
}

impl From<Vec<Unfollowed>> for Started {
    fn from(unfollowed: Vec<Unfollowed>) -> Self {
        Self {
            unfollowed,
            ..Self::default()
        }
    }
}

impl FromIterator<Self> for Started {
    fn from_iter<I: IntoIterator<Item = Self>>(parts: I) -> Self {
        parts.into_iter().fold(Self::default(), Self::and)
    }
}

impl Started {
    pub(crate) fn unfollowed(kind: UnfollowedKind, name: &str) -> Self {
        vec![shown::unfollowed(kind, name)].into()
    }

    /// For a launcher that is given something that names no package.
    pub(super) fn nothing_to_check(launcher: &str, reason: Message) -> Self {
        Self {
            reason: Some(reason),
            ..Self::unfollowed(UnfollowedKind::Command, launcher)
        }
    }

    pub(crate) fn and(mut self, other: impl Into<Self>) -> Self {
        let other = other.into();
        self.servers.extend(other.servers);
        self.unfollowed.extend(other.unfollowed);
        self.reason = self.reason.or(other.reason);
        self.scripts.extend(other.scripts);
        self.companions.extend(other.companions);
        self.public.extend(other.public);
        self.variables.extend(other.variables);
        self
    }

    pub(crate) fn showing(mut self, word: &str, shown: &str) -> Self {
        self.public.push((word.to_owned(), shown.to_owned()));
        self
    }

    /// Its servers, each with all that was not followed. Without any, one subject that says why.
    pub(crate) fn subjects(&self) -> Vec<Subject> {
        let mut servers = crate::distinct(self.servers.clone());
        for server in &mut servers {
            if server.is_cloned {
                server.companions.clone_from(&self.companions);
            }
            withhold(server, &self.unfollowed);
        }
        if servers.len() > SERVERS_OF_ONE_LINE {
            let rest = unsupported(say::unsupported_too_many(SERVERS_OF_ONE_LINE));
            servers.splice(SERVERS_OF_ONE_LINE.., [rest]);
        }
        if servers.is_empty() && (self.reason.is_some() || !self.unfollowed.is_empty()) {
            let unchecked = servers.push_mut(Subject {
                companions: self.companions.clone(),
                ..unsupported(self.reason.clone().unwrap_or_else(|| self.local_reason()))
            });
            if self.reason.is_none() && self.scripts.is_empty() {
                unchecked.private.unfollowed.clone_from(&self.unfollowed);
            }
        }
        if let Some(first) = servers.first_mut() {
            first.private.scripts.clone_from(&self.scripts);
        }
        servers
    }

    /// All that it starts or changes besides a package that is checked anyway, as its surroundings.
    pub(crate) fn beside(self, own: Option<&PackageRef>) -> Subject {
        let mut found = Subject::default();
        let is_other = |package: &PackageRef| own.is_none_or(|it| !it.is_same_package(package));
        for mut server in self.servers {
            server.companions.append(&mut server.packages);
            server.companions.retain(is_other);
            if let Some(repository) = &server.repository {
                let source = shown::unfollowed(UnfollowedKind::Source, repository.path());
                server.unchecked_code.push(source);
            }
            found.endpoints.append(&mut server.endpoints);
            found.add_surroundings(server);
        }
        found
            .companions
            .extend(self.companions.into_iter().filter(is_other));
        withhold(&mut found, &self.unfollowed);
        found
    }

    fn local_reason(&self) -> Message {
        let of_kind = |kind| self.unfollowed.iter().find(|part| part.kind == kind);
        match of_kind(UnfollowedKind::LocalCode).or(of_kind(UnfollowedKind::Command)) {
            Some(program) => say::unsupported_local(&program.name),
            None => say::unsupported_entry(),
        }
    }
}

fn unsupported(reason: Message) -> Subject {
    Subject {
        unsupported: vec![reason],
        ..Subject::default()
    }
}

/// Notes parts that may change what a server runs. One is enough to withhold the mark.
pub(crate) fn withhold(server: &mut Subject, unfollowed: &[Unfollowed]) {
    for part in unfollowed {
        if server.unchecked_code.len() < UNFOLLOWED_NAMED && !server.unchecked_code.contains(part) {
            server.unchecked_code.push(part.clone());
        }
    }
}
