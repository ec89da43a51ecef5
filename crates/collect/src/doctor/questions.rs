//! The questions whose answers are known.

use mcp_vet_engine::facts::{Cause, Outage, Probe, Source};
use mcp_vet_engine::{Ecosystem, PackageRef, RepositoryRef};
use url::Url;

use super::PATIENCE;
use crate::kinds::{self, kind};
use crate::settings::SOURCES;
use crate::sources::{Fetched, Sources, deps_dev, forge, osv, scorecard};

/// A registry's host, and an image that it has.
const IMAGES: [(&str, &str); 2] = [
    ("docker.io", "library/alpine"),
    ("ghcr.io", "github/github-mcp-server"),
];
const RELEASES_HOST: &str = "github.com";
/// There is no such file, and being told so is an answer.
const RELEASE_FILE: &str = "modelcontextprotocol/mcpb/releases/download/v0/none.mcpb";

/// All but the first go to addresses that strangers choose, which take another way through a
/// network than those of the settings.
pub(super) enum Question {
    Api(Source),
    /// PyPI keeps them on another host.
    PypiFiles,
    Image(&'static str, &'static str),
    ReleaseFile,
    /// An address that is spoken to as if it were an MCP endpoint.
    Endpoint(String),
}

impl Question {
    /// A network that is cut off on purpose has only its mirrors.
    pub(super) fn all(sources: &Sources) -> impl Iterator<Item = Self> {
        let settings = &sources.settings;
        let is_used = |host| settings.needs_internet() || settings.mirror(host).is_some();
        let images = IMAGES.into_iter().filter(move |(host, _)| is_used(host));
        let apis = SOURCES.into_iter().map(|(source, ..)| Self::Api(source));
        apis.chain([Self::PypiFiles])
            .chain(images.map(|(host, image)| Self::Image(host, image)))
            .chain(is_used(RELEASES_HOST).then_some(Self::ReleaseFile))
    }

    /// No server's endpoint is sure to last, and the MCP Registry answers anything with something.
    pub(super) fn as_endpoint(sources: &Sources) -> Option<Self> {
        let base = sources.settings.base(Source::McpRegistry)?;
        Some(Self::Endpoint(format!("{base}/mcp")))
    }

    pub(super) fn source(&self) -> Source {
        match self {
            Self::Api(source) => *source,
            Self::PypiFiles => Source::Pypi,
            Self::Image(..) => Source::Images,
            Self::ReleaseFile => Source::Downloads,
            Self::Endpoint(_) => Source::Endpoint,
        }
    }

    pub(super) fn title(&self) -> String {
        match self {
            Self::PypiFiles => "PyPI (files)".to_owned(),
            Self::Image(host, _) => format!("Images ({host})"),
            _ => self.source().title().to_owned(),
        }
    }

    pub(super) async fn address(&self, sources: &Sources) -> Option<String> {
        let of_host = |host| {
            let mirror = sources.settings.mirror(host).map(str::to_owned);
            mirror.or(Some(format!("https://{host}")))
        };
        match self {
            Self::Api(source) => sources.base(*source).await.ok(),
            Self::PypiFiles => Some(
                pypi_file(sources)
                    .await
                    .ok()??
                    .origin()
                    .ascii_serialization(),
            ),
            Self::Image(host, _) => of_host(*host),
            Self::ReleaseFile => of_host(RELEASES_HOST),
            Self::Endpoint(address) => Some(address.clone()),
        }
    }

    /// None if the answer is as it should be.
    pub(super) async fn ask(&self, sources: &Sources) -> Option<Outage> {
        match self.answer(sources).await {
            Ok(Some(())) => None,
            Ok(None) => Some(Outage::new(self.source(), Cause::Status(404))),
            Err(outage) => Some(outage),
        }
    }

    async fn answer(&self, sources: &Sources) -> Fetched<()> {
        let failed = |cause| Outage::new(self.source(), cause);
        match self {
            Self::Api(source) => of_api(sources, *source).await,
            Self::PypiFiles => match pypi_file(sources).await? {
                Some(url) => known(sources.download(Source::Pypi, &url).await?.found()),
                None => Ok(None),
            },
            Self::Image(host, image) => {
                let image = format!("{host}/{image}");
                known(sources.image_document(&image, "manifests/latest").await)
            }
            Self::ReleaseFile => {
                let url = Url::parse(&format!("https://{RELEASES_HOST}/{RELEASE_FILE}"));
                let url = url.map_err(|_| failed(Cause::Refused))?;
                sources.bundle_exists(&url).await.map(|_| Some(()))
            }
            Self::Endpoint(address) => match sources.probe(address, PATIENCE).await {
                Probe::Silent => Err(failed(Cause::Unreachable)),
                Probe::Blocked(cause) if !matches!(cause, Cause::Status(_)) => Err(failed(cause)),
                _ => Ok(Some(())),
            },
        }
    }
}

fn known<T>(answer: Fetched<T>) -> Fetched<()> {
    Ok(answer?.map(drop))
}

fn well_known(ecosystem: Ecosystem) -> Result<PackageRef, Outage> {
    let package = kind(ecosystem).well_known_package();
    package.ok_or(Outage::new(ecosystem.source(), Cause::BadReply))
}

async fn pypi_file(sources: &Sources) -> Fetched<Url> {
    let published = kinds::brief_release(sources, &well_known(Ecosystem::Pypi)?).await?;
    Ok(published.and_then(|it| Some(it.file?.url)))
}

async fn of_api(sources: &Sources, source: Source) -> Fetched<()> {
    let unaskable = || Outage::new(source, Cause::BadReply);
    let repository = |host, path| RepositoryRef::new(host, path).ok_or_else(unaskable);
    let on_github = || repository("github.com", "ossf/scorecard");
    match source {
        Source::Github => known(forge::record(sources, &on_github()?).await),
        Source::GithubRaw => known(forge::file(sources, &on_github()?, None, "README.md").await),
        Source::Gitlab => {
            let name = repository("gitlab.com", "gitlab-org/gitlab-runner")?;
            known(forge::record(sources, &name).await)
        }
        Source::Codeberg => {
            let name = repository("codeberg.org", "forgejo/forgejo")?;
            known(forge::record(sources, &name).await)
        }
        Source::Npm => known(kinds::brief_release(sources, &well_known(Ecosystem::Npm)?).await),
        Source::Pypi => known(kinds::brief_release(sources, &well_known(Ecosystem::Pypi)?).await),
        Source::DepsDev => {
            known(deps_dev::default_version(sources, &well_known(Ecosystem::Npm)?).await)
        }
        Source::Osv => {
            let flawed = PackageRef::new(Ecosystem::Npm, "minimist", Some("1.2.5"));
            let (ids, outage) = osv::affecting(sources, &[flawed.ok_or_else(unaskable)?]).await;
            outage
                .or_else(|| ids.concat().is_empty().then(unaskable))
                .map_or(Ok(Some(())), Err)
        }
        Source::Scorecard => known(scorecard::own_result(sources, &on_github()?).await),
        _ => {
            let page = sources.listings("", 1, None).await;
            known(page.map(|page| page.servers.into_iter().next()))
        }
    }
}
