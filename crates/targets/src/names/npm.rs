//! npm's names, aliases and Git sources.

use mcp_vet_engine::{Ecosystem, PackageRef};
use url::Url;

use super::{Names, Requested, has_label, name_at_version};
use crate::repository_url;

pub(super) struct Npm;

impl Names for Npm {
    /// `name`, `@scope/name`, or either with `@version`.
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        name_at_version(Ecosystem::Npm, spec)
    }

    fn requested<'s>(&self, spec: &'s str) -> Requested<'s> {
        // In `name@npm:other` and `name@github:owner/repository`, the name is only an alias.
        let aliased = spec
            .get(1..)
            .and_then(|rest| rest.split_once('@'))
            .filter(|(name, source)| !name.contains(':') && source.contains([':', '/']));
        let source = aliased
            .filter(|_| !spec.starts_with("git@"))
            .map_or(spec, |(_, source)| source);
        let is_git = ["git+", "git:", "git@"]
            .iter()
            .any(|prefix| source.starts_with(prefix))
            || repository_url::has_shorthand(source)
            || source.starts_with("https://github.com/") && !source.ends_with("gz");
        let is_owner_and_name = source
            .split('#')
            .next()
            .is_some_and(|name| name.matches('/').count() == 1)
            && !source.contains(':')
            && !source.starts_with(['@', '.', '/', '~']);
        if source.ends_with(".tgz") || source.ends_with(".tar.gz") {
            Requested::Elsewhere
        } else if is_git || is_owner_and_name {
            Requested::Git(source)
        } else {
            let name = source.strip_prefix("npm:").unwrap_or(source);
            self.parse(name)
                .map_or(Requested::Elsewhere, Requested::Package)
        }
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        let ["package", path @ ..] = segments else {
            return None;
        };
        if !has_label(page, "npmjs") {
            return None;
        }
        let name_segments = if path.first()?.starts_with('@') { 2 } else { 1 };
        let (name, rest) = path.split_at(name_segments.min(path.len()));
        let package = self.parse(&name.join("/"));
        Some(match rest {
            ["v", version, ..] => package.map(|package| package.at(Some(version))),
            _ => package,
        })
    }
}
