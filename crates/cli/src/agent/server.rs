//! An MCP server over stdio, with which an agent asks before it installs.

use std::sync::Arc;

use anyhow::{Result, bail};
use mcp_vet_collect::{CheckRequest, Collector, Given, Plan, Settings};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, CallToolResult, ContentBlock, Implementation,
    ListToolsResult, PaginatedRequestParams, ServerCapabilities, ServerConfig, Tool,
    ToolAnnotations, object,
};
use rmcp::service::RequestContext;
use rmcp::{ErrorData, RoleServer, ServerHandler, ServiceExt};
use serde_json::json;

use super::{Brief, briefs};
use crate::targets::Job;
use crate::{Exit, setup};

const TOOL: &str = "check_server";
const DESCRIPTION: &str = "Checks the public data of an MCP server or a plugin, without running \
    it. The outcome of each server is verified, weak, too_little_data, incomplete, serious or \
    not_checked. Verified is no security guarantee. The evidence is shown by `mcp-vet check`.";
const UNUSABLE: &str = "That names no server that can be checked. Give a repository's URL, \
    npm:NAME, pypi:NAME, an endpoint, a launch command or the text of a configuration.";

struct Server(Arc<Collector>);

pub(crate) async fn run(settings: Settings) -> Result<Exit> {
    let server = Server(Arc::new(setup::collector(settings)));
    server
        .serve(rmcp::transport::stdio())
        .await?
        .waiting()
        .await?;
    Ok(Exit::Success)
}

/// The target is only ever text, so no file that a model names is read.
async fn check(collector: &Collector, target: &str) -> Result<Vec<Brief>> {
    let request = CheckRequest {
        given: vec![Given::Text(target.to_owned())],
        ..CheckRequest::default()
    };
    let Ok(Plan::Checks(checks)) = collector.plan(request).await else {
        bail!(UNUSABLE);
    };
    let jobs = checks.into_iter().map(|check| Job {
        check,
        named_in: None,
    });
    briefs(collector, jobs.collect(), None, target).await
}

impl ServerHandler for Server {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
            .with_server_info(Implementation::new("mcp-vet", env!("CARGO_PKG_VERSION")))
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        let parameters = object(json!({
            "type": "object",
            "properties": { "target": {
                "type": "string",
                "description": "A repository, a package, an endpoint, an install command or a configuration.",
            }},
            "required": ["target"],
        }));
        let hints = ToolAnnotations::new().read_only(true).open_world(true);
        let tool = Tool::new(TOOL, DESCRIPTION, parameters).annotate(hints);
        Ok(ListToolsResult::with_all_items(vec![tool]))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        _: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let target = request
            .arguments
            .as_ref()
            .and_then(|it| it.get("target")?.as_str());
        let Some(target) = target.filter(|_| request.name == TOOL).map(str::to_owned) else {
            return Err(ErrorData::invalid_params(
                "expected check_server with a target",
                None,
            ));
        };
        // A check's future stays on one thread.
        let (collector, runtime) = (self.0.clone(), tokio::runtime::Handle::current());
        let checked =
            tokio::task::spawn_blocking(move || runtime.block_on(check(&collector, &target)));
        Ok(CallToolResponse::Complete(match checked.await {
            Ok(Ok(servers)) => CallToolResult::structured(json!({ "servers": servers })),
            // An error may quote a server, so it is not passed on.
            _ => CallToolResult::error(vec![ContentBlock::text(UNUSABLE)]),
        }))
    }
}
