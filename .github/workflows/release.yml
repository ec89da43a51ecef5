# Builds the wheel and the npm package of each system for a tag. It publishes to no registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions: {}

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        # The oldest Ubuntu, since a program needs at least the C library that it was built with.
        system: [ubuntu-22.04, macos-latest, windows-latest]
    runs-on: ${{ matrix.system }}
    timeout-minutes: 60
    permissions:
      contents: read
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update --no-self-update stable
      - run: cargo build --locked --release -p mcp-vet
        env:
          MCP_VET_REPORT_URL: ${{ github.server_url }}/${{ github.repository }}/issues/new
      - run: target/release/mcp-vet check --demo npm
      - run: scripts/package-program
      - uses: actions/upload-artifact@v7
        with:
          name: mcp-vet-${{ matrix.system }}
          path: release
