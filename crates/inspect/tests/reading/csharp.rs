//! The ways that C# servers define tools.

use mcp_vet_engine::facts::Hint;

use crate::common::{assert_each_gives_tides, only_tool, properties};

fn class(members: &str) -> String {
    format!("namespace Sea;\n[McpServerToolType]\npublic partial class Harbour {{\n{members}\n}}")
}

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        r#"[McpServerTool, Description("Gives tides.")] public async Task<string> TidesAsync() => "";"#,
        r#"const string What = "tides"; [McpServerTool(Name = What)] [Description($"Gives {What}.")] void F() {}"#,
        r#"[McpServerTool] [System.ComponentModel.Description(@"Gives " + "tides.")] void Tides() {}"#,
        "[McpServerTool, Description(\"\"\"\n    Gives tides.\n    \"\"\")] void Tides() {}",
        "/// <summary>\n/// Gives <c>tides</c>.\n/// </summary>\n[McpServerTool] public partial string Tides() {}",
        r#"[Function("a")] string F([McpToolTrigger("tides", "Gives tides.")] ToolInvocationContext c) {}"#,
        r#"object F() => new Tool { Name = "tides", Description = "Gives tides.", InputSchema = s };"#,
        r#"object F() => McpServerTool.Create(() => 1, new() { Name = "tides", Description = "Gives tides." });"#,
    ];
    assert_each_gives_tides("Harbour.cs", styles.map(class));
}

#[test]
fn hints_count_only_when_written_and_services_are_no_parameters() {
    let source = class(
        r#"[McpServerTool(ReadOnly = true)]
        public string GetTides([Description("Which port")] string port, CancellationToken stop) => "";"#,
    );
    let tool = only_tool("Harbour.cs", &source);
    assert_eq!(tool.name(), "get_tides");
    assert_eq!(tool.hint("readOnlyHint"), Hint::Stated(true));
    assert_eq!(tool.hint("destructiveHint"), Hint::Absent);
    assert_eq!(
        properties(&tool),
        &serde_json::json!({"port": {"type": "string", "description": "Which port"}})
    );
}
