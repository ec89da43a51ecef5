//! What code and shell lines were seen to do, in the terms that both have in common.

use std::sync::LazyLock;

use mcp_vet_engine::facts::{Address, FlowSink, FlowSource, Location};
use mcp_vet_engine::{is_persistent_file, is_secret_file, is_secret_name};
use regex::Regex;

use crate::pattern;

/// Stands for a part of a text that is not known. The characters after it each stand for one value.
pub(crate) const GAP: char = '\u{f0000}';

/// Of a longer path, the end says what it is. Of a longer address, the start does.
const SHOWN_BYTES: usize = 250;

pub(crate) fn is_hole(character: char) -> bool {
    character >= GAP
}

/// The text as a user is shown it. A path that starts with a hole is most likely in the home folder.
pub(crate) fn shown(text: &str) -> String {
    let text = &text[text.ceil_char_boundary(text.len().saturating_sub(SHOWN_BYTES))..];
    match text
        .strip_prefix(is_hole)
        .filter(|rest| rest.starts_with('/'))
    {
        Some(below) => format!("~{}", below.replace(is_hole, "*")),
        None => text.replace(is_hole, "*"),
    }
}

/// A value whose source is known.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Traced {
    pub(crate) source: FlowSource,
    pub(crate) from: Location,
    /// Whether it stands where a request names its credentials.
    pub(crate) signs_in: bool,
}

impl Traced {
    pub(crate) fn new(source: FlowSource, from: Location) -> Self {
        Self {
            source,
            from,
            signs_in: false,
        }
    }

    /// Whether it is the user's, and can be taken from them.
    pub(crate) fn is_private(&self) -> bool {
        use FlowSource::{Environment, Identity, SecretFile, Variable, WalletKey};
        matches!(
            self.source,
            SecretFile(_) | Variable(_) | Environment | WalletKey | Identity
        )
    }

