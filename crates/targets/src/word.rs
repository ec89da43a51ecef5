//! A target without spaces: an address or a name.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::Subject;
use mcp_vet_engine::{Message, Origin, PackageRef, say};
use percent_encoding::percent_decode_str;
use url::Url;

use crate::names::{self, oci};
use crate::{address, repository_url, server_json};
use crate::{endpoint, keys};

/// Tells a host, `mcp.acme.com/mcp`, from a registry name, `com.acme.mcp/tides`.
const TOP_LEVEL: [&str; 12] = [
    "com", "org", "net", "io", "ai", "dev", "app", "co", "sh", "cloud", "tech", "example",
];
const FILE_KINDS: [&str; 11] = [
    ".json", ".jsonc", ".jsonl", ".toml", ".yaml", ".yml", ".txt", ".md", ".tgz", ".whl", ".gz",
];

/// None if the text has several words.
pub(crate) fn resolve(text: &str) -> Option<Result<Subject, Message>> {
    let text = unwrap(text.trim());
    let prefixed = text
        .split_once(": ")
        .filter(|(prefix, name)| Ecosystem::from_key(prefix).is_some() && !name.contains(' '));
    match prefixed {
        Some((prefix, name)) => Some(one_word(&format!("{prefix}:{name}"))),
        None => (!text.contains(char::is_whitespace)).then(|| one_word(text)),
    }
}

/// The repository links in a sentence. Other links are left alone, since they would be probed as
/// endpoints.
pub(crate) fn repositories_in(sentence: &str) -> Option<Vec<Subject>> {
    let is_on_forge = |link: &&str| {
        Url::parse(link).is_ok_and(|url| url.host_str().is_some_and(repository_url::is_forge_host))
    };
    let links = sentence.split_whitespace().map(unwrap).filter(is_on_forge);
    Some(
        links
            .filter_map(|link| of_repository(link).ok())
            .collect::<Vec<_>>(),
    )
    .filter(|found| !found.is_empty())
}

/// Takes a target out of a Markdown link, brackets or quotes, and off the end of a sentence.
pub(crate) fn unwrap(text: &str) -> &str {
    let linked = text
        .strip_prefix('[')
        .and_then(|link| link.rsplit_once("]("))
        .and_then(|(_, url)| url.split([')', ' ']).next());
    let text = linked.unwrap_or(text).trim_end_matches([',', ';', '.']);
    let pairs = [('<', '>'), ('"', '"'), ('\'', '\''), ('`', '`'), ('(', ')')];
    pairs
        .iter()
        .find_map(|(open, close)| text.strip_prefix(*open)?.strip_suffix(*close))
        .unwrap_or(text)
}

fn one_word(word: &str) -> Result<Subject, Message> {
    let (scheme, rest) = word
        .split_once(':')
        .map_or((String::new(), word), |(scheme, rest)| {
            (scheme.to_ascii_lowercase(), rest)
        });
    let package = |package: Option<PackageRef>| {
        of_private_package(package.ok_or_else(say::input_bad_package)?)
    };
    if let Some(ecosystem) = Ecosystem::from_key(&scheme) {
        return package(names::of(ecosystem).parse(rest)).map(|it| with_extras(it, rest));
    }
    match scheme.as_str() {
        "pkg" => match rest
            .split('/')
            .next()
            .map(str::to_ascii_lowercase)
            .as_deref()
        {
            Some("github") => of_repository(&format!(
                "github:{}",
                &rest["github/".len().min(rest.len())..]
            )),
            _ => package(PackageRef::try_from(format!("pkg:{rest}")).ok()),
        },
        "http" | "https" => web_address(word),
        "git" | "ssh" => of_repository(word),
        _ if scheme.starts_with("git+")
            && word.matches(['@', '#']).count() > word.matches("git@").count() =>
        {
            repository_url::parse_at_revision(word).ok_or_else(say::input_bad_repository)
        }
        _ if scheme.starts_with("git+")
            || scheme.starts_with("git@")
            || repository_url::has_shorthand(word) =>
        {
            of_repository(word)
        }
        _ if word.starts_with('@') => package(npm_package(word)),
        _ => without_scheme(word),
    }
}

