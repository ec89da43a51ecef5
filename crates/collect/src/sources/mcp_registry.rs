//! The MCP Registry.

use mcp_vet_engine::Subject;
use mcp_vet_engine::encode_component;
use mcp_vet_engine::facts::{Cause, Outage, Source};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use url::Url;

use super::http::{Allowance, SourceRequest};
use super::{Fetched, Sources};
use crate::server_json;
use crate::together::join_all;

/// What an entry declares, and whether it is `active`, `deprecated` or `deleted`.
pub(crate) struct Entry {
    pub(crate) declared: Subject,
    pub(crate) status: String,
}

/// A server of the MCP Registry.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    /// Its name, which is a target.
    pub name: String,
    /// Its publisher's description, with invisible characters shown.
    pub description: String,
}

/// One page of the MCP Registry's list.
#[derive(Debug)]
pub struct ListingPage {
    /// The servers on it.
    pub servers: Vec<Suggestion>,
    /// Leads to the next page.
    pub next_cursor: Option<String>,
}

const OFFICIAL: &str = "io.modelcontextprotocol.registry/official";

fn read_entry(entry: &Value) -> Option<Entry> {
    let status = entry["_meta"][OFFICIAL]["status"]
        .as_str()
        .or(entry["status"].as_str());
    Some(Entry {
        declared: server_json::read(entry)?,
        status: status.unwrap_or("active").to_owned(),
    })
}

pub(crate) async fn entry(sources: &Sources, name: &str) -> Fetched<Entry> {
    let entry = get(
        sources,
        format!("v0.1/servers/{}/versions/latest", encode_component(name)),
    )
    .await?;
    entry
        .map(|entry| read_entry(&entry).ok_or(Outage::new(Source::McpRegistry, Cause::BadReply)))
        .transpose()
}

async fn get(sources: &Sources, path: String) -> Fetched<Value> {
    let request = SourceRequest::new(Source::McpRegistry, path).allowing(Allowance::SLOW);
    sources.send(request).await?.json()
}

/// What the listing with exactly this endpoint declares.
///
/// The registry searches only names. An owner's namespace is its domain reversed, or else is
/// often called like it.
pub(crate) async fn listing_of(sources: &Sources, endpoint: &Url) -> Fetched<Subject> {
    let Some(domain) = endpoint.domain().map(reversed_domain) else {
        return Ok(None);
    };
    let owner = domain.rsplit('.').next().unwrap_or_default();
    let search = |text: &str| {
        get(
            sources,
            format!(
                "v0.1/servers?version=latest&limit=100&search={}",
                encode_component(text)
            ),
        )
    };
    let bare = |url: &str| {
        url.split('?')
            .next()
            .map(|it| it.trim_end_matches('/').to_owned())
    };
    let is_this = |url: &String| bare(url) == bare(endpoint.as_str());
    // The domain's own namespace goes first, since only its owner can publish there.
    for page in join_all([search(&domain), search(owner)]).await {
        let page = page?.unwrap_or_default();
        let entries = page["servers"]
            .as_array()
            .ok_or(Outage::new(Source::McpRegistry, Cause::BadReply))?;
        let listed = entries
            .iter()
            .filter_map(read_entry)
            .filter(|entry| entry.status != "deleted");
        let matching = listed
            .map(|entry| entry.declared)
            .filter(|declared| declared.endpoints.iter().any(is_this));
        let is_foreign = |declared: &Subject| {
            let rest = declared
                .listing
                .as_ref()
                .and_then(|name| name.strip_prefix(&domain));
            !rest.is_some_and(|rest| rest.starts_with(['.', '/']))
        };
        if let Some(found) = matching.min_by_key(is_foreign) {
            return Ok(Some(found));
        }
    }
    Ok(None)
}

/// `com.acme` for `mcp.acme.com`, and `uk.co.acme` for `mcp.acme.co.uk`.
fn reversed_domain(host: &str) -> String {
    let labels: Vec<_> = host.rsplit('.').collect();
    let has_category = matches!(labels.as_slice(), [country, "co" | "com" | "org" | "net" | "ac" | "gov", _, ..] if country.len() == 2);
    labels[..labels.len().min(2 + usize::from(has_category))].join(".")
}

impl Sources {
    /// A page of at most `limit` servers of the MCP Registry whose names hold `search`. An empty
    /// search lists all.
    pub async fn listings(
        &self,
        search: &str,
        limit: u8,
        cursor: Option<&str>,
    ) -> Result<ListingPage, Outage> {
        let mut path = format!("v0.1/servers?version=latest&limit={}", limit.min(100));
        for (key, value) in [
            ("search", Some(search).filter(|search| !search.is_empty())),
            ("cursor", cursor),
        ] {
            path.extend(value.map(|value| format!("&{key}={}", encode_component(value))));
        }
        let page: Value = get(self, path).await?.unwrap_or_default();
        let entries = page["servers"]
            .as_array()
            .ok_or(Outage::new(Source::McpRegistry, Cause::BadReply))?;
        let suggestion = |entry: &Value| {
            let name = read_entry(entry)
                .filter(|entry| entry.status != "deleted")?
                .declared
                .listing?;
            let description = entry.get("server").unwrap_or(entry)["description"]
                .as_str()
                .unwrap_or_default();
            Some(Suggestion {
                name,
                description: mcp_vet_engine::reveal(
                    &description.chars().take(200).collect::<String>(),
                ),
            })
        };
        let next_cursor = page["metadata"]["nextCursor"]
            .as_str()
            .filter(|cursor| !cursor.is_empty());
        Ok(ListingPage {
            servers: entries.iter().filter_map(suggestion).collect(),
            next_cursor: next_cursor.map(str::to_owned),
        })
    }
}
