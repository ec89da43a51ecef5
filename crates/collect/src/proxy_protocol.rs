//! What the page and the proxy say to each other.
//!
//! `GET` or `POST {proxy}/relay/{source}/{path}` repeats a request to a source. `POST
//! {proxy}/probe` takes a [`ProbeRequest`] and gives a `Probe`. The [`OUTCOME_HEADER`] says whose
//! reply it is, so that a proxy's own 404 or 502 is never taken for the source's.

use mcp_vet_engine::facts::Source;
use serde::{Deserialize, Serialize};

/// Holds [`ANSWERED`] or [`FAILED`]. A reply without it is the proxy's own failure.
pub const OUTCOME_HEADER: &str = "x-mcp-vet-outcome";
/// The status and the body are the source's, or the probe's result.
pub const ANSWERED: &str = "answered";
/// The source failed, and the body is the `Cause`.
pub const FAILED: &str = "failed";
/// The source's headers that the relay passes on.
pub const PASSED_HEADERS: [&str; 2] = ["retry-after", "x-next-page"];

/// Asks the proxy to probe an endpoint.
#[derive(Debug, Serialize, Deserialize)]
pub struct ProbeRequest {
    /// The endpoint.
    pub url: String,
    /// How long the page can wait.
    pub seconds: Option<u64>,
}

/// The source that a relay request is for, if the page uses this route of it. GitHub's API is never
/// relayed: its limit is per visitor, and tokens must not pass through a proxy.
pub fn relayed_source(key: &str, method: &str, path: &str) -> Option<Source> {
    let (source, _) = crate::settings::keys().find(|(_, known)| *known == key)?;
    let path = path.split('?').next()?;
    let decoded = percent_encoding::percent_decode_str(path)
        .decode_utf8()
        .ok()?;
    if decoded.contains('\\')
        || decoded.split('/').any(|part| matches!(part, "." | ".."))
        || path.contains('#')
    {
        return None;
    }
    let parts: Vec<_> = path.split('/').collect();
    let known = match (source, method, parts.as_slice()) {
        (Source::Osv, "POST", ["v1", "querybatch"]) => true,
        (_, "POST", _) => false,
        (Source::Images, ..) => crate::sources::images::Route::parse(path).is_some(),
        (Source::Downloads, _, ["https" | "http", _, .., file]) => {
            mcp_vet_targets::names::mcpb::is_bundle(file)
        }
        (Source::GithubRaw, _, [_, _, _, .., file]) => crate::sources::is_file_of_interest(file),
        (Source::Gitlab, _, ["api", "v4", "projects", _, rest @ ..]) => match rest {
            ["repository", "files", _, "raw"] => decoded
                .rsplit('/')
                .nth(1)
                .is_some_and(crate::sources::is_file_of_interest),
            _ => matches!(rest, [] | ["releases"] | ["repository", "commits" | "tree"]),
        },
        (Source::Codeberg, _, ["api", "v1", "repos", _, _, rest @ ..]) => match rest {
            ["raw", .., file] => crate::sources::is_file_of_interest(file),
            _ => matches!(rest, [] | ["commits" | "releases"] | ["git", "trees", _]),
        },
        (Source::Npm, _, ["-", rest @ ..]) => matches!(rest, ["npm", "v1", "attestations", _]),
        (Source::Npm, _, [_, "-", file] | [_, _, "-", file]) => file.ends_with(".tgz"),
        (Source::Npm, _, [name] | [name, _]) => {
            !name.is_empty() && !name.starts_with(['_', '%']) || name.starts_with("%40")
        }
        (Source::Pypi, _, ["pypi", _, "json"] | ["pypi", _, _, "json"] | ["simple", _, ""]) => true,
        (Source::Pypi, _, ["integrity", _, _, _, "provenance"]) => true,
        (Source::Pypi, _, [_, .., file]) => [".whl", ".tar.gz", ".zip"]
            .iter()
            .any(|kind| file.ends_with(kind)),
        (Source::DepsDev, _, ["v3", "projects" | "advisories", _]) => true,
        (Source::DepsDev, _, ["v3", "systems", _, "packages", _, rest @ ..]) => {
            matches!(rest, [] | ["versions", _])
        }
        (Source::Osv, _, ["v1", "vulns", _]) | (Source::Scorecard, _, ["projects", _, _, _]) => {
            true
        }
        (Source::McpRegistry, _, ["v0.1", "servers"] | ["v0.1", "servers", _, "versions", _]) => {
            true
        }
        _ => false,
    };
    (known && matches!(method, "GET" | "POST")).then_some(source)
}
