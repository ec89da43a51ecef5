//! The paths of Go modules.

use mcp_vet_engine::{Ecosystem, PackageRef};
use url::Url;

use super::{Names, Requested, has_label, name_at_version};

pub(super) struct Golang;

impl Names for Golang {
    fn parse(&self, spec: &str) -> Option<PackageRef> {
        name_at_version(Ecosystem::Golang, &spec.replace("/...", ""))
    }

    /// Without a version, Go builds what the local module has.
    fn requested<'s>(&self, spec: &'s str) -> Requested<'s> {
        let package = self.parse(spec).filter(|_| spec.contains('@'));
        package.map_or(Requested::Elsewhere, Requested::Package)
    }

    fn parse_page(&self, page: &Url, segments: &[&str]) -> Option<Option<PackageRef>> {
        (has_label(page, "pkg") && has_label(page, "go")).then(|| {
            // A page has the version after the module, in the middle of the path.
            let end = segments.iter().position(|segment| segment.contains('@'));
            self.parse(&segments[..end.map_or(segments.len(), |last| last + 1)].join("/"))
        })
    }
}
