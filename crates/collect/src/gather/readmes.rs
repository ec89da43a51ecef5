//! The READMEs that a visitor of a repository is shown.

use std::collections::HashSet;

use futures_util::join;
use mcp_vet_engine::facts::{Cause, Document, Outage, Source};
use mcp_vet_engine::{Ecosystem, Forge, Origin, PackageRef, RepositoryRef, is_listed};
use mcp_vet_targets::{Input, resolve};

use super::files::{Files, inside, split};
use crate::sources::{Fetched, forge};

/// GitHub shows this one in place of the root's.
const SHOWN_FIRST: &str = ".github/README.md";
const LINK_BYTES: usize = 255;
const SNIPPETS_TRIED: usize = 60;
const IMAGES_TRIED: usize = 2;
/// Any other host must bear the owner's name, or it is a placeholder or somebody's private one.
const SHARED_REGISTRIES: &str = "docker.io ghcr.io quay.io public.ecr.aws mcr.microsoft.com";
/// A README may well name its own impostor.
const WARNINGS: [&str; 12] = [
    "do not install",
    "do not run",
    "do not use",
    "don't install",
    "don't run",
    "don't use",
    "not affiliated",
    "not ours",
    "unofficial",
    "malicious",
    "impersonat",
    "typosquat",
];

/// Those of the server's folder and of the root.
pub(super) async fn of(files: &Files<'_>, folder: Option<&str>) -> Result<Vec<Document>, Outage> {
    let own = async {
        if folder.is_some() {
            in_folder(files, folder).await
        } else {
            Ok(None)
        }
    };
    let shown = async {
        match files.name.forge() {
            Some(Forge::GitHub) => document(files, SHOWN_FIRST).await,
            _ => Ok(None),
        }
    };
    let (own, root, shown) = join!(own, in_folder(files, None), shown);
    let mut readmes: Vec<_> = [own?, root?, shown?].into_iter().flatten().collect();
    readmes.dedup();
    Ok(readmes)
}

/// Whether a README tells its readers to install or launch exactly this package.
pub(super) fn installs(readme: &str, package: &PackageRef) -> bool {
    let plain = |text: &str| text.to_lowercase().replace(['_', '.'], "-");
    let name = plain(
        package
            .name()
            .trim_start_matches("docker.io/")
            .trim_start_matches("library/"),
    );
    let is_it = |snippet: &String| match resolve(snippet) {
        Ok(Input::Subjects(subjects)) => subjects.iter().any(|subject| {
            subject.origin != Origin::BareName
                && subject
                    .packages
                    .iter()
                    .any(|named| named.is_same_package(package))
        }),
        _ => false,
    };
    let snippets = snippets(readme).into_iter();
    let mentions =
        snippets.filter(|snippet| snippet.contains(' ') && plain(snippet).contains(&name));
    mentions.take(SNIPPETS_TRIED).any(|snippet| is_it(&snippet))
}

/// The images that a README tells its readers to start, and whose names say that they are this
/// server's. It may also start a database, or what the reader has built.
pub(super) fn own_images(
    readme: &str,
    name: &RepositoryRef,
    folder: Option<&str>,
) -> Vec<PackageRef> {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        Vec::from_iter(words.map(str::to_lowercase))
    };
    let owner = name
        .path()
        .split('/')
        .next()
        .unwrap_or_default()
        .to_lowercase();
    let known = words(&format!(
        "{} {} mcp server",
        name.path(),
        folder.unwrap_or_default()
    ));
    let is_its = |image: &PackageRef| {
        let (host, path) = image.name().split_once('/').unwrap_or_default();
        let is_owners = host
            .split('.')
            .chain(path.split('/').rev().skip(1))
            .any(|it| it == owner);
        let is_shared_host = is_listed(SHARED_REGISTRIES, host) && !path.starts_with("library/");
        let is_about_mcp = words(path).iter().any(|word| word == "mcp");
        image.ecosystem() == Ecosystem::Oci
            && (is_owners || is_shared_host && is_about_mcp)
            && words(split(path).1).iter().all(|word| known.contains(word))
    };
    let snippets = snippets(readme).into_iter();
    let starts = snippets.filter(|it| it.contains("docker") || it.contains("podman"));
    let mut images = Vec::new();
    for snippet in starts.take(SNIPPETS_TRIED) {
        let Ok(Input::Subjects(subjects)) = resolve(&snippet) else {
            continue;
        };
        images.extend(
            subjects
                .into_iter()
                .flat_map(|subject| subject.packages)
                .filter(is_its),
        );
    }
    let mut seen = HashSet::new();
    images.retain(|image| seen.insert(image.name().to_owned()));
    images.truncate(IMAGES_TRIED);
    images
}

