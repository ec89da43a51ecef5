//! Java, whose syntax the `curly` parser reads.

use mcp_vet_engine::facts::CapabilityId::{Network, RunsCommands, WritesFiles};

use super::curly::{self, Dialect};
use super::effects::{Effect::*, EffectTable};
use super::{DefaultHints, Language, Style, ToolAttribute};

/// Java.
pub const JAVA: Language = Language {
    name: "java",
    lower: |code| curly::lower(code, Dialect::Java),
    find_import: |_, _, _| None,
    styles: &[
        Style::Attribute(&[
            // Spring AI's cannot carry hints. Quarkus's has defaults once it has annotations.
            ToolAttribute {
                default_hints: DefaultHints::WithAnnotations,
                ..ToolAttribute::tool("Tool")
            },
            ToolAttribute {
                default_hints: DefaultHints::Always,
                ..ToolAttribute::tool("McpTool")
            },
            ToolAttribute::tool("ToolMapping"),
            ToolAttribute::offer("Prompt"),
            ToolAttribute::offer("McpPrompt"),
            ToolAttribute::offer("McpResource"),
        ]),
        Style::Builder,
        Style::Arguments,
        Style::Fields,
    ],
    effects: &EFFECTS,
    apis: &[
        (
            RunsCommands,
            r"^(java\.lang\.)?(ProcessBuilder|Runtime\.getRuntime\(\)\.exec)$",
        ),
        (
            WritesFiles,
            r"^(java\.nio\.file\.)?Files\.((write|create|delete)\w*|move|copy)$",
        ),
        (
            WritesFiles,
            r"^(java\.io\.)?File(Writer|OutputStream)$|^Files\.new(BufferedWriter|OutputStream)$",
        ),
        (
            Network,
            r"^(HttpClient|HttpRequest|Http(Async)?Clients|RestClient|WebClient)\.\w+$",
        ),
        (
            Network,
            r"^(RestTemplate|OkHttpClient(\.Builder)?|Socket)$|\.openConnection$",
        ),
    ],
    api_words: r"Process|Runtime|File|Http|RestClient|RestTemplate|WebClient|Socket|openConnection",
};

static EFFECTS: EffectTable = EffectTable::new(&[
    (Variable, r"System\.getenv"),
    (ReadsFile, r"Files\.read\w+|FileInputStream"),
    (
        Carries,
        r"(HttpRequest\.)?BodyPublishers\.of\w+|String(\.(join|format|valueOf))?",
    ),
    (
        Carries,
        r"Base64\.get\w*Encoder\(\)\.\w+|.*\.(writeValueAsString|toJson)",
    ),
    (
        Carries,
        r"(Buffered|InputStream|OutputStream|Print)(Reader|Writer)|Scanner",
    ),
    (Decodes, r"Base64\.get\w*Decoder\(\)\.decode"),
    (Converts, r"URI(\.create)?|String"),
    (JoinsPath, r"Paths\.get|Path\.of|File"),
    (
        Sends,
        r"HttpRequest\.newBuilder(\(\).*\.(uri|POST|PUT|header))?|.*\.postFor(Object|Entity)",
    ),
    (Connects, r"(java\.net\.)?URL"),
    (OpensSocket, r"(java\.net\.)?Socket"),
    (Runs, r"ProcessBuilder|Runtime\.getRuntime\(\)\.exec"),
    (WritesFile, r"Files\.write(String)?"),
    (Pipes, r".*\.transferTo|Files\.copy"),
]);
