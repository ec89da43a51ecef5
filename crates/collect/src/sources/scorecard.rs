//! OpenSSF Scorecard, with deps.dev's copy for when it is down.

use mcp_vet_engine::facts::{Scorecard, Source};
use mcp_vet_engine::{Forge, RepositoryRef, encode_component};
use serde::Deserialize;
use serde_json::Value;

use super::{Fetched, Sources, deps_dev};

/// The aliases are deps.dev's names.
#[derive(Deserialize)]
struct Card {
    #[serde(alias = "overallScore")]
    score: f64,
    date: String,
    #[serde(default, alias = "repository")]
    repo: Value,
    checks: Option<Vec<Check>>,
}

#[derive(Deserialize)]
struct Check {
    name: String,
    #[serde(default)]
    score: i32,
}

/// `name` must be the forge's own spelling: Scorecard minds case and follows no rename.
pub(crate) async fn result(sources: &Sources, name: &RepositoryRef) -> Fetched<Scorecard> {
    #[derive(Deserialize)]
    struct Project {
        scorecard: Option<Card>,
    }
    if !matches!(name.forge(), Some(Forge::GitHub | Forge::GitLab))
        || name.path().split('/').count() != 2
    {
        return Ok(None);
    }
    match own_result(sources, name).await {
        Ok(card) => Ok(card),
        Err(outage) => {
            let copy = deps_dev::get::<Project>(
                sources,
                format!("v3/projects/{}", encode_component(&project(name))),
            )
            .await;
            // That deps.dev has no copy does not show that there is no result.
            let card = copy
                .ok()
                .flatten()
                .and_then(|project| project.scorecard)
                .ok_or(outage)?;
            let forge = name.host().trim_end_matches(".com");
            Ok(Some(card.read(format!(
                "https://deps.dev/project/{forge}/{}",
                encode_component(name.path())
            ))))
        }
    }
}

pub(crate) async fn own_result(sources: &Sources, name: &RepositoryRef) -> Fetched<Scorecard> {
    let card = sources
        .json::<Card>(Source::Scorecard, format!("projects/{}", project(name)))
        .await?;
    Ok(card.map(|card| {
        card.read(format!(
            "https://scorecard.dev/viewer/?uri={}",
            project(name)
        ))
    }))
}

fn project(name: &RepositoryRef) -> String {
    format!("{}/{}", name.host(), name.path())
}

impl Card {
    fn read(self, url: String) -> Scorecard {
        Scorecard {
            score: self.score,
            date: self.date.chars().take("YYYY-MM-DD".len()).collect(),
            commit: self.repo["commit"]
                .as_str()
                .filter(|commit| !commit.is_empty())
                .map(str::to_owned),
            checks: self
                .checks
                .into_iter()
                .flatten()
                .map(|check| (check.name, check.score))
                .collect(),
            url,
        }
    }
}
