//! Endpoint URLs, with their secrets taken off.

use url::Url;

use crate::address;

/// The URL without user info, query and fragment. One with `{variables}` is kept as it is written.
pub(crate) fn clean(url: &str) -> Option<String> {
    let url = url.trim();
    let (scheme, rest) = url.split_once("://").filter(|_| url.len() <= 2000)?;
    let scheme = scheme.to_ascii_lowercase();
    if !matches!(scheme.as_str(), "http" | "https") {
        return None;
    }
    // A password may hold characters that would end the authority, so a URL that does not parse is
    // cut at its last `@`.
    let rest = match Url::parse(url) {
        Ok(_) => {
            let rest = rest.split(['?', '#']).next()?;
            &rest[rest[..rest.find('/').unwrap_or(rest.len())]
                .rfind('@')
                .map_or(0, |at| at + 1)..]
        }
        Err(_) => rest.rsplit('@').next()?.split(['?', '#']).next()?,
    };
    let bare = format!("{scheme}://{rest}");
    if bare.contains(['{', '<']) {
        // `${NAME:-default}` may have a secret as its default.
        let mut pieces = bare.split(":-");
        let start = pieces.next()?.to_owned();
        let bare = pieces.fold(start, |kept, piece| {
            kept + piece.find('}').map_or("", |end| &piece[end..])
        });
        return bare.chars().all(|c| c.is_ascii_graphic()).then_some(bare);
    }
    Url::parse(&bare)
        .ok()
        .filter(|url| url.has_host())
        .map(|url| address::without_secrets(url).into())
}

/// In a configuration or a command, some hosts also put the user's key into the path. It becomes a
/// variable.
pub(super) fn clean_configured(url: &str) -> Option<String> {
    let url = clean(url)?;
    let masked = url.split('/').enumerate().map(|(index, part)| {
        if index > 2 && looks_like_key(part) {
            "{secret}"
        } else {
            part
        }
    });
    Some(masked.collect::<Vec<_>>().join("/"))
}

/// A UUID, or a long run of letters and digits as no word has.
fn looks_like_key(segment: &str) -> bool {
    let is_uuid = segment.len() == 36
        && segment
            .bytes()
            .all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let is_random =
        |run: &str| run.len() >= 20 && run.bytes().filter(u8::is_ascii_digit).count() >= 2;
    is_uuid || segment.split(['-', '_', '.']).any(is_random)
}
