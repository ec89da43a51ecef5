//! C#, whose syntax the `curly` parser reads.

use heck::ToSnakeCase;
use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};

use super::curly::{self, Dialect};
use super::{Language, Style, ToolAttribute};

/// C#.
pub const CSHARP: Language = Language {
    name: "csharp",
    lower: |code| curly::lower(code, Dialect::CSharp),
    find_import: |_, _, _| None,
    styles: &[
        Style::Attribute(&[
            ToolAttribute {
                default_name,
                ..ToolAttribute::tool("McpServerTool")
            },
            ToolAttribute::offer("McpServerPrompt"),
            ToolAttribute::offer("McpServerResource"),
        ]),
        Style::Arguments,
        Style::Fields,
    ],
    apis: &[
        (
            RunsCommands,
            r"(^|^System\.Diagnostics\.)(Process(\.Start)?|ProcessStartInfo)$|^Cli\.Wrap$",
        ),
        (
            WritesFiles,
            r"(^|^System\.IO\.)File\.((Write|Append|Create)\w*|Delete|Move|Copy|OpenWrite)$",
        ),
        (
            WritesFiles,
            r"(^|^System\.IO\.)Directory\.(CreateDirectory|Delete|Move)$",
        ),
        (
            Network,
            r"(^|^System\.Net\.\w+\.)(HttpClient|HttpRequestMessage|TcpClient|ClientWebSocket)$",
        ),
        (
            Network,
            r"\.(AddHttpClient|GetFromJsonAsync|PostAsJsonAsync|GetStringAsync)$",
        ),
    ],
    api_words: r"Process|File\.|Directory\.|Http|TcpClient|WebSocket|Cli\.Wrap",
};

fn default_name(method: &str) -> String {
    let stem = method.strip_suffix("Async").filter(|stem| !stem.is_empty());
    stem.unwrap_or(method).to_snake_case()
}