fn without_scheme(word: &str) -> Result<Subject, Message> {
    let (first, path) = word.split_once('/').unwrap_or((word, ""));
    let host = first
        .split(':')
        .next()
        .unwrap_or(first)
        .to_ascii_lowercase();
    let labels: Vec<_> = host.split('.').collect();
    if FILE_KINDS.iter().any(|kind| word.ends_with(kind)) && !repository_url::is_forge_host(&host)
        || word.starts_with(['.', '/', '~'])
    {
        return Err(say::input_unrecognised());
    }
    if repository_url::is_forge_host(&host) {
        return of_repository(word);
    }
    if oci::is_registry(&host) {
        return names::of(Ecosystem::Oci)
            .parse(word)
            .map(of_package)
            .ok_or_else(say::input_bad_package);
    }
    let is_address = host == "localhost" || host.parse::<std::net::Ipv4Addr>().is_ok();
    if is_address {
        let is_local =
            Url::parse(&format!("http://{word}")).is_ok_and(|url| address::looks_local(&url));
        return web_address(&format!(
            "{}://{word}",
            if is_local { "http" } else { "https" }
        ));
    }
    let starts_like_host = labels.len() > 2 && matches!(labels[0], "mcp" | "api" | "www");
    let starts_like_listing = TOP_LEVEL.contains(&labels[0]) || labels[0].len() == 2;
    let ends_like_host =
        labels.len() > 1 && labels.last().is_some_and(|last| TOP_LEVEL.contains(last));
    if !starts_like_host
        && labels.len() > 1
        && (starts_like_listing || !ends_like_host)
        && server_json::is_listing_name(word)
    {
        return Ok(Subject {
            listing: Some(word.to_owned()),
            ..Subject::default()
        });
    }
    if starts_like_host || (labels.len() > 1 && word.contains('/')) {
        return web_address(&format!("https://{word}"));
    }
    if !path.is_empty() {
        return of_repository(&format!("github:{word}"))
            .ok()
            .filter(|_| !first.contains(':'))
            .ok_or_else(say::input_unrecognised);
    }
    bare_name(word)
}

/// Only PyPI writes `==` or extras. Any other name could be on either registry.
fn bare_name(word: &str) -> Result<Subject, Message> {
    let on_npm = npm_package(word).filter(|_| !word.contains(['=', '[']));
    let packages: Vec<_> = on_npm
        .into_iter()
        .chain(names::of(Ecosystem::Pypi).parse(word))
        .collect();
    let origin = if packages.len() > 1 {
        Origin::BareName
    } else {
        Origin::User
    };
    if packages.is_empty()
        || packages
            .iter()
            .any(|package| of_private_package(package.clone()).is_err())
    {
        return Err(say::input_unrecognised());
    }
    let subject = Subject {
        packages,
        origin,
        ..Subject::default()
    };
    Ok(with_extras(subject, word))
}

fn with_extras(mut subject: Subject, spec: &str) -> Subject {
    for package in &subject.packages {
        let extras = names::of(package.ecosystem()).extras(spec);
        if !extras.is_empty() {
            subject.extras.insert(package.name().to_owned(), extras);
        }
    }
    subject
}

fn web_address(address: &str) -> Result<Subject, Message> {
    let cleaned = endpoint::bare(address).ok_or_else(say::input_bad_endpoint)?;
    if let Ok(url) = Url::parse(&cleaned) {
        let host = url.host_str().unwrap_or_default();
        let path = percent_decode_str(url.path()).decode_utf8_lossy();
        let segments: Vec<_> = path
            .split('/')
            .filter(|segment| !segment.is_empty())
            .collect();
        if let Some(package) = names::all().find_map(|kind| kind.parse_page(&url, &segments)) {
            return package.map(of_package).ok_or_else(say::input_bad_package);
        }
        // GitLab's own MCP server is an endpoint on a forge's host.
        if (repository_url::is_forge_host(host) && segments.first() != Some(&"api"))
            || path.ends_with(".git")
        {
            return of_repository(address);
        }
        if let ["v0" | "v0.1", "servers", space, name, ..] = segments.as_slice()
            && server_json::is_listing_name(&format!("{space}/{name}"))
        {
            return Ok(Subject {
                listing: Some(format!("{space}/{name}")),
                ..Subject::default()
            });
        }
    }
    endpoint::subject(address).ok_or_else(say::input_bad_endpoint)
}

fn npm_package(spec: &str) -> Option<PackageRef> {
    names::of(Ecosystem::Npm).parse(spec)
}

/// A key in the wrong place must not be looked up as a package, or as a tag of one.
pub(crate) fn of_private_package(package: PackageRef) -> Result<Subject, Message> {
    // A pre-release often ends in a commit's hash.
    let is_version = |version: &str| {
        version.contains('.') || version.contains(':') || keys::may_be_public_name(version)
    };
    // An image's tag is no secret, and neither is its host.
    let name = match package.ecosystem() {
        Ecosystem::Oci => package.name().split_once('/').map_or("", |(_, path)| path),
        _ => package.name(),
    };
    let is_public = name.starts_with('@') || keys::may_be_public_name(name);
    match is_public && package.version().is_none_or(is_version) {
        true => Ok(of_package(package)),
        false => Err(say::input_bad_package()),
    }
}

fn of_package(package: PackageRef) -> Subject {
    Subject {
        packages: vec![package],
        ..Subject::default()
    }
}

pub(crate) fn of_repository(address: &str) -> Result<Subject, Message> {
    let (repository, subfolder) =
        repository_url::parse(address).ok_or_else(say::input_bad_repository)?;
    Ok(Subject {
        repository: Some(repository),
        subfolder,
        branch: repository_url::branch_in(address),
        ..Subject::default()
    })
}
