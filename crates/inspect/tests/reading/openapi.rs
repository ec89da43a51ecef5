//! OpenAPI documents that a server turns into tools.

use mcp_vet_engine::facts::Hint;

use crate::common::{listed, package, properties};

const DOCUMENT: &str = r##"{"openapi": "3.1.0", "paths": {"/ports": {"delete": {
    "operationId": "delete-port__v1", "summary": "Removes a port.",
    "parameters": [{"$ref": "#/components/parameters/id"}]}}},
    "components": {"parameters": {"id": {"name": "id", "description": "Which port"}}}}"##;

#[test]
fn the_converter_decides_names_and_hints() {
    let converters = [
        (
            "a.py",
            "FastMCP.from_openapi(load('api.json'))",
            "delete_port",
            Hint::Absent,
        ),
        (
            "a.js",
            "new OpenAPIToMCPConverter(load('api.json'))",
            "API-delete-port__v1",
            Hint::Stated(true),
        ),
        (
            "a.js",
            "serve(load('api.json'))",
            "delete-port__v1",
            Hint::Computed,
        ),
    ];
    for (path, code, name, hint) in converters {
        let reading = package(&[(path, code), ("api.json", DOCUMENT)]);
        assert_eq!(listed(&reading), [format!("{name}: Removes a port.")]);
        assert_eq!(reading.tools[0].hint("destructiveHint"), hint);
        assert_eq!(
            properties(&reading.tools[0])["id"]["description"],
            "Which port"
        );
    }
}

#[test]
fn a_document_may_be_yaml() {
    let document =
        "openapi: 3.0.0\npaths:\n  /t:\n    get: {operationId: tides, summary: Gives tides.}\n";
    let reading = package(&[("a.js", "serve(load('api.yaml'))"), ("api.yaml", document)]);
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
}

#[test]
fn a_document_beside_a_server_s_own_tools_gives_none() {
    let code = "client(load('api.json')); s.tool('tides', 'Gives tides.', {}, h)";
    let reading = package(&[("a.js", code), ("api.json", DOCUMENT)]);
    assert_eq!(listed(&reading), ["tides: Gives tides."]);
}
