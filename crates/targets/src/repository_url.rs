//! Repository addresses, in every spelling that people and package metadata use.

use mcp_vet_engine::RepositoryRef;
use mcp_vet_engine::Subject;
use percent_encoding::percent_decode_str;

/// How forges name the default branch, whatever it is called.
pub const DEFAULT_BRANCH: &str = "HEAD";
const SHORTHANDS: [(&str, &str); 4] = [
    ("github:", "github.com"),
    ("gitlab:", "gitlab.com"),
    ("codeberg:", "codeberg.org"),
    ("bitbucket:", "bitbucket.org"),
];
/// First path segments on GitHub that are no owner.
const GITHUB_PAGES: [&str; 12] = [
    "sponsors",
    "orgs",
    "users",
    "topics",
    "marketplace",
    "apps",
    "settings",
    "search",
    "features",
    "mcp",
    "login",
    "collections",
];
/// Third path segments on GitLab that start a page of the project, in links without `/-/`.
const GITLAB_PAGES: [&str; 6] = ["-", "tree", "blob", "issues", "merge_requests", "raw"];

/// Whether pages on this host are about repositories.
pub fn is_forge_host(host: &str) -> bool {
    let host = host.trim_start_matches("www.");
    SHORTHANDS.iter().any(|(_, forge)| *forge == host)
        || matches!(
            host,
            "raw.githubusercontent.com" | "git.sr.ht" | "gitee.com"
        )
}

/// Whether it starts like `github:owner/name`.
pub fn has_shorthand(text: &str) -> bool {
    SHORTHANDS
        .iter()
        .any(|(prefix, _)| text.starts_with(prefix))
}

/// The repository, and the folder if the address leads into one. Any host is taken: the caller
/// knows that it means one.
pub fn parse(address: &str) -> Option<(RepositoryRef, Option<String>)> {
    let (address, fragment) = address
        .trim()
        .split_once('#')
        .unwrap_or((address.trim(), ""));
    let (host, path) = host_and_path(address.split('?').next()?)?;
    let mut segments: Vec<_> = path
        .split('/')
        .filter(|segment| !segment.is_empty())
        .collect();
    let mut host = host.trim_start_matches("www.");
    if host == "raw.githubusercontent.com" && segments.len() > 2 {
        if segments.get(2..4) == Some(&["refs", "heads"])
            || segments.get(2..4) == Some(&["refs", "tags"])
        {
            segments.drain(2..4);
        }
        segments.insert(2, "blob");
        host = "github.com";
    }
    if segments.len() < 2 || (host == "github.com" && GITHUB_PAGES.contains(&segments[0])) {
        return None;
    }
    let is_gitlab = host.starts_with("gitlab.");
    let nested = || {
        2 + segments[2..]
            .iter()
            .take_while(|segment| !GITLAB_PAGES.contains(segment))
            .count()
    };
    let (name, page) = segments.split_at(if is_gitlab { nested() } else { 2 });
    let name = name.join("/");
    // pip writes a revision after `@`.
    let name = name.split('@').next()?;
    let repository = RepositoryRef::new(host, name.strip_suffix(".git").unwrap_or(name))?;
    let from_pip = fragment
        .split('&')
        .find_map(|part| part.strip_prefix("subdirectory="));
    Some((
        repository,
        from_pip.map_or_else(|| folder_of(page), subfolder),
    ))
}

/// A Git source as npm (`#ref`) and pip (`@ref`) write it. It is what runs, so it is read at that
/// ref, and no package of a registry stands in for it.
pub fn parse_at_revision(address: &str) -> Option<Subject> {
    let (repository, subfolder) = parse(address)?;
    let (location, fragment) = address.split_once('#').unwrap_or((address, ""));
    let after_name = location.split_once(repository.path()).map(|(_, rest)| rest);
    let from_pip = after_name
        .and_then(|rest| rest.split_once('@'))
        .map(|(_, revision)| revision);
    let from_npm =
        Some(fragment).filter(|fragment| !fragment.is_empty() && !fragment.contains('='));
    let revision = from_pip.or(from_npm).unwrap_or(DEFAULT_BRANCH);
    is_revision(revision).then(|| Subject {
        repository: Some(repository),
        subfolder,
        revision: Some(revision.to_owned()),
        ..Subject::default()
    })
}

