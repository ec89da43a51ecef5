//! Container images: their labels, their SBOM and their signed attestations. No layer is read.

use std::collections::BTreeMap;

use futures_util::future::ready;
use futures_util::try_join;
use mcp_vet_engine::PackageRef;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use mcp_vet_engine::source_of_image;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use url::Url;

use super::{Attested, Code, File, Installs, Kind, Published};
use crate::repository_url;
use crate::sources::images::digest_of;
use crate::sources::{Fetched, Sources};
use crate::transport::Task;

const SPDX: &str = "https://spdx.dev/Document";
const EMPTY: &str = "application/vnd.oci.empty.v1+json";
const SIGSTORE_BUNDLE: &str = "application/vnd.dev.sigstore.bundle";

pub(super) struct Oci;

impl Kind for Oci {
    /// Not every image has the tag `latest`.
    fn current(&self, declared: &PackageRef) -> Vec<PackageRef> {
        let mut candidates = vec![declared.at(None), declared.clone()];
        candidates.dedup();
        candidates
    }

    fn language(&self) -> Option<&'static str> {
        None
    }

    fn manifest_file(&self) -> Option<&'static str> {
        None
    }

    fn release<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Published>> {
        Box::pin(release(
            Image {
                sources,
                name: package.name(),
            },
            package,
        ))
    }

    fn owners<'t>(
        &self,
        _: &'t Sources,
        package: &'t PackageRef,
    ) -> Task<'t, Fetched<Vec<String>>> {
        Box::pin(ready(Ok(Some(vec![namespace(package)]))))
    }

    fn attestation<'t>(
        &self,
        sources: &'t Sources,
        package: &'t PackageRef,
        file: &'t File,
    ) -> Task<'t, Result<Attested, Outage>> {
        Box::pin(async move {
            let image = Image {
                sources,
                name: package.name(),
            };
            let bundle =
                signed_provenance(image, file.digest.as_deref().unwrap_or_default()).await?;
            Ok(Attested {
                bundle: bundle.map(|bytes| (package.page(), Ok(bytes))),
                earlier: None,
            })
        })
    }

    fn osv_package(&self, _: &PackageRef) -> Option<Value> {
        None
    }
}

/// The host and the first part of the path.
fn namespace(image: &PackageRef) -> String {
    image
        .name()
        .split('/')
        .take(2)
        .collect::<Vec<_>>()
        .join("/")
}

type Labels = BTreeMap<String, String>;

/// An index, which lists manifests, or a manifest, which has a configuration and layers.
#[derive(Default, Deserialize)]
struct Manifest {
    manifests: Option<Vec<Descriptor>>,
    config: Option<Descriptor>,
    layers: Option<Vec<Descriptor>>,
    annotations: Option<Labels>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Descriptor {
    digest: String,
    artifact_type: Option<String>,
    #[serde(default)]
    platform: Value,
    annotations: Option<Labels>,
}

impl Descriptor {
    fn annotation(&self, key: &str) -> Option<&str> {
        self.annotations.as_ref()?.get(key).map(String::as_str)
    }
}

#[derive(Clone, Copy)]
struct Image<'a> {
    sources: &'a Sources,
    name: &'a str,
}

fn bad_reply() -> Outage {
    Outage::new(Source::Images, Cause::BadReply)
}

fn parse<T: DeserializeOwned>(document: &[u8]) -> Result<T, Outage> {
    mcp_vet_engine::json::from_bytes(document).map_err(|_| bad_reply())
}

impl Image<'_> {
    /// A document that another one lists, so that it must exist.
    async fn listed(self, kind: &str, digest: &str) -> Result<Vec<u8>, Outage> {
        let document = self
            .sources
            .image_document(self.name, &format!("{kind}/{digest}"))
            .await?;
        document
            .map(Vec::from)
            .ok_or(Outage::new(Source::Images, Cause::Status(404)))
    }

    /// The labels of its configuration, and the manifest's own annotations below them.
    async fn labels(self, manifest: &Manifest) -> Result<Labels, Outage> {
        let config = manifest.config.as_ref().ok_or_else(bad_reply)?;
        let config: Value = parse(&self.listed("blobs", &config.digest).await?)?;
        let mut labels = manifest.annotations.clone().unwrap_or_default();
        labels.extend(Labels::deserialize(&config["config"]["Labels"]).unwrap_or_default());
        Ok(labels)
    }

    /// The labels of the platform that most people run, and the digest of its SBOM.
    async fn describe_platform(
        self,
        listed: &[Descriptor],
    ) -> Result<(Labels, Option<String>), Outage> {
        let runnable = listed
            .iter()
            .filter(|entry| entry.platform["os"] != "unknown");
        let is_unusual = |entry: &&Descriptor| {
            (
                entry.platform["os"] != "linux",
                entry.platform["architecture"] != "amd64",
            )
        };
        let platform = runnable.min_by_key(is_unusual).ok_or_else(bad_reply)?;
        let labels = async {
            self.labels(&parse(&self.listed("manifests", &platform.digest).await?)?)
                .await
        };
        let sbom = async {
            let is_about = |entry: &&Descriptor| {
                entry.annotation("vnd.docker.reference.digest") == Some(&platform.digest)
            };
            let Some(entry) = listed.iter().find(is_about) else {
                return Ok(None);
            };
            let attestations: Manifest = parse(&self.listed("manifests", &entry.digest).await?)?;
            let mut layers = attestations.layers.into_iter().flatten();
            let sbom =
                layers.find(|layer| layer.annotation("in-toto.io/predicate-type") == Some(SPDX));
            Ok(sbom.map(|layer| layer.digest))
        };
        try_join!(labels, sbom)
    }
}