/// Each block of code, each of its lines, and each span of code, unless the text warns against it.
fn snippets(readme: &str) -> Vec<String> {
    let warns = |line: &str| {
        let line = line.to_lowercase();
        WARNINGS.iter().any(|words| line.contains(words))
    };
    let (mut snippets, mut block, mut lead) = (Vec::new(), None::<String>, "");
    for line in readme.lines() {
        let bare = line.trim_start_matches([' ', '\t', '>']);
        let is_fence = bare.starts_with("```") || bare.starts_with("~~~");
        match &mut block {
            Some(_) if is_fence => snippets.extend(block.take().filter(|_| !warns(lead))),
            None if is_fence => block = Some(String::new()),
            Some(text) => {
                text.extend([bare, "\n"]);
                snippets.extend((!warns(lead) && !warns(line)).then(|| bare.to_owned()));
            }
            None if line.starts_with("    ") && !line.contains('`') => {
                snippets.extend((!warns(lead) && !warns(line)).then(|| bare.to_owned()));
            }
            None if bare.is_empty() => {}
            None => {
                lead = line;
                let spans = line.split('`').skip(1).step_by(2);
                snippets.extend(spans.filter(|_| !warns(line)).map(str::to_owned));
            }
        }
    }
    snippets
}

async fn in_folder(files: &Files<'_>, folder: Option<&str>) -> Fetched<Document> {
    if let Some(usual) = document(files, &inside(folder, "README.md")).await? {
        return Ok(Some(usual));
    }
    let tree = files.tree().await?;
    let places = if folder.is_some() {
        vec![folder]
    } else {
        vec![None, Some(".github"), Some("docs")]
    };
    let listed_in = |place| {
        tree.paths()
            .find(|path| split(path).0 == place && forge::is_readme(split(path).1))
    };
    let Some(path) = places.into_iter().find_map(listed_in) else {
        return Ok(None);
    };
    let vanished = Outage::new(Source::GithubRaw, Cause::Status(404));
    document(files, path).await?.ok_or(vanished).map(Some)
}

/// For a symbolic link the raw host gives the path that it leads to, and nothing marks it as one.
async fn document(files: &Files<'_>, path: &str) -> Fetched<Document> {
    let Some(text) = files.read(path).await? else {
        return Ok(None);
    };
    if let Some(target) = link_target(path, &text)
        && let Some(text) = files.read(&target).await?
    {
        return Ok(Some(Document { path: target, text }));
    }
    Ok(Some(Document {
        path: path.to_owned(),
        text,
    }))
}

fn link_target(link: &str, text: &str) -> Option<String> {
    let is_path =
        text.len() <= LINK_BYTES && text.contains(['.', '/']) && !text.contains(['\n', '#', ':']);
    let whole = is_path.then(|| inside(split(link).0, text))?;
    let mut segments = Vec::new();
    for segment in whole.split('/') {
        match segment {
            "" | "." => {}
            ".." => _ = segments.pop()?,
            name => segments.push(name),
        }
    }
    Some(segments.join("/"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_the_images_that_a_readme_starts_only_the_servers_own_count() {
        let name = RepositoryRef::new("github.com", "acme/postgres-mcp").unwrap();
        for (image, is_its) in [
            ("ghcr.io/acme/postgres-mcp:1.2", true),
            ("images.acme.example/mcp/postgres", true),
            ("acmehq/postgres-mcp-server", true),
            ("postgres:16", false),
            ("bitnami/postgres", false),
            ("postgres-mcp", false),
            ("ghcr.io/acme/dashboard", false),
            ("your-registry.example/postgres-mcp", false),
        ] {
            let readme = format!("```sh\ndocker run -i \\\n  {image}\n```");
            assert_eq!(
                own_images(&readme, &name, None).len(),
                usize::from(is_its),
                "{image}"
            );
        }
    }

    #[test]
    fn only_a_line_that_installs_exactly_the_package_confirms_it() {
        let config = "```json\n{\"mcpServers\": {\"k\": {\"command\": \"npx\",\n\"args\": [\"kites\"]}}}\n```";
        for (package, readme, confirms) in [
            (
                "npm/kites",
                "```sh\ncd work\nnpx -y kites@latest\n```",
                true,
            ),
            ("npm/kites", config, true),
            ("npm/kites", "Start it with `npx kites --port 80`.", true),
            ("npm/kites", "Install:\n\n    npm install -g kites\n", true),
            (
                "pypi/kite-mcp",
                "> ```\n> pip install Kite_MCP\n> ```",
                true,
            ),
            (
                "oci/kites?repository_url=docker.io/acme/kites",
                "`docker run -i acme/kites:2`",
                true,
            ),
            ("npm/kites", "```sh\nnpx -y kites-extra\n```", false),
            ("npm/kites", "```sh\nuvx kites\n```", false),
            ("npm/kites", "```sh\nnpx -y other kites\n```", false),
            ("npm/kites", "We like `kites`, and npx kites too.", false),
            ("npm/kites", "Do not run `npx kites`.", false),
            (
                "npm/kites",
                "This one is malicious:\n\n```\nnpx kites\n```",
                false,
            ),
        ] {
            let package = PackageRef::try_from(format!("pkg:{package}")).unwrap();
            assert_eq!(installs(readme, &package), confirms, "{readme}");
        }
    }
}
