//! Tools, prompts and resources, page by page.

use std::collections::HashSet;

use mcp_vet_engine::facts::{Cause, Handshake, Tool};
use mcp_vet_engine::rules::{LIST_ENTRIES, LIST_PAGES};
use serde_json::{Value, json};

use super::conversation::{Conversation, Object};
use super::failure::Failure;

const METHOD_NOT_FOUND: i64 = -32601;
const INVALID_PARAMS: i64 = -32602;

/// The capability that announces each list, its method, and its key in the result.
const LISTS: [(&str, &str, &str); 4] = [
    ("tools", "tools/list", "tools"),
    ("prompts", "prompts/list", "prompts"),
    ("resources", "resources/list", "resources"),
    ("resources", "resources/templates/list", "resourceTemplates"),
];

pub(super) async fn read(mut conversation: Conversation<'_>, mut greeting: Object) -> Handshake {
    let mut handshake = Handshake {
        protocol_version: conversation.version.clone().unwrap_or_default(),
        transport: conversation.transport_name().to_owned(),
        ..Handshake::default()
    };
    let capabilities = greeting.shift_remove("capabilities").unwrap_or_default();
    for (capability, method, key) in LISTS {
        // Clients ask for tools whether or not a server announces them.
        let is_announced = !capabilities[capability].is_null();
        if !is_announced && key != "tools" {
            continue;
        }
        let mut items = Vec::new();
        let outcome = list(&mut conversation, method, key, &mut items).await;
        let is_unknown_method = |cause: &Cause| {
            !is_announced
                && items.is_empty()
                && matches!(cause, Cause::BadReply | Cause::Status(400 | 404 | 405))
        };
        handshake.cut = handshake
            .cut
            .or(outcome.err().filter(|cause| !is_unknown_method(cause)));
        match capability {
            "tools" => handshake.tools = items.into_iter().map(Tool::from).collect(),
            _ => handshake.other_items.append(&mut items),
        }
    }
    conversation.close().await;
    Handshake {
        greeting,
        ..handshake
    }
}

/// What was read before a failure stays in `items`, and is judged.
async fn list(
    conversation: &mut Conversation<'_>,
    method: &str,
    key: &str,
    items: &mut Vec<Object>,
) -> Result<(), Cause> {
    let (mut params, mut cursors, mut may_renew) = (json!({}), HashSet::new(), true);
    for _ in 0..LIST_PAGES {
        let mut page = match conversation.request(method, params.clone()).await {
            Ok(page) => page,
            // Many servers announce resources and have no templates.
            Err(Failure::Rpc {
                code: METHOD_NOT_FOUND,
                ..
            }) if key != "tools" && cursors.is_empty() => return Ok(()),
            Err(failure)
                if failure.cause() == Cause::Status(404)
                    && may_renew
                    && conversation.has_session() =>
            {
                may_renew = false;
                conversation
                    .initialize()
                    .await
                    .map_err(|failure| failure.cause())?;
                continue;
            }
            // For this server, an empty cursor meant that there is no more.
            Err(Failure::Rpc {
                code: INVALID_PARAMS,
                ..
            }) if params["cursor"] == "" => return Ok(()),
            Err(failure) => return Err(failure.cause()),
        };
        let entries = match page.shift_remove(key) {
            Some(Value::Array(entries)) => entries,
            // How Go writes an empty list.
            Some(Value::Null) => Vec::new(),
            _ => return Err(Cause::BadReply),
        };
        // Some servers end with an empty cursor, and take it for the start.
        let follows_empty_cursor = params["cursor"] == "";
        let is_known = |entry: &Value| entry.as_object().is_some_and(|it| items.contains(it));
        if follows_empty_cursor && entries.iter().all(is_known) {
            let next = page.get("nextCursor").filter(|next| !next.is_null());
            if next.is_none_or(|next| cursors.contains(&next.to_string())) {
                return Ok(());
            }
        }
        for entry in entries {
            match entry {
                _ if items.len() == LIST_ENTRIES => return Err(Cause::TooLarge),
                Value::Object(item) => items.push(item),
                _ => return Err(Cause::BadReply),
            }
        }
        match page.shift_remove("nextCursor") {
            None | Some(Value::Null) => return Ok(()),
            Some(cursor) if cursors.insert(cursor.to_string()) => {
                params = json!({ "cursor": cursor })
            }
            Some(_) => return Err(Cause::BadReply),
        }
    }
    Err(Cause::TooLarge)
}