async fn release(image: Image<'_>, asked: &PackageRef) -> Fetched<Published> {
    let reference = asked.version().or(asked.tag()).unwrap_or("latest");
    let Some(document) = image
        .sources
        .image_document(image.name, &format!("manifests/{reference}"))
        .await?
    else {
        return Ok(None);
    };
    let (digest, top) = (digest_of(&document), parse::<Manifest>(&document)?);
    let (mut labels, sbom) = match &top.manifests {
        Some(listed) => image.describe_platform(listed).await?,
        None => (image.labels(&top).await?, None),
    };
    // Unlike a label, an index's annotation is never a base image's.
    labels.extend(
        top.annotations
            .filter(|_| top.manifests.is_some())
            .unwrap_or_default(),
    );
    let label = |name: &str, older: &str| {
        let current = labels.get(&format!("org.opencontainers.image.{name}"));
        current
            .or(labels.get(&format!("org.label-schema.{older}")))
            .cloned()
    };

    let package = asked.at(Some(&digest)).tagged(asked.tag());
    let mut published = Published::bare(
        package,
        sbom.map_or(Installs::Repository, Installs::Sbom),
        Code::Repository,
    );
    let release = &mut published.release;
    let source =
        source_of_image(asked).or_else(|| repository_url::parse(&label("source", "vcs-url")?));
    if let Some((repository, directory)) = source {
        (release.repository, release.directory) = (Some(repository), directory);
    }
    release.license = label("licenses", "license");
    release.owners = vec![namespace(asked)];
    let url = Url::parse(&release.url).map_err(|_| bad_reply())?;
    published.file = Some(File {
        url,
        digest: Some(digest),
        subject: None,
        may_be_attested: true,
    });
    published.revisions.extend(label("revision", "vcs-ref"));
    published.tagged_version = asked
        .tag()
        .map(str::to_owned)
        .or(label("version", "version"));
    Ok(Some(published))
}

/// The language packages of an SBOM. System packages are of no kind that can be named here.
pub(crate) async fn sbom_packages(
    sources: &Sources,
    image: &PackageRef,
    digest: &str,
) -> Result<Vec<PackageRef>, Outage> {
    #[derive(Deserialize)]
    struct Statement {
        predicate: Document,
    }
    #[derive(Deserialize)]
    struct Document {
        packages: Vec<Entry>,
    }
    #[derive(Deserialize)]
    struct Entry {
        #[serde(default, rename = "externalRefs")]
        references: Vec<Locator>,
        /// Ends in the path where it was found.
        #[serde(default, rename = "sourceInfo")]
        found_in: String,
    }
    #[derive(Deserialize)]
    struct Locator {
        #[serde(rename = "referenceLocator")]
        text: String,
    }
    let statement: Statement = parse(
        &Image {
            sources,
            name: image.name(),
        }
        .listed("blobs", digest)
        .await?,
    )?;
    let locators = statement
        .predicate
        .packages
        .into_iter()
        .filter(|entry| !is_base_tool(&entry.found_in))
        .flat_map(|entry| entry.references);
    Ok(locators
        .filter_map(|locator| PackageRef::try_from(locator.text).ok())
        .collect())
}

/// Whether a package is only part of the base image's own npm, Yarn or pip, which never runs.
fn is_base_tool(found_in: &str) -> bool {
    let tools = [
        "/lib/node_modules/npm/",
        "/lib/node_modules/corepack/",
        "/opt/yarn-",
        "-packages/pip/",
        "-packages/pip-",
    ];
    let mut paths = found_in
        .split([' ', ','])
        .filter(|word| word.starts_with('/'))
        .peekable();
    paths.peek().is_some() && paths.all(|path| tools.iter().any(|tool| path.contains(tool)))
}

/// The Sigstore bundle that refers to the image. A registry without that API keeps it under a tag.
async fn signed_provenance(image: Image<'_>, digest: &str) -> Fetched<Vec<u8>> {
    let document =
        |route: String| async move { image.sources.image_document(image.name, &route).await };
    let referrers = match document(format!("referrers/{digest}")).await {
        Ok(Some(index)) => Some(index),
        Ok(None)
        | Err(Outage {
            cause: Cause::BadReply | Cause::Status(400..=499) | Cause::RateLimited(_),
            ..
        }) => document(format!("manifests/{}", digest.replace(':', "-"))).await?,
        Err(outage) => return Err(outage),
    };
    let Some(referrers) = referrers else {
        return Ok(None);
    };
    let is_provenance = |entry: &Descriptor| {
        let predicate = entry.annotation("dev.sigstore.bundle.predicateType");
        // GitHub's registry lists cosign's bundles by the type of their empty configuration.
        let is_bundle =
            |kind: &str| kind.starts_with(SIGSTORE_BUNDLE) || kind == EMPTY && predicate.is_some();
        entry.artifact_type.as_deref().is_some_and(is_bundle)
            && predicate.is_none_or(|predicate| predicate.contains("slsa.dev/provenance"))
    };
    let mut entries = parse::<Manifest>(&referrers)?
        .manifests
        .into_iter()
        .flatten();
    let Some(entry) = entries.find(is_provenance) else {
        return Ok(None);
    };
    let manifest: Manifest = parse(&image.listed("manifests", &entry.digest).await?)?;
    let layer = manifest
        .layers
        .into_iter()
        .flatten()
        .next()
        .ok_or_else(bad_reply)?;
    image.listed("blobs", &layer.digest).await.map(Some)
}
