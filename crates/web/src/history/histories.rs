//! Stored rows as one history a server.
//!
//! A row's key is its server's [names](super::names), a line each, so that a check need not read
//! the other rows. Release 0.1 had a row for each target, under that target. Such rows are joined
//! whenever they are read, and stored anew with the next write.

use mcp_vet_engine::ServerId;
use mcp_vet_engine::history::{Fingerprint, History};
use mcp_vet_engine::report::Report;
use serde::{Deserialize, Serialize};

use super::names::{self, ASKED, Names};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub key: String,
    pub text: String,
}

/// A key, and its new text or else none to delete it.
pub type Write = (String, Option<String>);

#[derive(Clone, Debug)]
pub enum Pick {
    All,
    /// By any of its targets.
    Server(ServerId),
    /// By its key.
    Unreadable(String),
}

#[derive(Clone, Debug)]
pub struct Server {
    pub history: History,
    names: Names,
    /// The rows that it was read from.
    keys: Vec<String>,
    is_changed: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Histories {
    pub servers: Vec<Server>,
    /// Rows that are damaged, or of a newer format. Only the user deletes them.
    pub unreadable: Vec<Row>,
    added_unreadable: Vec<Write>,
}

fn names_in(key: &str) -> Option<impl Iterator<Item = &str>> {
    let lines = key.lines().filter(|line| !line.is_empty());
    key.starts_with(ASKED).then_some(lines)
}

impl Row {
    /// What its key says of the server.
    pub fn title(&self) -> &str {
        let first = self.key.lines().next().unwrap_or_default();
        first.trim_start_matches(ASKED)
    }
}

impl Server {
    fn read(Row { key, text }: &Row) -> Option<Self> {
        let history = History::parse(text).ok()?;
        let mut names: Names = history.results().iter().flat_map(names::of).collect();
        names.extend(names_in(key).into_iter().flatten().map(str::to_owned));
        (!history.results().is_empty()).then(|| Self {
            history,
            names,
            keys: vec![key.clone()],
            is_changed: false,
        })
    }

    pub fn is_asked_by(&self, id: &ServerId) -> bool {
        self.names.contains(&names::asked(id))
    }

    fn key(&self) -> String {
        Vec::from_iter(self.names.iter().map(String::as_str)).join("\n")
    }
}

impl Histories {
    /// The rows that must be read before a result with these names is recorded.
    pub fn keys_for(names: &Names, mut keys: Vec<String>) -> Vec<String> {
        // An old key does not tell whose it is.
        if keys.iter().all(|key| names_in(key).is_some()) {
            keys.retain(|key| {
                names_in(key)
                    .into_iter()
                    .flatten()
                    .any(|name| names.contains(name))
            });
        }
        keys
    }

    pub fn open(rows: Vec<Row>) -> Self {
        let mut histories = Self::default();
        for row in rows {
            match Server::read(&row) {
                Some(server) => _ = histories.join(server),
                None => histories.unreadable.push(row),
            }
        }
        histories
    }

    /// A result can show that several histories are those of one server.
    fn join(&mut self, mut server: Server) -> &mut Server {
        let is_same = |other: &Server, one: &Server| !other.names.is_disjoint(&one.names);
        while let Some(index) = self
            .servers
            .iter()
            .position(|other| is_same(other, &server))
        {
            let mut known = self.servers.swap_remove(index);
            known.history.join(server.history);
            known.names.extend(server.names);
            known.keys.extend(server.keys);
            known.is_changed |= server.is_changed;
            server = known;
        }
        self.servers.push_mut(server)
    }

    /// Adds a result to its server's history, which may add a warning to it.
    pub fn record(&mut self, report: &mut Report, fingerprint: Fingerprint) -> History {
        let server = self.join(Server {
            history: History::default(),
            names: names::of(report),
            keys: Vec::new(),
            is_changed: true,
        });
        server.history.record_or_renew(report);
        server.history.set_fingerprint(fingerprint);
        server.history.clone()
    }

    /// Takes in what was imported, or deleted by mistake.
    pub fn add(&mut self, other: Self) {
        for row in other.unreadable {
            if self.unreadable.iter().all(|known| known.text != row.text) {
                // Its own key may be that of a readable row by now.
                let is_taken =
                    |key: &String| self.servers.iter().any(|server| server.keys.contains(key));
                let key = self.free(row.key, &is_taken);
                self.added_unreadable
                    .push((key.clone(), Some(row.text.clone())));
                self.unreadable.push(Row { key, ..row });
            }
        }
        for server in other.servers {
            self.join(Server {
                keys: Vec::new(),
                is_changed: true,
                ..server
            });
        }
    }

    /// What is picked, and the writes that delete it. They need no room, so they also work where
    /// the storage is full.
    pub fn take(mut self, pick: &Pick) -> (Self, Vec<Write>) {
        self.servers.retain(|server| match pick {
            Pick::All => true,
            Pick::Server(id) => server.is_asked_by(id),
            Pick::Unreadable(_) => false,
        });
        self.unreadable.retain(|row| match pick {
            Pick::All => true,
            Pick::Server(_) => false,
            Pick::Unreadable(key) => row.key == *key,
        });
        let keys = self.servers.iter().flat_map(|server| &server.keys);
        let keys = keys.chain(self.unreadable.iter().map(|row| &row.key));
        let writes = keys.map(|key| (key.clone(), None)).collect();
        (self, writes)
    }

    /// The key, lengthened until it overwrites no unreadable row.
    fn free(&self, mut key: String, is_taken: &dyn Fn(&String) -> bool) -> String {
        while is_taken(&key) || self.unreadable.iter().any(|row| row.key == key) {
            key.push('\n');
        }
        key
    }

    /// What brings the storage up to date. Deletions come first.
    pub fn writes(&self) -> Vec<Write> {
        let (mut deletions, mut additions) = (Vec::new(), self.added_unreadable.clone());
        for server in &self.servers {
            let key = self.free(server.key(), &|_| false);
            if server.is_changed || server.keys != [key.clone()] {
                deletions.extend(server.keys.iter().map(|old| (old.clone(), None)));
                let text = serde_json::to_string(&server.history).unwrap_or_default();
                additions.push((key, Some(text)));
            }
        }
        deletions.extend(additions);
        deletions
    }
}
