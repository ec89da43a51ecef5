# Holds the clients against the real services, which no other test contacts.
name: Live services

on:
  schedule:
    - cron: "43 5 * * 2"
  workflow_dispatch:

permissions: {}

jobs:
  live:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: read
    env:
      CHROMIUM: /usr/bin/google-chrome
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - run: rustup update --no-self-update stable
      - run: make quick
      - run: npm ci
      - run: target/debug/mcp-vet doctor
      - if: ${{ !cancelled() }}
        run: node --test tests/live/services.test.mjs
        env:
          MCP_VET_LIVE: "1"
          GITHUB_TOKEN: ${{ github.token }}
