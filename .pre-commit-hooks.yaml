- id: mcp-vet-gate
  name: MCP servers are as approved
  description: Runs `mcp-vet gate` on the client configurations that a commit changes. It needs mcp-vet on PATH.
  entry: mcp-vet gate
  language: system
  files: (^|/)(\.mcp\.json|\.cursor/mcp\.json|\.vscode/mcp\.json)$
  require_serial: true