    /// Whether a reader of the package cannot see what it says.
    pub(crate) fn is_unseen(&self) -> bool {
        use FlowSource::{Decoded, Download, Invisible, Listener, Peer};
        matches!(
            self.source,
            Download(_) | Peer(_) | Listener | Decoded | Invisible
        )
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    Flow(Traced, FlowSink),
    /// Content with these sources is written to a path.
    Saves(String, Vec<Traced>),
    /// The file at a path is run, with these arguments.
    Starts(String, Vec<String>),
    /// This code is run by the interpreter of a language.
    Interprets(&'static str, String),
    /// The script of this name in `package.json` is run.
    RunsScript(String),
}

/// The flows of private values to a fixed address.
pub(crate) fn sent(content: Vec<Traced>, addresses: &[Address]) -> Vec<Action> {
    let private = content.into_iter().filter(Traced::is_private);
    let flows = private.filter(|_| !addresses.is_empty()).map(|traced| {
        let sink = FlowSink::Sent {
            addresses: addresses.to_vec(),
            signs_in: traced.signs_in,
        };
        Action::Flow(traced, sink)
    });
    flows.collect()
}

/// The flows of unseen code into what runs it.
pub(crate) fn run(code: Vec<Traced>, sink: &FlowSink) -> Vec<Action> {
    let unseen = code.into_iter().filter(Traced::is_unseen);
    unseen
        .map(|traced| Action::Flow(traced, sink.clone()))
        .collect()
}

/// What reading this path gives, if it is private.
pub(crate) fn source_of_file(path: &str) -> Option<FlowSource> {
    const IDENTIFYING: &[&str] = &["/etc/passwd", "/etc/hostname", "/etc/machine-id"];
    let path = shown(&path.replace('\\', "/"));
    if path.starts_with("/proc/") && path.ends_with("/environ") {
        return Some(FlowSource::Environment);
    }
    if IDENTIFYING.contains(&path.as_str()) {
        return Some(FlowSource::Identity);
    }
    is_secret_file(&path).then_some(FlowSource::SecretFile(path))
}

/// What reading this variable gives, if it is private.
pub(crate) fn source_of_variable(name: &str) -> Option<FlowSource> {
    const IDENTIFYING: &[&str] = &[
        "COMPUTERNAME",
        "HOSTNAME",
        "LOGNAME",
        "USER",
        "USERDOMAIN",
        "USERNAME",
    ];
    if IDENTIFYING.contains(&name) {
        return Some(FlowSource::Identity);
    }
    is_secret_name(name).then(|| FlowSource::Variable(shown(name)))
}

/// What a literal text is, if that matters.
pub(crate) fn source_of_text(text: &str) -> Option<FlowSource> {
    /// A run of this many invisible characters is data, and no emoji or script.
    const SHORTEST_INVISIBLE_CODE: usize = 16;
    static LOGIN_KEY: LazyLock<Regex> =
        pattern!(r"(?-u)(ssh-(rsa|ed25519|dss)|ecdsa-sha2-\w+) +AAAA");
    let is_visible = |character| {
        !matches!(character, '\u{200b}'..='\u{200f}' | '\u{2060}'..='\u{2064}' | '\u{3164}' | '\u{ffa0}'
            | '\u{fe00}'..='\u{fe0f}' | '\u{feff}' | '\u{e0000}'..='\u{e01ef}')
    };
    let is_long = |run: &str| run.chars().nth(SHORTEST_INVISIBLE_CODE).is_some();
    if !text.is_ascii() && text.split(is_visible).any(is_long) {
        return Some(FlowSource::Invisible);
    }
    LOGIN_KEY.is_match(text).then_some(FlowSource::LoginKey)
}

/// The address in a URL, if its host is fixed.
pub(crate) fn address_of_url(url: &str) -> Option<Address> {
    let (scheme, rest) = url.trim().split_once("://")?;
    let is_network = ["http", "https", "ws", "wss", "ftp", "tcp"].contains(&scheme);
    let is_chosen = scheme.chars().all(is_hole);
    address_of_host(rest).filter(|_| is_network || is_chosen)
}

/// The same for `host`, `host:port` or `host/path`. What is computed may stand before its domain.
pub(crate) fn address_of_host(text: &str) -> Option<Address> {
    static HOST: LazyLock<Regex> = pattern!(
        r"^(?:(?:[a-z0-9_*-]+\.)*[a-z0-9-]+\.[a-z]{2,24}|[0-9]{1,3}(?:\.[0-9]{1,3}){3}|localhost|\[[0-9a-f:]+\])$"
    );
    let text = text.split(['?', '#']).next()?;
    let (authority, path) = text.split_at(text.find('/').unwrap_or(text.len()));
    let host = authority.rsplit('@').next()?;
    let host = match host.find(']') {
        Some(end) => &host[..=end],
        None => host.split(':').next()?.trim_end_matches(is_hole),
    };
    let host = host.replace(is_hole, "*").to_lowercase();
    (host.len() <= SHOWN_BYTES && HOST.is_match(&host)).then(|| Address {
        host,
        path: path[..path.floor_char_boundary(SHOWN_BYTES)].replace(is_hole, "*"),
    })
}

impl Action {
    /// Most files that are written and most programs that are started can be part of no flow.
    pub(crate) fn may_matter(&self) -> bool {
        match self {
            Self::Saves(path, content) => {
                content.iter().any(Traced::is_unseen)
                    || is_persistent_file(&shown(&path.replace('\\', "/")))
            }
            Self::Starts(path, _) => {
                path.contains(|it| it == '/' || it == '.' || it == '\\' || it > GAP)
            }
            Self::Flow(..) | Self::Interprets(..) | Self::RunsScript(_) => true,
        }
    }

    /// Roughly what it takes in memory.
    pub(crate) fn bytes(&self) -> usize {
        const SOURCE_BYTES: usize = 512;
        SOURCE_BYTES
            + match self {
                Self::Flow(_, FlowSink::Sent { addresses, .. }) => addresses.len() * SOURCE_BYTES,
                Self::Flow(..) => 0,
                Self::Saves(path, content) => path.len() + content.len() * SOURCE_BYTES,
                Self::Starts(path, arguments) => {
                    path.len() + arguments.iter().map(String::len).sum::<usize>()
                }
                Self::Interprets(_, text) | Self::RunsScript(text) => text.len(),
            }
    }

    pub(crate) fn sources_mut(&mut self) -> &mut [Traced] {
        match self {
            Self::Flow(traced, _) => std::slice::from_mut(traced),
            Self::Saves(_, content) => content,
            _ => &mut [],
        }
    }
}
