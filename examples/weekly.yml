# Keeps this repository's badge fresh. Save it as .github/workflows/mcp-vet.yml, and put this into the README:
#   ![mcp-vet](.mcp-vet/badge.svg)
name: MCP badge

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: write

concurrency: mcp-vet-badge

jobs:
  badge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - id: vet
        uses: OWNER/mcp-vet@main
        with:
          badge: true
      # A commit every week would make any repository look maintained.
      - name: Commit the badge if its text has changed
        if: steps.vet.outputs.badge != ''
        run: |
          git add .mcp-vet
          git diff --cached --quiet .mcp-vet/shields.json && exit
          git -c user.name=github-actions -c user.email="" commit -m "Refresh the mcp-vet badge"
          git push
