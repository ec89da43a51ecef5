# Checks the servers of a client configuration when it changes, and shows the findings beside their entries.
name: MCP servers

on:
  pull_request:
    paths: [.mcp.json]

permissions:
  contents: read
  security-events: write

jobs:
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: OWNER/mcp-vet@main
        with:
          target: .mcp.json
          strict: true
          sarif: mcp-vet.sarif
      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && hashFiles('mcp-vet.sarif') != '' }}
        with:
          sarif_file: mcp-vet.sarif
