//! Endpoint URLs, with their secrets taken off.

use std::sync::LazyLock;

use regex::Regex;
use url::Url;

use crate::address;
use crate::secrets::{self, pattern};

const URL_BYTES: usize = 2000;

/// `${NAME:-default}`, as clients expand it.
static WITH_DEFAULT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\$\{(\w+):-([^}]*)\}"));

/// A published URL, without user info, query and fragment. One with `{variables}` keeps them.
pub(crate) fn clean(url: &str) -> Option<String> {
    let url = url.trim();
    let (scheme, rest) = url.split_once("://").filter(|_| url.len() <= URL_BYTES)?;
    let scheme = scheme.to_ascii_lowercase();
    if !matches!(scheme.as_str(), "http" | "https") {
        return None;
    }
    let bare = format!(
        "{scheme}://{}",
        host_and_path(rest, Url::parse(url).is_ok())?
    );
    if bare.contains(['{', '<']) {
        // A default can be a secret.
        let bare = WITH_DEFAULT.replace_all(&bare, "$${$1}");
        return bare
            .chars()
            .all(|c| c.is_ascii_graphic())
            .then(|| bare.into_owned());
    }
    let parsed = Url::parse(&bare).ok().filter(Url::has_host)?;
    Some(address::without_secrets(parsed).into())
}

fn host_and_path(after_scheme: &str, is_valid_url: bool) -> Option<&str> {
    if !is_valid_url {
        // A password may hold characters that would end the authority.
        return after_scheme.rsplit('@').next()?.split(['?', '#']).next();
    }
    let without_query = after_scheme.split(['?', '#']).next()?;
    let authority = without_query.split('/').next()?;
    Some(&without_query[authority.rfind('@').map_or(0, |at| at + 1)..])
}

/// A URL that the user gave. Some hosts put the user's key into the path or the host's name.
pub(crate) fn clean_private(url: &str) -> Option<String> {
    // Where the variable is the whole address, its default is the server.
    let url = match WITH_DEFAULT.captures(url) {
        Some(variable) if url.starts_with(&variable[0]) => {
            url.replacen(&variable[0], &variable[2], 1)
        }
        _ => url.to_owned(),
    };
    let url = clean(&url)?;
    let (scheme, rest) = url.split_once("://")?;
    let (host, path) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
    let labels = host
        .split('.')
        .map(|label| match secrets::may_be_public_name(label) {
            true => label,
            false => secrets::MASK,
        });
    let host = labels.collect::<Vec<_>>().join(".");
    Some(format!("{scheme}://{host}{}", secrets::mask(path)))
}
