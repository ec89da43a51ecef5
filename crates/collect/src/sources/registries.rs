//! npm and PyPI behind one set of questions, and where they are.

use mcp_vet_engine::facts::{Cause, Outage, Release, Source};
use mcp_vet_engine::{PackageRef, Registry};
use url::Url;

use super::http::Ask;
use super::{Answer, Sources, deps_dev, npm, pypi};
use crate::settings;
use crate::transport::Task;

/// A version's record, and what is needed to fetch its files.
#[derive(Clone)]
pub(crate) struct Published {
    pub(crate) release: Release,
    pub(crate) file: Option<File>,
    /// Its direct dependencies, at the version or range that it asks for.
    pub(crate) dependencies: Vec<PackageRef>,
}

/// The file that gets installed.
#[derive(Clone)]
pub(crate) struct File {
    pub(crate) url: Url,
    /// `sha512-BASE64`, `sha256:HEX` or `sha1:HEX`.
    pub(crate) digest: String,
    /// What an attestation calls it.
    pub(crate) subject: String,
    /// False where the record rules out an attestation.
    pub(crate) may_be_attested: bool,
}

/// What the search for an attestation gave.
#[derive(Default)]
pub(crate) struct Attested {
    /// Where the bundle is, and its bytes.
    pub(crate) bundle: Option<(String, Result<Vec<u8>, Outage>)>,
    /// An earlier version with provenance, where this one has none.
    pub(crate) earlier: Option<String>,
}

pub(crate) fn source(registry: Registry) -> Source {
    match registry {
        Registry::Npm => Source::Npm,
        Registry::Pypi => Source::Pypi,
    }
}

/// A package that is certain to exist: the registry's MCP SDK.
pub(crate) fn landmark(registry: Registry) -> Option<PackageRef> {
    PackageRef::new(
        registry,
        if registry == Registry::Npm {
            "@modelcontextprotocol/sdk"
        } else {
            "mcp"
        },
        None,
    )
}

pub(crate) fn release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Answer<Published>> {
    Box::pin(async move {
        sources.find_registry(package).await?;
        match package.registry() {
            Registry::Npm => npm::release(sources, package).await,
            Registry::Pypi => pypi::release(sources, package).await,
        }
    })
}

/// The same without the look at earlier versions, which for a large npm package costs megabytes.
pub(crate) fn brief_release<'t>(
    sources: &'t Sources,
    package: &'t PackageRef,
) -> Task<'t, Answer<Published>> {
    Box::pin(async move {
        sources.find_registry(package).await?;
        match package.registry() {
            Registry::Npm => npm::brief_release(sources, package).await,
            Registry::Pypi => pypi::release(sources, package).await,
        }
    })
}

pub(crate) async fn attestation(
    sources: &Sources,
    package: &PackageRef,
    file: &File,
) -> Result<Attested, Outage> {
    match package.registry() {
        Registry::Npm => npm::attestation(sources, package).await,
        Registry::Pypi => pypi::attestation(sources, package, file).await,
    }
}

/// Fetches a bundle that the registry lists, so that its absence is an outage.
pub(super) async fn listed_bundle(sources: &Sources, ask: Ask) -> Result<Vec<u8>, Outage> {
    let reply = sources.ask(ask).await?;
    let missing = reply.outage(Cause::Status(404));
    Ok(reply.found()?.ok_or(missing)?.body)
}

impl Sources {
    /// A source's base URL. Where the settings name no registry, deps.dev tells where it is.
    pub(crate) fn base<'t>(&'t self, source: Source) -> Task<'t, Result<String, Outage>> {
        Box::pin(async move {
            if let Some(base) = self.settings.base(source) {
                return Ok(base.to_owned());
            }
            let registry = if source == Source::Npm {
                Registry::Npm
            } else {
                Registry::Pypi
            };
            self.registry_base(registry, None).await
        })
    }

    async fn find_registry(&self, package: &PackageRef) -> Result<(), Outage> {
        if self.settings.base(source(package.registry())).is_none() {
            self.registry_base(package.registry(), Some(package))
                .await?;
        }
        Ok(())
    }

    async fn registry_base(
        &self,
        registry: Registry,
        hint: Option<&PackageRef>,
    ) -> Result<String, Outage> {
        let look_up = async {
            let mut outage = Outage::new(Source::DepsDev, Cause::BadReply);
            for package in [hint.cloned(), landmark(registry)].into_iter().flatten() {
                match deps_dev::registry_origin(self, &package).await {
                    Ok(origin) => match origin
                        .and_then(|origin| settings::base_url(registry.key(), &origin))
                    {
                        Some(base) => return Ok(base),
                        None => continue,
                    },
                    Err(failure) => outage = failure,
                }
            }
            Err(outage)
        };
        self.registry_bases
            .get(source(registry), self.now(), look_up)
            .await
    }
}
