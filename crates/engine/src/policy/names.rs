//! The names by which a policy means a server.

use regex_lite::Regex;

use crate::{RepositoryRef, Subject};

/// The owner of what is on the user's own computer.
pub(super) const LOCAL: &str = "local";

/// Each of its parts, in every spelling that someone would write into a policy.
pub(super) fn of(subject: &Subject) -> Vec<String> {
    let mut names = subject.parts();
    for package in subject.packages.iter().chain(&subject.companions) {
        let kind = package.ecosystem().key();
        for name in [package.name().to_owned(), package.label()] {
            names.extend([format!("{kind}:{name}"), name]);
        }
        names.extend([package.to_string(), package.at(None).to_string()]);
    }
    names.extend(subject.repository.iter().map(RepositoryRef::to_string));
    let addresses = Vec::from_iter(names.iter().filter_map(|name| Address::parse(name)));
    let plain = addresses.iter().flat_map(|Address { scheme, host, path }| {
        let place = format!("{host}/{path}");
        [place.trim_end_matches('/'), &place, host]
            .map(|rest| [format!("{scheme}://{rest}"), rest.to_owned()])
            .concat()
    });
    let plain = Vec::from_iter(plain);
    [names, plain].concat()
}

/// Without its port and its query.
struct Address<'a> {
    scheme: &'a str,
    host: &'a str,
    path: &'a str,
}

impl<'a> Address<'a> {
    fn parse(url: &'a str) -> Option<Self> {
        let (scheme, rest) = url.split('?').next()?.split_once("://")?;
        let (authority, path) = rest.split_once('/').unwrap_or((rest, ""));
        let host = authority.split(':').next()?.trim_end_matches('.');
        Some(Self { scheme, host, path })
    }
}

/// `*` stands for any text, and case does not count.
pub(super) fn matches(pattern: &str, name: &str) -> bool {
    let pattern = pattern.trim().to_lowercase();
    // PyPI takes `_`, `.` and `-` for one another.
    let pattern = match pattern.split_at(pattern.find('@').unwrap_or(pattern.len())) {
        (name, version) if name.starts_with("pypi:") => name.replace(['_', '.'], "-") + version,
        _ => pattern,
    };
    let pieces = Vec::from_iter(pattern.split('*').map(regex_lite::escape));
    Regex::new(&format!("^{}$", pieces.join(".*")))
        .is_ok_and(|it| it.is_match(&name.to_lowercase()))
}

fn plain_owner(owner: &str) -> String {
    let owner = owner
        .trim()
        .trim_start_matches("https://")
        .trim_start_matches("*.");
    owner.trim_end_matches(['/', '*']).to_lowercase()
}

/// An owner such as `github.com/acme`.
pub(super) fn owns(owner: &str, repository: &RepositoryRef) -> bool {
    let name = format!("{}/{}/", repository.host(), repository.path());
    name.to_lowercase().starts_with(&(plain_owner(owner) + "/"))
}

/// An owner such as `example.com`, with all the hosts below it.
pub(super) fn hosts(owner: &str, endpoint: &str) -> bool {
    let domain = plain_owner(owner);
    Address::parse(endpoint)
        .is_some_and(|it| it.host == domain || it.host.ends_with(&format!(".{domain}")))
}
