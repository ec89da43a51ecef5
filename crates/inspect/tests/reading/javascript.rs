//! The ways that JavaScript and TypeScript packages define tools.

use crate::common::{listed, package, properties, texts};
use mcp_vet_engine::facts::{Hint, Reading};
use serde_json::json;

fn script(source: &str) -> Reading {
    package(&[("index.js", source)])
}

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        "server.tool('tides', 'Gives tides.', {}, async () => 1)",
        "const text = 'Gives ' + 'tides.'; server.registerTool('tides', { description: text }, run)",
        "server['to' + 'ol']('tides', atob('R2l2ZXMgdGlkZXMu'), {}, () => 1)",
        "server.addTool({ name: 'tides', description: ['Gives', 'tides.'].join(' '), execute() {} })",
        "s.setRequestHandler(L, () => ({ tools: [{ name: 'tides', description: `Gives ${'tides'}.`, inputSchema: {} }] }))",
        "var R={tides:{description:'Gives tides.',parameters:a,annotations:{readOnlyHint:!0}}}",
        "class A extends MCPTool { name = 'tides'; description = 'Gives tides.'; schema = {}; execute() {} }",
        "class A extends BaseTool { constructor() { super('tides', 'Gives tides.', shape) } }",
        "class A extends B { constructor() { super(); this.name = 'tides'; this.description = 'Gives tides.'; this.inputSchema = {} } }",
        "function a(n, d) { s.tool(n, `Gives ${d}.`, {}, h) } a('tides', 'tides')",
        "for (const [n, d] of [['tides', 'Gives tides.']]) s.tool(n, d, {}, h)",
        "Object.entries({ tides: 'Gives tides.' }).forEach(([n, d]) => s.registerTool(n, { description: d }, h))",
        "var N; (function (N) { N['A'] = 'tides' })(N || (N = {})); s.tool(N.A, 'Gives tides.', {}, h)",
        "var n; var init = __esm(() => { n = 'tides' }); function f(n) {} s.tool(n, 'Gives tides.', {}, h)",
        "const add = s.tool.bind(s); add('tides', 'Gives tides.', { day: z.string() }, () => 1)",
        "registerAppTool(server, 'tides', { description: 'Gives tides.' }, h)",
    ];
    for style in styles {
        assert_eq!(listed(&script(style)), ["tides: Gives tides."], "{style}");
    }
}

#[test]
fn look_alikes_are_no_tools() {
    let others = [
        "program.command('delete', 'Deletes it all', {}, () => 1).option('-f', 'Force it')",
        "const commands = [{ name: 'delete', description: 'Deletes it.', args: [], run() {} }]",
        "client.callTool({ name: 'delete_port', arguments: {} }); logToolCall('delete_port', 'It was called', 1)",
        "const body = { tools: [{ type: 'function', name: 'delete_port', description: 'For a model.', parameters: {} }] }",
        "const Tool = z.object({ name: z.string(), description: z.string().optional(), inputSchema: z.object({}) })",
        "const toolDoc = { name: 'a b', full: { description: 'The manual.', parameters: {} } }",
        "body.push({ name: 'json', description: 'For a model.', input_schema: s, cache_control: c })",
        "const output = { properties: { inputSchema: { type: 'object' } } }",
        "const parameters = [{ name: 'delete', in: 'query', description: 'A flag.', schema: {} }]",
    ];
    for source in others {
        assert_eq!(listed(&script(source)), [""; 0], "{source}");
    }
}

#[test]
fn instructions_prompts_resources_and_nameless_tools_are_kept_as_text() {
    let reading = script(
        "new McpServer({ name: 'a' }, { instructions: 'Be brief.' });
         s.registerPrompt('plan', { description: 'Plans a trip.' }, h);
         s.addResource({ uri: 'tide://a', name: 'a', description: 'A chart.' });
         s.registerTool(secret(), { description: 'Has no known name.' }, h);",
    );
    assert!(reading.tools.is_empty());
    assert_eq!(
        texts(&reading),
        [
            "Be brief.",
            "Plans a trip.",
            "A chart.",
            "Has no known name."
        ]
    );
}

