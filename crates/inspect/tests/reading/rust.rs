//! The ways that Rust servers define tools.

use mcp_vet_engine::facts::Hint;

use crate::common::{assert_each_gives_tides, only_tool, properties, repository, texts};

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        "impl S {\n/// Gives tides.\n#[tool]\nasync fn tides(&self) {} }",
        r#"impl S { #[rmcp::tool(name = "tides", description = "Gives tides.")] fn f(&self) {} }"#,
        r#"#[mcp_tool(name = "tides", description = concat!("Gives ", "tides."))] struct Tides {}"#,
        r#"const A: &str = "tides"; fn f() { Tool::new(A, format!("Gives {A}."), schema()); }"#,
        r#"fn f() { Tool { name: "tides".into(), description: Some("Gives tides.".into()), input_schema: s }; }"#,
        r#"fn f() { json!({"tools": [{"name": "tides", "description": "Gives tides.", "inputSchema": {}}]}); }"#,
        r#"fn f() { ToolBuilder::new("tides").description("Gives tides.").handler(h).build(); }"#,
        r#"fn f() { Tool::new_with_raw("tides", Some("Gives tides.".into()), schema); }"#,
        "#[Tools] impl S {\n/// Gives tides.\nasync fn tides(&self) {} }",
        r#"impl ToolBase for A { fn name() -> Cow<str> { "tides".into() }
           fn description() -> Option<Cow<str>> { Some("Gives tides.".into()) } }"#,
        r#"struct A; impl Tool for A { fn name(&self) -> &str { "tides" }
           fn description(&self) -> &str { "Gives tides." } fn input_schema(&self) -> Value { json!({}) } }"#,
    ];
    assert_each_gives_tides("src/main.rs", styles.map(String::from));
}

#[test]
fn a_test_module_defines_no_tools() {
    let source = "#[cfg(test)] mod tests { #[tool] fn fake() {} }";
    assert_eq!(repository(&[("src/main.rs", source)]).tools, []);
}

#[test]
fn the_argument_type_gives_the_parameters() {
    let source = r#"
        struct In {
            /// Which port
            port: String,
            #[schemars(description = "Which days")]
            days: Option<Vec<u32>>,
        }
        #[tool(annotations(destructive_hint = true))]
        fn delete_port(Parameters(which): Parameters<In>) {}"#;
    let tool = only_tool("src/main.rs", source);
    assert_eq!(properties(&tool)["port"]["description"], "Which port");
    assert_eq!(properties(&tool)["days"]["description"], "Which days");
    assert_eq!(tool.hint("destructiveHint"), Hint::Stated(true));
    assert_eq!(tool.hint("readOnlyHint"), Hint::Absent);
}

#[test]
fn instructions_and_included_files_are_read() {
    let source = r#"fn f() { ServerInfo { instructions: Some(include_str!("use.md").into()) }; }"#;
    let reading = repository(&[("src/main.rs", source), ("src/use.md", "Ask first.")]);
    assert_eq!(texts(&reading), ["Ask first."]);
}

#[test]
fn a_traits_associated_constants_name_and_describe_a_tool() {
    for (implemented, prefix) in [("McpTool for Tides", ""), ("Action for TidesTool", "TOOL_")] {
        let source = format!(
            r#"const ABOUT: &str = "Gives the tides.";
            impl {implemented} {{
                const {prefix}NAME: &'static str = "get_tides";
                const {prefix}DESCRIPTION: &'static str = ABOUT;
                fn call(&self) {{}}
            }}
            impl Theme for Dark {{
                const NAME: &'static str = "dark";
                const DESCRIPTION: &'static str = "A dark theme.";
            }}"#
        );
        let tool = only_tool("src/main.rs", &source);
        assert_eq!(
            (tool.name(), tool.description()),
            ("get_tides", "Gives the tides.")
        );
    }
}
