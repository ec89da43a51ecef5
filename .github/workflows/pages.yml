# Publishes the page to GitHub Pages. docs/hosting.md has the steps.
name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions: {}

concurrency:
  group: pages
  cancel-in-progress: false

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    permissions:
      contents: read
      pages: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: pages
        uses: actions/configure-pages@v6
      # The build installs Trunk with Cargo, and Trunk downloads wasm-opt and wasm-bindgen.
      - run: rustup update --no-self-update stable
      - run: make site
      - name: Write the settings
        env:
          PROXY: ${{ vars.MCP_VET_PROXY }}
          SITE_URL: ${{ steps.pages.outputs.base_url }}/
          REPORT_URL: ${{ github.server_url }}/${{ github.repository }}/issues/new
        run: |
          jq '. + {proxy: env.PROXY, site_url: env.SITE_URL, report_url: env.REPORT_URL}' dist/config.json >config.json
          mv config.json dist/
      - uses: actions/upload-pages-artifact@v5
        with:
          path: dist

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v5
