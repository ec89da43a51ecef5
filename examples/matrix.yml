# Watches the whole MCP Registry in four shards, and keeps the result on the branch `directory`. Start that branch with:
#   git switch --orphan directory && git commit --allow-empty -m "Start the directory" && git push origin directory
name: MCP directory

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

concurrency: mcp-vet-directory

jobs:
  shard:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          ref: directory
      - uses: OWNER/mcp-vet@main
        # Ends before the job does, so that what was done is kept and the next run goes on from there.
        timeout-minutes: 330
        with:
          registry: true
          out: .
          shard: ${{ matrix.shard }}/${{ strategy.job-total }}
          token: ${{ secrets.MCP_VET_TOKEN || github.token }}
      - name: Keep only what this shard changed
        if: ${{ !cancelled() }}
        run: |
          git add --all -- . ':!index.json' ':!*.writing-*'
          git diff --cached --binary --no-renames >"$RUNNER_TEMP/changes.patch"
      - uses: actions/upload-artifact@v7
        if: ${{ !cancelled() }}
        with:
          name: shard-${{ matrix.shard }}
          path: ${{ runner.temp }}/changes.patch

  merge:
    needs: shard
    if: ${{ !cancelled() }}
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
        with:
          ref: directory
      - uses: actions/download-artifact@v8
        with:
          path: ${{ runner.temp }}/shards
      - run: find "$RUNNER_TEMP/shards" -name changes.patch -exec git apply --allow-empty {} +
      - uses: OWNER/mcp-vet@main
        with:
          reindex: true
          out: .
      - name: Publish
        if: ${{ !cancelled() }}
        run: |
          git add --all
          git diff --cached --quiet ||
            git -c user.name=github-actions -c user.email="" commit -m "Refresh the directory"
          git push
