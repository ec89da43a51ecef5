//! What runs beside a server by the word of its repository's listing or of its bundles. It is only
//! known once those have been read.

use futures_util::join;
use mcp_vet_engine::Subject;
use mcp_vet_engine::facts::Reading;

use super::Run;
use super::endpoint::{self, Endpoint};
use super::package::{Package, Role};
use super::server::{Server, collect_packages};

pub(super) struct Brought<'a> {
    /// Its registries, its extras, and what was not followed.
    pub(super) surroundings: Subject,
    pub(super) companions: Vec<Package<'a>>,
    pub(super) endpoints: Vec<Endpoint>,
}

impl<'a> Brought<'a> {
    /// `named` is what the user's own launch line brings already.
    pub(super) fn new(run: &'a Run<'a>, lines: Vec<Subject>, named: &Subject) -> Self {
        let (mut surroundings, mut urls) = (Subject::default(), Vec::new());
        for mut line in lines {
            urls.append(&mut line.endpoints);
            surroundings.add_surroundings(line);
        }
        let companions = surroundings.companions.iter();
        let new =
            companions.filter(|it| !named.companions.contains(it) && !named.packages.contains(it));
        let companion = |it| Package::new(run, it, Role::Companion, surroundings.published_before);
        Self {
            companions: new.map(companion).collect(),
            endpoints: Endpoint::each_new(&urls, &named.endpoints),
            surroundings,
        }
    }

    pub(super) async fn collect(&self, run: &Run<'_>, server: &Server<'a>) {
        join!(
            collect_packages(server, &self.companions),
            endpoint::probe_all(run, &self.endpoints, None)
        );
    }
}

/// What a bundle's own launch line starts. None for any other archive.
pub(super) fn by_bundle(reading: &Reading) -> Option<Subject> {
    reading
        .launch
        .as_ref()
        .map(mcp_vet_targets::launched_by_bundle)
}
