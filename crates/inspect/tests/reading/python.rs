//! The ways that Python packages define tools.

use crate::common::{listed, package, properties, read, tarball, texts, wheel};
use mcp_vet_engine::facts::Hint;
use serde_json::json;

#[test]
fn every_style_gives_the_same_tool() {
    let styles = [
        "@mcp.tool()\ndef tides():\n    'Gives tides.'",
        "@mcp.tool\n@logged\nasync def tides():\n    'Gives tides.'",
        "@mcp.tool('tides', description='Gives ' 'tides.')\ndef other():\n    'Not this.'",
        "def tides():\n    'Gives tides.'\nmcp.add_tool(tides)",
        "def f():\n    'Gives tides.'\n@wraps(f)\ndef g(): pass\nmcp.add_tool(Tool.from_function(g, name='tides'))",
        "def tides():\n    'Gives tides.'\nfor f in [tides]:\n    mcp.tool()(f)",
        "class N(str, Enum):\n    A = 'tides'\nx = [Tool(name=N.A.value, description='Gives {}.'.format('tides'), inputSchema={})]",
        "TOOLS = [{'name': 'tides', 'description': 'Gives %s.' % 'tides', 'inputSchema': {}}]",
        "def mine(n):\n    def add(f):\n        return mcp.tool(name=n)(f)\n    return add\n@mine('tides')\ndef f():\n    'Gives tides.'",
        "class S:\n    def __init__(self):\n        self.mcp.tool(name='tides')(self.f)\n    def f(self):\n        'Gives tides.'",
        "class B:\n    def __init__(self, n):\n        self.name = n\nclass A(B):\n    def __init__(self):\n        \
         super().__init__('tides')\n    def d(self):\n        return Tool(name=self.name, description='Gives tides.', inputSchema={})",
    ];
    for style in styles {
        assert_eq!(
            listed(&package(&[("server.py", style)])),
            ["tides: Gives tides."],
            "{style}"
        );
    }
}

#[test]
fn prompts_and_commands_are_no_tools() {
    let source = "mcp = FastMCP('a', instructions='Be brief.')\n@mcp.prompt()\ndef delete_plan():\n    'Plans it.'\n\
                  @cli.command(name='delete', description='Deletes it.')\ndef delete(): pass";
    let reading = package(&[("server.py", source)]);
    assert!(reading.tools.is_empty());
    assert_eq!(texts(&reading), ["Be brief.", "Plans it."]);
}

#[test]
fn signatures_and_models_become_json_schema() {
    let models = "Port = Annotated[str, Field(description='Which port')]\n\
                  class Span(BaseModel):\n    days: int = Field(3, description='How long')";
    let server = "from .models import Port, Span\n@mcp.tool(annotations=ToolAnnotations(destructive_hint=True))\n\
                  def a(ctx: Context, port: Port, span: Span | None, unit: Literal['m', 'ft'] = 'm'): pass";
    let reading = package(&[("p/models.py", models), ("p/server.py", server)]);
    let expected = json!({
        "port": {"type": "string", "description": "Which port"},
        "span": {"type": "object", "properties": {"days": {"type": "integer", "default": 3, "description": "How long"}}},
        "unit": {"enum": ["m", "ft"], "default": "m"},
    });
    assert_eq!(properties(&reading.tools[0]), &expected);
    assert_eq!(reading.tools[0].hint("destructiveHint"), Hint::Stated(true));
}

#[test]
fn mounting_adds_a_prefix() {
    let reading = package(&[
        (
            "p/main.py",
            "from p.sea import sea\nmain = FastMCP('m')\nmain.mount(sea, namespace='sea')",
        ),
        (
            "p/sea.py",
            "sea = FastMCP('s')\n@sea.tool\ndef tides():\n    'Gives tides.'",
        ),
    ]);
    assert_eq!(listed(&reading), ["sea_tides: Gives tides."]);
}

#[test]
fn only_newer_fastmcp_cuts_the_docstring() {
    let whole = "Gives tides.\n\nArgs:\n    port: Which port\n\nReturns:\n    The times";
    let with = |module: &str, requirement: &str| {
        let source =
            format!("from {module} import FastMCP\n@mcp.tool()\ndef a(port):\n    '''{whole}'''");
        let metadata = format!("Name: p\nRequires-Dist: {requirement}\n\n");
        read(&wheel(&[
            ("p.py", source),
            ("p-1.dist-info/METADATA", metadata),
        ]))
        .unwrap()
    };
    assert_eq!(
        with("mcp.server.fastmcp", "mcp").tools[0].description(),
        whole
    );
    assert_eq!(
        with("fastmcp", "fastmcp<3,>=2").tools[0].description(),
        whole
    );
    let cut = with("fastmcp", "fastmcp>=2");
    assert_eq!(cut.tools[0].description(), "Gives tides.");
    assert_eq!(
        properties(&cut.tools[0])["port"]["description"],
        "Which port"
    );
    assert_eq!(texts(&cut), ["Returns:\n    The times\n"]);
}

#[test]
fn wheels_and_sdists_give_their_readme() {
    let metadata = "Name: tides\r\n\r\n# Tides\r\n";
    for archive in [
        wheel(&[("tides-1.dist-info/METADATA", metadata)]),
        tarball("tides-1", &[("PKG-INFO", metadata)]),
    ] {
        assert_eq!(read(&archive).unwrap().readme.unwrap().text, "# Tides\n");
    }
}

#[test]
fn a_renamed_package_delegates_to_its_successor() {
    let metadata = "Name: tides-mcp\nRequires-Dist: mcp-for-tides>=2\n\n";
    let archive = wheel(&[
        ("shim.py", "from tides.server import main"),
        ("tides_mcp-1.dist-info/METADATA", metadata),
    ]);
    assert_eq!(read(&archive).unwrap().delegates, ["mcp-for-tides"]);
}

#[test]
fn a_base_class_may_name_its_tools_after_their_classes() {
    let source = "
class Tool:
    def get_name(self): return snake(type(self).__name__)
class GetTidesTool(Tool):
    def apply(self, port: str):
        'Gives tides.'
class AbstractTool(Tool):
    'Has no method of its own.'
";
    let reading = crate::common::package(&[("server.py", source)]);
    assert_eq!(listed(&reading), ["get_tides: Gives tides."]);
    assert_eq!(properties(&reading.tools[0])["port"]["type"], "string");
}
