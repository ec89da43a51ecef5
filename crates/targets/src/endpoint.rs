//! Endpoint URLs, with their secrets taken off.

use std::sync::LazyLock;

use mcp_vet_engine::{Subject, UnfollowedKind};
use percent_encoding::percent_decode_str;
use regex_lite::Regex;
use url::Url;

use crate::{address, keys, launch, pattern, shown};

const URL_BYTES: usize = 2000;

/// `${NAME:-default}`, as clients expand it.
static WITH_DEFAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{(\w+):-([^}]*)\}"));
/// A name in a query, and a value of words, small numbers and versions.
static PLAIN_PAIR: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^[a-z][a-zA-Z_.-]{2,}(?:\[\])?(?:=(?:(?:[a-z]+|v?[0-9]{1,3})(?:[,_./:-]|$))*|=True|=False)?$",
    )
});

/// An address without user info and fragment, and the pairs of its query.
struct Parts<'u> {
    origin: String,
    path: String,
    pairs: Vec<&'u str>,
}

impl<'u> Parts<'u> {
    /// One with `{variables}` keeps them.
    fn of(url: &'u str) -> Option<Self> {
        let url = url.trim();
        let (scheme, rest) = url.split_once("://").filter(|_| url.len() <= URL_BYTES)?;
        let scheme = scheme.to_ascii_lowercase();
        if !matches!(scheme.as_str(), "http" | "https") {
            return None;
        }
        let rest = without_user(rest, Url::parse(url).is_ok())
            .split('#')
            .next()?;
        let (place, query) = rest.split_once('?').unwrap_or((rest, ""));
        let bare = format!("{scheme}://{place}");
        let bare = match bare.contains(['{', '<']) {
            // A default can be a secret.
            true => Some(WITH_DEFAULT.replace_all(&bare, "$${$1}").into_owned())
                .filter(|bare| bare.chars().all(|c| c.is_ascii_graphic()))?,
            false => address::without_secrets(Url::parse(&bare).ok().filter(Url::has_host)?).into(),
        };
        let host_start = scheme.len() + "://".len();
        let path_start = bare[host_start..].find('/').map(|slash| host_start + slash);
        let (origin, path) = bare.split_at(path_start.unwrap_or(bare.len()));
        Some(Self {
            origin: origin.to_owned(),
            path: path.to_owned(),
            pairs: query.split('&').filter(|pair| !pair.is_empty()).collect(),
        })
    }

    fn with(&self, path: &str, is_kept: impl Fn(&str) -> bool) -> String {
        let kept: Vec<_> = self
            .pairs
            .iter()
            .copied()
            .filter(|pair| is_kept(pair))
            .collect();
        let sign = if kept.is_empty() { "" } else { "?" };
        format!("{}{path}{sign}{}", self.origin, kept.join("&"))
    }
}

fn without_user(after_scheme: &str, is_valid_url: bool) -> &str {
    let authority = match is_valid_url {
        true => after_scheme.split(['/', '?', '#']).next(),
        // A password may hold characters that would end the authority.
        false => Some(after_scheme),
    };
    let at = authority.and_then(|authority| authority.rfind('@'));
    &after_scheme[at.map_or(0, |at| at + 1)..]
}

fn name_in(pair: &str) -> &str {
    pair.split('=').next().unwrap_or(pair)
}

fn is_plain(pair: &str) -> bool {
    let pair = percent_decode_str(pair).decode_utf8_lossy();
    PLAIN_PAIR.is_match(&pair) && !keys::names_credential(name_in(&pair)) && !keys::holds_key(&pair)
}

/// Without user info, query and fragment.
pub(crate) fn bare(url: &str) -> Option<String> {
    Parts::of(url).map(|parts| parts.with(&parts.path, |_| false))
}

pub(crate) fn origin(url: &str) -> Option<String> {
    Parts::of(url).map(|parts| parts.origin)
}

/// A URL that its publisher declares. Its query loses what the user is meant to fill in.
pub(crate) fn published(url: &str) -> Option<String> {
    let is_fixed = |pair: &str| {
        let is_graphic = pair.chars().all(|c| c.is_ascii_graphic());
        is_graphic && !pair.contains(['{', '<']) && !keys::names_credential(name_in(pair))
    };
    Parts::of(url).map(|parts| parts.with(&parts.path, is_fixed))
}

/// The server at a URL that the user gave. Some hosts put the user's key into its path or query.
pub(crate) fn subject(url: &str) -> Option<Subject> {
    // Where the variable is the whole address, its default is the server.
    let url = match WITH_DEFAULT.captures(url) {
        Some(variable) if url.starts_with(&variable[0]) => {
            url.replacen(&variable[0], &variable[2], 1)
        }
        _ => url.to_owned(),
    };
    let parts = Parts::of(&url)?;
    let public = parts.with(&keys::without(&parts.path), is_plain);
    let whole = parts.with(&parts.path, |_| true);

    let mut subject = Subject::default();
    // A credential only lets the user in. Any other value may choose the tools.
    let may_choose = |pair: &&&str| !is_plain(pair) && !keys::names_credential(name_in(pair));
    let unsent = |pair: &&str| {
        let name = pair
            .split_once('=')
            .map_or(shown::LEFT_OUT, |(name, _)| name);
        shown::unfollowed(UnfollowedKind::Query, name)
    };
    let unsent: Vec<_> = parts.pairs.iter().filter(may_choose).map(unsent).collect();
    launch::withhold(&mut subject, &unsent);
    let has_more = whole != public;
    subject.private.addresses = Vec::from_iter(has_more.then(|| (public.clone(), whole)));
    subject.endpoints.push(public);
    Some(subject)
}

/// Adds the server at such a URL to another's parts.
pub(crate) fn add(server: &mut Subject, endpoint: Subject) {
    launch::withhold(server, &endpoint.unchecked_code);
    server.endpoints.extend(endpoint.endpoints);
    server.private.addresses.extend(endpoint.private.addresses);
}
