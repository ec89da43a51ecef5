//! What makes two results those of one server, however each was asked for.

use std::collections::BTreeSet;

use mcp_vet_engine::report::Report;
use mcp_vet_engine::{Ecosystem, Subject};
use mcp_vet_engine::{PackageRef, RepositoryRef};

use crate::written_target;

pub(super) const ASKED: &str = "asked ";
const FOUND: &str = "found ";

/// Results that share one of these are of the same server.
pub type Names = BTreeSet<String>;

/// What was asked for, and all the parts that it led to. One part is not enough: anyone can name
/// a famous repository, and a fork names the package of its original.
pub fn of(report: &Report) -> Names {
    let Subject {
        subfolder,
        packages,
        listing,
        ..
    } = &report.subject;
    let is_only_listed = report.subject.parts().len() == 1;
    // How a server was reached decides whether these two are known.
    let found = Subject {
        subfolder: subfolder.clone().filter(|_| packages.is_empty()),
        listing: listing.clone().filter(|_| is_only_listed),
        ..report.subject.clone()
    };
    let are_parts_known = report.observed.fingerprint.is_some();
    let found = are_parts_known.then(|| format!("{FOUND}{}", name(&found)));
    found.into_iter().chain([asked(&report.target)]).collect()
}

/// The name that every spelling and every version of a target share.
pub fn asked(target: &str) -> String {
    let name =
        written_target::subject(target).map_or_else(|| plain(target), |subject| name(&subject));
    format!("{ASKED}{name}")
}

fn name(subject: &Subject) -> String {
    let mut parts: BTreeSet<_> = subject.parts().iter().map(|part| plain(part)).collect();
    // A repository that runs from its source is not the package that is built from it.
    parts.extend(subject.revision.as_ref().map(|_| "source".to_owned()));
    Vec::from_iter(parts).join(" ")
}

/// One part of a server, without its version, and without its case where that means nothing.
pub fn plain(part: &str) -> String {
    if let Ok(package) = PackageRef::try_from(part.to_owned()) {
        let name = match package.ecosystem() {
            Ecosystem::Npm => package.name().to_owned(),
            Ecosystem::Mcpb => without_release(package.name()),
            _ => package.name().to_lowercase(),
        };
        return format!("{}:{name}", package.ecosystem().key());
    }
    let Some((_, address)) = part.split_once("://") else {
        return written_target::without_version(part).to_lowercase();
    };
    let host = address.split('/').next().unwrap_or_default();
    match RepositoryRef::new(host, "any/one").and_then(|any| any.forge()) {
        Some(_) => part.to_lowercase(),
        None => part.trim_end_matches('/').to_owned(),
    }
}

/// A bundle's address holds its release, and often its file's name does too.
fn without_release(address: &str) -> String {
    let Some((repository, release)) = address.split_once("/releases/") else {
        return address.to_owned();
    };
    let file = release.rsplit('/').next().unwrap_or_default();
    format!("{repository}/{}", file.replace(char::is_numeric, ""))
}

#[cfg(test)]
mod tests {
    use super::asked;

    #[test]
    fn spellings_and_versions_share_a_name() {
        let bundle = |version| {
            format!(
                "pkg:mcpb/t.mcpb?download_url=https://github.com/a/t/releases/download/\
                 v{version}/t-{version}.mcpb"
            )
        };
        for (one, other) in [
            ("pkg:npm/%40a/t@1.2.0", "pkg:npm/%40a/t"),
            ("pkg:nuget/A.Tides@1.0.0", "pkg:nuget/a.tides@2.0.0"),
            ("https://github.com/A/Tides", "https://github.com/a/tides"),
            ("https://t.example/mcp/", "https://t.example/mcp"),
            ("tides@1.2.0", "tides"),
            (
                "pkg:oci/t?repository_url=ghcr.io/a/t&tag=1",
                "pkg:oci/t?repository_url=ghcr.io/a/t&tag=2",
            ),
            (&bundle("1.9.0"), &bundle("1.10.0")),
            (
                r#"{"subjects":[{"packages":["pkg:npm/t@1.0.0"],"companions":["pkg:npm/env"]}]}"#,
                "pkg:npm/t",
            ),
        ] {
            assert_eq!(asked(one), asked(other));
        }
    }

    #[test]
    fn other_servers_do_not() {
        for (one, other) in [
            ("pkg:npm/JSONStream", "pkg:npm/jsonstream"),
            ("pkg:npm/tides", "pkg:pypi/tides"),
            ("https://t.example/A", "https://t.example/a"),
            (
                "https://github.com/a/t/tree/HEAD/x",
                "https://github.com/a/t",
            ),
            (
                r#"{"subjects":[{"repository":"https://github.com/a/t","revision":"v1"}]}"#,
                "https://github.com/a/t",
            ),
        ] {
            assert_ne!(asked(one), asked(other));
        }
    }
}
