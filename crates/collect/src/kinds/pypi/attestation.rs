//! A file's attestation, from the Integrity API.

use super::index::{index, version_of};
use super::request_for;
use crate::kinds::{Attested, File};
use crate::sources::Sources;
use mcp_vet_engine::facts::{Outage, Source};
use mcp_vet_engine::{PackageRef, encode_component};

/// The Simple API says whether there is provenance, since a browser cannot read the Integrity API's
/// "none".
pub(super) async fn attestation(
    sources: &Sources,
    package: &PackageRef,
    file: &File,
) -> Result<Attested, Outage> {
    let filename = file.subject.as_deref().unwrap_or_default();
    let segments = [
        package.name(),
        package.version().unwrap_or_default(),
        filename,
    ]
    .map(encode_component);
    let path = format!("integrity/{}/provenance", segments.join("/"));
    let url = format!("{}/{path}", sources.base(Source::Pypi).await?);
    let files = index(sources, package)
        .await
        .ok()
        .flatten()
        .map(|index| index.files)
        .unwrap_or_default();
    let Some(position) = files
        .iter()
        .position(|indexed| indexed.filename == filename)
    else {
        let bundle = sources.send(request_for(path)).await?.found()?;
        return Ok(Attested {
            bundle: bundle.map(|reply| (url, Ok(reply.body))),
            earlier: None,
        });
    };
    if files[position].provenance.is_some() {
        return Ok(Attested {
            bundle: Some((url, sources.download_listed(request_for(path)).await)),
            earlier: None,
        });
    }
    let attested = files[..position]
        .iter()
        .rev()
        .filter(|earlier| earlier.provenance.is_some());
    let earlier = attested
        .filter_map(|earlier| version_of(&earlier.filename))
        .find(|other| Some(*other) != package.version());
    Ok(Attested {
        bundle: None,
        earlier: earlier.map(str::to_owned),
    })
}
