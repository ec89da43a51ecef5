# Stops a pull request that adds or changes an MCP server without its approval.
name: MCP gate, pull request

on:
  pull_request:
    paths: [.mcp.json, mcp-vet.lock]

permissions:
  contents: read

jobs:
  gate:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: OWNER/mcp-vet@main
        with:
          gate: true
          target: .mcp.json
