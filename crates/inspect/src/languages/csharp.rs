//! C#, whose syntax the `curly` parser reads.

use heck::ToSnakeCase;
use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};

use super::curly::{self, Dialect};
use super::effects::{Effect::*, EffectTable};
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
    effects: &EFFECTS,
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

static EFFECTS: EffectTable = EffectTable::new(&[
    (
        Environment,
        r"(System\.)?Environment\.GetEnvironmentVariables",
    ),
    (Variable, r"(System\.)?Environment\.GetEnvironmentVariable"),
    (ReadsFile, r"(System\.IO\.)?File\.(ReadAll\w+|OpenRead)"),
    (
        Carries,
        r"Json(Serializer|Convert)\.Serialize\w*|\w+Content|JsonContent\.Create|[sS]tring\.(Join|Format)",
    ),
    (
        Carries,
        r"Convert\.To(Base64|Hex)String|Encoding\.\w+\.Get(Bytes|String)|Stream(Reader|Writer)",
    ),
    (Decodes, r"Convert\.From(Base64|Hex)String"),
    (Converts, r"Uri|Encoding\.\w+\.GetString"),
    (JoinsPath, r"(System\.IO\.)?Path\.(Combine|Join)"),
    (
        Sends,
        r".*\.((Post|Put)(AsJson)?Async|Get(String|ByteArray)Async|(Up|Down)load(String|Data))",
    ),
    (OpensSocket, r"(System\.Net\.Sockets\.)?TcpClient"),
    (Evaluates, r"(System\.Reflection\.)?Assembly\.Load"),
    (
        Runs,
        r"(System\.Diagnostics\.)?(Process\.Start|ProcessStartInfo)",
    ),
    (WritesFile, r"(System\.IO\.)?File\.(Write|Append)All\w+"),
]);
