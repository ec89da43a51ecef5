//! Protected-resource metadata (RFC 9728), which shows that a 401 without a challenge is an MCP
//! server's.

use url::Url;

use super::conversation::Conversation;

const WELL_KNOWN: &str = "/.well-known/oauth-protected-resource";

pub(super) async fn has_metadata(conversation: &mut Conversation<'_>) -> bool {
    let endpoint = conversation.url.clone();
    let own_path = endpoint.path().trim_end_matches('/');
    let covers_endpoint = |resource: Url| {
        let below = own_path.strip_prefix(resource.path().trim_end_matches('/'));
        resource.origin() == endpoint.origin()
            && below.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
    };
    let mut paths = vec![format!("{WELL_KNOWN}{own_path}"), WELL_KNOWN.to_owned()];
    paths.dedup();
    for path in paths {
        if let Some(metadata) = conversation.document(&path).await
            && metadata["resource"]
                .as_str()
                .and_then(|resource| resource.parse().ok())
                .is_some_and(covers_endpoint)
            && metadata["authorization_servers"]
                .as_array()
                .is_some_and(|servers| !servers.is_empty())
        {
            return true;
        }
    }
    false
}