/// Whether a revision is a whole commit id, which nobody can move.
pub fn is_commit(revision: &str) -> bool {
    revision.len() == 40 && revision.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether this can be a branch, a tag or a commit.
pub fn is_revision(text: &str) -> bool {
    let is_part = |part: &str| {
        !part.is_empty()
            && !part.starts_with('.')
            && part
                .bytes()
                .all(|byte| byte.is_ascii_alphanumeric() || b"._+-@".contains(&byte))
    };
    text.len() <= 200 && text.split('/').all(is_part)
}

/// The branch, tag or commit that an address names. A branch with a slash shows only its start
/// here, where a folder may follow it.
pub fn branch_in(address: &str) -> Option<String> {
    let address = address.trim();
    let (repository, _) = parse(address)?;
    let (place, fragment) = address.split_once('#').unwrap_or((address, ""));
    let place = percent_decode_str(place.split('?').next()?).decode_utf8_lossy();
    let (start, after_name) = place.split_once(repository.path())?;
    let after_name = after_name.trim_start_matches(".git");
    let page: Vec<_> = after_name
        .split('/')
        .filter(|it| !matches!(*it, "" | "-"))
        .collect();
    // On a web page, a fragment is a place in the text.
    let is_page = start.contains('.') && !start.contains("git@") && !place.ends_with(".git");
    let branch = match page[..] {
        _ if after_name.starts_with('@') => after_name[1..].to_owned(),
        [] if !is_page => fragment.to_owned(),
        ["refs", _, branch, ..] | [branch, _, ..] if start.contains("raw.") => branch.to_owned(),
        [
            "tree" | "blob" | "raw",
            "refs",
            "heads" | "tags",
            branch,
            ..,
        ]
        | ["tree" | "blob" | "raw" | "commit", branch, ..]
        | ["src", "branch" | "tag" | "commit", branch, ..]
        | ["releases", "download", branch, ..] => branch.to_owned(),
        ["releases", "tag", ref name @ ..] | ["commits" | "tags", ref name @ ..] => name.join("/"),
        ["archive", "refs", _, ref file @ ..] | ["archive", ref file @ ..] => {
            let file = file.join("/");
            file.trim_end_matches(".zip")
                .trim_end_matches(".tar.gz")
                .to_owned()
        }
        ["pull" | "pulls", number, ..] => format!("refs/pull/{number}/head"),
        ["merge_requests", number, ..] => format!("refs/merge-requests/{number}/head"),
        _ => return None,
    };
    Some(branch).filter(|branch| branch != DEFAULT_BRANCH && is_revision(branch))
}

fn host_and_path(address: &str) -> Option<(String, &str)> {
    if let Some((prefix, host)) = SHORTHANDS
        .iter()
        .find(|(prefix, _)| address.starts_with(prefix))
    {
        return Some(((*host).to_owned(), &address[prefix.len()..]));
    }
    let rest = address.split_once("://").map_or(address, |(_, rest)| rest);
    let authority_end = rest.find('/').unwrap_or(rest.len());
    let rest = &rest[rest[..authority_end].rfind('@').map_or(0, |at| at + 1)..];
    let (host, path) = rest.split_once(['/', ':'])?;
    if !host.contains('.') {
        let is_owner_and_name = rest.len() == address.len()
            && !rest.contains(':')
            && !path.trim_end_matches('/').contains('/');
        return is_owner_and_name.then(|| ("github.com".to_owned(), rest));
    }
    let has_port = address.contains("://") && rest[host.len()..].starts_with(':');
    let after_port = path
        .split_once('/')
        .filter(|(port, _)| has_port && port.parse::<u16>().is_ok());
    Some((
        host.to_ascii_lowercase(),
        after_port.map_or(path, |(_, path)| path),
    ))
}

/// The branch is taken to be one segment, since only the forge could tell otherwise.
fn folder_of(page: &[&str]) -> Option<String> {
    let folder = match page.strip_prefix(&["-"]).unwrap_or(page) {
        ["tree", "refs", "heads" | "tags", _, folder @ ..]
        | ["blob" | "raw", "refs", "heads" | "tags", _, folder @ .., _]
        | ["tree", _, folder @ ..]
        | ["blob" | "raw", _, folder @ .., _] => folder,
        ["src", "branch" | "tag" | "commit", _, rest @ ..] => match rest {
            [folder @ .., file] if file.contains('.') => folder,
            folder => folder,
        },
        _ => return None,
    };
    subfolder(&percent_decode_str(&folder.join("/")).decode_utf8().ok()?)
}

/// A path inside a repository, or none for its root and for one that leaves it.
pub fn subfolder(path: &str) -> Option<String> {
    let segments: Vec<_> = path
        .split(['/', '\\'])
        .filter(|segment| !matches!(*segment, "" | "."))
        .collect();
    let is_plain = path.len() <= 500
        && !segments.contains(&"..")
        && mcp_vet_engine::reveal(path) == path
        && !path.contains(['\n', '\t']);
    (is_plain && !segments.is_empty()).then(|| segments.join("/"))
}