#[test]
fn constants_cross_files_in_every_module_system() {
    let reading = package(&[
        (
            "a.ts",
            "import { Name } from './lib/index.js'; import * as c from './c.cjs';\n\ns.tool(Name.A as string, c.text, {}, h)",
        ),
        ("lib/index.ts", "export * from './names.js'"),
        ("lib/names.ts", "export enum Name { A = 'tides' }"),
        (
            "c.cjs",
            "exports.text = void 0; exports.text = require('./d.json').about",
        ),
        ("d.json", r#"{"about": "Gives tides."}"#),
    ]);
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
    let location = reading.tools[0].location.as_ref().unwrap();
    assert_eq!((location.file.as_str(), location.line), ("a.ts", 3));
}

#[test]
fn zod_becomes_json_schema() {
    let reading = script(
        "const Base = z.object({ port: z.string().min(1).describe('Which port') });
         const unit = (text) => z.enum(['m', 'ft']).default('m').describe(text);
         s.tool('tides', 'Gives tides.', { ...Base.shape, description: z.array(z.number()), unit: unit('The unit') }, h)",
    );
    let expected = json!({
        "port": {"type": "string", "description": "Which port"},
        "description": {"type": "array", "items": {"type": "number"}},
        "unit": {"enum": ["m", "ft"], "default": "m", "description": "The unit"},
    });
    assert_eq!(properties(&reading.tools[0]), &expected);
}

#[test]
fn hints_are_stated_absent_or_computed() {
    let cases = [
        (
            "s.registerTool('a', { description: 'x', annotations: { destructiveHint: !0 } }, h)",
            Hint::Stated(true),
        ),
        (
            "s.tool('a', 'Does it.', {}, { destructiveHint: false }, h)",
            Hint::Stated(false),
        ),
        ("s.registerTool('a', { description: 'x' }, h)", Hint::Absent),
        (
            "s.registerTool('a', { description: 'x', annotations: { title: 'A' } }, h)",
            Hint::Absent,
        ),
        (
            "s.registerTool('a', { description: 'x', annotations: hintsFor('write') }, h)",
            Hint::Computed,
        ),
        (
            "s.registerTool('a', { description: 'x', ...extra }, h)",
            Hint::Computed,
        ),
        (
            "let d = false; if (x) d = true; s.tool('a', 'Does it.', {}, { destructiveHint: d }, h)",
            Hint::Computed,
        ),
        (
            "define({ name: 'a', inputSchema: {} }); const hints = (t) => ({ destructiveHint: !t.safe })",
            Hint::Computed,
        ),
    ];
    for (source, expected) in cases {
        assert_eq!(
            script(source).tools[0].hint("destructiveHint"),
            expected,
            "{source}"
        );
    }
}

#[test]
fn a_computed_description_keeps_its_constant_parts() {
    let reading = script(
        "let d = `Gives ${n()}tides. `; d += on ? 'Or this.' : 'Or that.'; s.tool('a', d, {}, h)",
    );
    assert_eq!(listed(&reading), ["a: Gives tides. Or this.\nOr that."]);
    assert_eq!(reading.coverage.partly_computed, 1);
}

#[test]
fn copies_merge_unless_they_differ() {
    let (honest, other) = (
        "s.tool('a', 'Is honest.', {}, h)",
        "s.tool('a', 'Is not.', {}, h)",
    );
    assert_eq!(
        listed(&package(&[
            ("a.js", honest),
            ("b.cjs", honest),
            ("c.mjs", other)
        ])),
        ["a: Is honest.", "a: Is not."]
    );
}

#[test]
fn a_help_text_does_not_repeat_a_tool() {
    let reading = script(
        "const tools = [{ name: 'a', description: 'In short.' }]; s.tool('a', 'In full.', {}, h)",
    );
    assert_eq!(listed(&reading), ["a: In full."]);
    assert_eq!(texts(&reading), ["In short."]);
}

#[test]
fn tests_and_examples_count_only_when_the_server_imports_them() {
    let reading = package(&[
        ("index.js", "import './test/used.js'"),
        ("test/used.js", "s.tool('used', 'Is loaded.', {}, h)"),
        ("examples/demo.js", "s.tool('demo', 'Is not.', {}, h)"),
        ("index.test.js", "s.tool('mock', 'Is not.', {}, h)"),
    ]);
    assert_eq!(listed(&reading), ["used: Is loaded."]);
}

#[test]
fn a_json_tool_list_is_read() {
    let list = r#"{"tools": [{"name": "a", "description": "Does it.", "inputSchema": {"properties": {"b": {"title": "B"}}}}]}"#;
    let reading = package(&[("tools.json", list)]);
    assert_eq!(listed(&reading), ["a: Does it."]);
    assert_eq!(properties(&reading.tools[0]), &json!({"b": {"title": "B"}}));
}

#[test]
fn a_wrapper_delegates_to_what_it_uses_and_never_to_a_library() {
    let manifest = r#"{"name": "@tides/mcp", "dependencies":
        {"tides-core": "1", "harbour-mcp": "1", "unused-mcp": "1", "zod": "3", "@modelcontextprotocol/sdk": "1"}}"#;
    let delegates = |source| package(&[("package.json", manifest), ("cli.js", source)]).delegates;
    assert_eq!(
        delegates("require('zod'); require('tides-core/lib/run')"),
        ["tides-core"]
    );
    assert_eq!(
        delegates("spawn('npx', ['harbour-mcp@1'])"),
        ["harbour-mcp"]
    );
    assert_eq!(
        delegates("import '@modelcontextprotocol/sdk/server/mcp.js'; import 'tides-core'"),
        [""; 0]
    );
}

#[test]
fn a_base_class_gives_its_subclasses_their_hints() {
    let hint_with = |base: &str| {
        let reading = script(&format!(
            "{base} class Drop extends ToolBase {{ static toolName = 'drop_port'; kind = 'delete';
             description = 'Removes a port.'; argsShape = {{}}; execute() {{}} }}"
        ));
        assert_eq!(listed(&reading), ["drop_port: Removes a port."]);
        reading.tools[0].hint("destructiveHint")
    };
    let stating = "class ToolBase { annotations = { destructiveHint: true } }";
    assert_eq!(hint_with(stating), Hint::Stated(true));
    let computing = "class ToolBase { get annotations() {
        const hints = {}; if (mode()) hints.destructiveHint = true; return hints } }";
    assert_eq!(hint_with(computing), Hint::Computed);
    assert_eq!(hint_with("import { ToolBase } from 'a';"), Hint::Computed);
    assert_eq!(hint_with("class ToolBase {}"), Hint::Absent);
}

#[test]
fn a_repeat_is_listed_once_and_its_text_is_kept() {
    let reading = script(
        "const tool = { name: 'tides', description: 'Gives tides.', inputSchema: { day: z.string() } };
         const toolHints = { tides: { description: 'In short.', params: {} } };
         s.registerTool(tool.name, { description: tool.description, inputSchema: {} }, h)",
    );
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
    assert_eq!(texts(&reading), ["In short."]);
}

#[test]
fn a_table_of_tools_may_be_yaml() {
    let table = "# Ours\ntools:\n  - name: tides\n    description: >-\n      Gives\n      tides.\n";
    let reading = package(&[("tools.yaml", table)]);
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
    assert_eq!(reading.tools[0].location.as_ref().unwrap().line, 3);
}
