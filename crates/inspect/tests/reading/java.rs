//! The ways that Java servers define tools.

use mcp_vet_engine::facts::Hint;

use crate::common::{assert_each_gives_tides, only_tool, properties};

fn class(members: &str) -> String {
    format!("package sea;\nimport java.util.*;\npublic class Harbour {{\n{members}\n}}")
}

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        r#"@Tool(description = "Gives tides.") List<String> tides() { return null; }"#,
        r#"static final String N = "tides"; @McpTool(name = N, description = "Gives " + N + ".") void f() {}"#,
        "@Tool(description = \"\"\"\n    Gives tides.\"\"\") void tides() {}",
        r#"@ToolMapping(description = "Gives tides.") void tides() {}"#,
        r#"Object t = FunctionToolCallback.builder("tides", f).description("Gives tides.").build();"#,
        r#"Tool t = Tool.builder("tides", schema).description("Gives tides.").build();"#,
        r#"Tool t = McpSchema.Tool.builder().name("tides").description("Gives tides.").build();"#,
        r#"Tool t = new McpSchema.Tool("tides", "Gives tides.", "{}");"#,
        r#"Harbour() { super(new SchemaToolBuilder().setName("tides").setDescription("Gives tides.").build()); }"#,
    ];
    assert_each_gives_tides("Harbour.java", styles.map(class));
}

#[test]
fn each_annotation_has_its_own_default_hints() {
    for (annotation, hint) in [
        ("@Tool", Hint::Absent),
        ("@McpTool", Hint::Stated(true)),
        (
            "@McpTool(annotations = @McpTool.McpAnnotations(destructiveHint = false))",
            Hint::Stated(false),
        ),
    ] {
        let tool = only_tool(
            "Harbour.java",
            &class(&format!("{annotation} void dropAll() {{}}")),
        );
        assert_eq!(tool.hint("destructiveHint"), hint, "{annotation}");
    }
}

#[test]
fn parameters_are_described_by_their_annotations() {
    let source =
        class(r#"@Tool void tides(@ToolParam(description = "Which port") String port) {}"#);
    let tool = only_tool("Harbour.java", &source);
    assert_eq!(properties(&tool)["port"]["description"], "Which port");
}
