# Fails when an approved MCP server has changed, although nothing here has.
name: MCP gate, nightly

on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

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
