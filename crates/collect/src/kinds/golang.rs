//! Go modules, through deps.dev and the forge.

use mcp_vet_engine::Ecosystem;
use mcp_vet_engine::{PackageRef, RepositoryRef};
use serde_json::{Value, json};

use super::{Code, Installs, Kind, Published, described};
use crate::manifest::Manifest;
use crate::sources::{Fetched, Sources, deps_dev};
use crate::together::join_all;
use crate::transport::Task;

const SDKS: [&str; 3] = [
    "github.com/mark3labs/mcp-go",
    "github.com/modelcontextprotocol/go-sdk",
    "github.com/metoro-io/mcp-golang",
];
const PREFIXES_TRIED: usize = 6;
/// A pseudo-version ends in this many characters of its commit.
const COMMIT_PREFIX: usize = 12;

pub(super) struct Golang;

impl Kind for Golang {
    fn language(&self) -> Option<&'static str> {
        Some("go")
    }

    fn manifest_file(&self) -> Option<&'static str> {
        Some("go.mod")
    }

    fn read_manifest(&self, _: &str, text: &str) -> Option<Manifest> {
        let line = text
            .lines()
            .find_map(|line| line.trim().strip_prefix("module "))?;
        let path = line.split_whitespace().next()?.trim_matches('"');
        Some(Manifest {
            package: PackageRef::new(Ecosystem::Golang, path, None),
            uses_mcp: SDKS.iter().any(|sdk| text.contains(sdk)),
            repository: place_on_forge(path),
            ..Manifest::default()
        })
    }

    fn well_known_package(&self) -> Option<PackageRef> {
        PackageRef::new(Ecosystem::Golang, SDKS[0], None)
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(release(sources, package))
    }

    /// By name, since OSV would lower the case of a package URL.
    fn osv_package(&self, package: &PackageRef) -> Option<Value> {
        Some(json!({ "name": package.name(), "ecosystem": "Go" }))
    }
}

async fn release(sources: &Sources, asked: &PackageRef) -> Fetched<Published> {
    let is_number = asked
        .version()
        .is_none_or(|version| version.starts_with('v') && version.contains('.'));
    let known = known_module(sources, asked).await?;
    let is_registered = known.is_some();
    // deps.dev knows only what someone has fetched, but any module on a forge can be installed.
    let Some(default) = known.or_else(|| module_on_forge(asked)) else {
        return Ok(None);
    };
    let module = default.at(asked.version().or(default.version()).filter(|_| is_number));
    let described = match is_registered {
        true => described::describe(sources, default, Installs::Repository).await?,
        false => None,
    };
    let mut published = described
        .unwrap_or_else(|| Published::bare(module.clone(), Installs::Repository, Code::Repository));
    if let Some((repository, directory)) = place_on_forge(module.name()) {
        (published.release.repository, published.release.directory) = (Some(repository), directory);
    }
    published
        .revisions
        .extend(asked.version().or(module.version()).map(revision));
    published.is_registered = is_registered;
    published.release.package = module;
    Ok(Some(published))
}

/// A command names a package. Its module is the longest start of that path, at its default version.
async fn known_module(sources: &Sources, asked: &PackageRef) -> Fetched<PackageRef> {
    let starts = std::iter::successors(Some(asked.name()), |path| Some(path.rsplit_once('/')?.0));
    let shortest = module_on_forge(asked).map_or(0, |module| module.name().len());
    let starts = starts.filter(|path| path.len() >= shortest);
    let modules: Vec<_> = starts
        .filter_map(|path| PackageRef::new(Ecosystem::Golang, path, None))
        .take(PREFIXES_TRIED)
        .collect();
    let answers = join_all(
        modules
            .iter()
            .map(|module| described::versions(sources, module)),
    )
    .await;
    for (module, versions) in modules.iter().zip(answers) {
        if let Some(default) = deps_dev::default_of(&versions?) {
            return Ok(Some(module.at(Some(default.number()))));
        }
    }
    Ok(None)
}

/// The module at the root of the repository that the path starts with.
fn module_on_forge(asked: &PackageRef) -> Option<PackageRef> {
    place_on_forge(asked.name())?;
    let segments: Vec<_> = asked.name().split('/').collect();
    let length = 3 + usize::from(
        segments
            .get(3)
            .is_some_and(|segment| is_major_version(segment)),
    );
    PackageRef::new(Ecosystem::Golang, &segments[..length].join("/"), None)
}

fn is_major_version(segment: &str) -> bool {
    segment
        .strip_prefix('v')
        .is_some_and(|number| number.parse::<u32>().is_ok())
}

fn place_on_forge(module: &str) -> Option<(RepositoryRef, Option<String>)> {
    let segments: Vec<_> = module.split('/').collect();
    let [host, owner, name, below @ ..] = segments.as_slice() else {
        return None;
    };
    let repository =
        RepositoryRef::new(host, &format!("{owner}/{name}")).filter(|it| it.forge().is_some())?;
    let folders = match below {
        [folders @ .., last] if is_major_version(last) => folders,
        folders => folders,
    };
    Some((repository, (!folders.is_empty()).then(|| folders.join("/"))))
}

/// The tag, branch or commit that a version stands for.
fn revision(version: &str) -> String {
    let version = version.trim_end_matches("+incompatible");
    let commit = version
        .rsplit('-')
        .next()
        .filter(|end| end.len() == COMMIT_PREFIX);
    commit.unwrap_or(version).to_owned()
}
