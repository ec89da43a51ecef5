//! The ways that Go servers define tools.

use mcp_vet_engine::facts::Hint;

use crate::common::{assert_each_gives_tides, listed, only_tool, properties, repository, texts};

fn file(declarations: &str) -> String {
    format!("package main\nimport \"github.com/mark3labs/mcp-go/mcp\"\n{declarations}\n")
}

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        r#"var a = mcp.NewTool("tides", mcp.WithDescription("Gives " + `tides.`))"#,
        r#"var a = mcp.NewToolWithRawSchema("tides", "Gives tides.", json.RawMessage(`{}`))"#,
        r#"func f() { mcp.AddTool(s, &mcp.Tool{Name: "tides", Description: "Gives tides."}, h) }"#,
        r#"var a = mcp.Tool{Name: "tides", Description: fmt.Sprintf("Gives %s.", "tides")}"#,
        r#"var a = NewTool(group, mcp.Tool{Name: "tides", Description: t("KEY", "Gives tides.")}, h)"#,
        r#"var a = sea.MustTool("tides", "Gives tides.", h, mcp.WithTitleAnnotation("Tides"))"#,
        r#"func f() { server.RegisterTool("tides", "Gives tides.", h) }"#,
        r#"var all = []mcp.Tool{{Name: "tides", Description: "Gives tides."}}"#,
        r#"func f() { o := []mcp.ToolOption{mcp.WithDescription("Gives tides.")}; mcp.NewTool("tides", o...) }"#,
        r#"func f() { for n, d := range map[string]string{"tides": "Gives tides."} { mcp.NewTool(n, mcp.WithDescription(d)) } }"#,
        r#"var a = protocol.NewTool("tides", "Gives tides.", Request{})"#,
        "type N string\nconst A = N(\"tides\")\nvar a = mcp.NewTool(A.String(), mcp.WithDescription(\"Gives tides.\"))",
        r#"func f() { var b strings.Builder; b.WriteString("Gives tides."); mcp.NewTool("tides", mcp.WithDescription(b.String())) }"#,
        "func (s *S) Add(n, d string) { mcp.AddTool(s.inner, &mcp.Tool{Name: n, Description: d}, h) }\n\
         func f(s *S) { s.Add(\"tides\", \"Gives tides.\") }",
        "type TidesTool struct{}\nfunc (t *TidesTool) Name() string { return \"tides\" }\n\
         func (t *TidesTool) Description() string { return \"Gives tides.\" }",
    ];
    assert_each_gives_tides("main.go", styles.map(file));
}

#[test]
fn commands_and_flags_are_no_tools() {
    let source = file(
        r#"var a = &cli.Command{Name: "delete", Description: "Deletes it all."}
        var b = mcp.NewToolResultError("It went wrong")"#,
    );
    assert_eq!(repository(&[("main.go", &source)]).tools, []);
}

#[test]
fn constants_are_found_across_files_and_packages() {
    let main = file(
        "import \"sea.example/tides/words\"\n\
         var a = mcp.NewTool(name, mcp.WithDescription(words.About))",
    );
    let reading = repository(&[
        ("go.mod", "module sea.example/tides\n"),
        ("main.go", &main),
        ("names.go", "package main\nconst name = \"tides\"\n"),
        (
            "words/w.go",
            "package words\n//go:embed about.md\nvar About string\n",
        ),
        ("words/about.md", "Gives tides."),
    ]);
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
}

#[test]
fn only_new_tool_has_default_hints() {
    for (definition, hint) in [
        (r#"mcp.NewTool("a")"#, Hint::Stated(true)),
        (
            r#"mcp.NewTool("a", mcp.WithDestructiveHintAnnotation(false))"#,
            Hint::Stated(false),
        ),
        (
            r#"mcp.NewToolWithRawSchema("a", "Does it.", []byte(`{}`))"#,
            Hint::Absent,
        ),
        (
            r#"mcp.AddTool(s, &mcp.Tool{Name: "a", Description: "Does it."}, h)"#,
            Hint::Absent,
        ),
        (
            r#"mcp.Tool{Name: "a", Description: "Does it.", Annotations: &mcp.ToolAnnotations{DestructiveHint: to.Ptr(true)}}"#,
            Hint::Stated(true),
        ),
    ] {
        let tool = only_tool("main.go", &file(&format!("var a = {definition}")));
        assert_eq!(tool.hint("destructiveHint"), hint, "{definition}");
    }
}

#[test]
fn parameters_come_from_options_and_from_tags() {
    let arguments = "type In struct { Port string `json:\"port\" jsonschema:\"Which port\"` }\n\
                     func h(c context.Context, r *mcp.CallToolRequest, in In) {}";
    for definition in [
        r#"mcp.NewTool("a", mcp.WithString("port", mcp.Required(), mcp.Description("Which port")))"#,
        r#"mcp.NewTool("a", mcp.WithInputSchema[In]())"#,
        r#"mcp.AddTool(s, &mcp.Tool{Name: "a", Description: "Does it."}, h)"#,
    ] {
        let tool = only_tool(
            "main.go",
            &file(&format!("{arguments}\nvar a = {definition}")),
        );
        assert_eq!(
            properties(&tool)["port"]["description"],
            "Which port",
            "{definition}"
        );
    }
}

#[test]
fn instructions_and_prompts_are_text_for_the_model() {
    let source = file(
        r#"var s = server.NewMCPServer("a", "1", server.WithInstructions("Ask first."))
        var p = mcp.NewPrompt("plan", mcp.WithPromptDescription("Plans a trip."))"#,
    );
    let reading = repository(&[("main.go", &source)]);
    assert_eq!(texts(&reading), ["Ask first.", "Plans a trip."]);
}

#[test]
fn lines_are_counted_past_wide_characters() {
    let source = file("// ääääääääääääääääääääääääääääää\n\nvar a = mcp.NewTool(\"a\")");
    assert_eq!(only_tool("main.go", &source).location.unwrap().line, 5);
}

#[test]
fn only_a_definition_of_unknown_text_is_unread() {
    let unread_with = |more: &str| {
        let source = file(&format!(
            "var a = mcp.NewTool(\"tides\")\nfunc f() {{ {more} }}"
        ));
        repository(&[("main.go", &source)]).unread.len()
    };
    assert_eq!(unread_with("s.AddTools(enabled()...)"), 0);
    assert_eq!(unread_with("s.AddTool(mcp.NewTool(load().Name), h)"), 1);
}
