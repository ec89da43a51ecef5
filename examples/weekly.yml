# Keeps this repository's badge fresh on the branch `badges`. Save it as .github/workflows/mcp-vet.yml.
name: MCP badge

on:
  schedule:
    - cron: "17 4 * * 1"
  release:
    types: [published]
  workflow_dispatch:

permissions:
  contents: write

concurrency: mcp-vet-badges

jobs:
  badge:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - name: Open the branch badges, or start it
        run: |
          if git fetch --depth 1 origin badges:badges; then
            git worktree add .badges badges
          else
            git worktree add --orphan -b badges .badges
          fi
      - id: vet
        uses: OWNER/mcp-vet@main
        with:
          out: .badges
          # A schedule drifts, so last week's result may be minutes short of due.
          force: true
      - name: Publish
        if: ${{ !cancelled() }}
        working-directory: .badges
        run: |
          git add --all
          git diff --cached --quiet ||
            git -c user.name=github-actions -c user.email="" commit -m "Refresh the badges"
          git push origin badges
      - name: Show the line for the README
        if: steps.vet.outputs.badge != ''
        env:
          BADGE: ${{ steps.vet.outputs.badge }}
        run: |
          image="https://raw.githubusercontent.com/$GITHUB_REPOSITORY/badges/${BADGE#.badges/}"
          printf '\nFor the README:\n\n    ![mcp-vet](%s)\n' "$image" >>"$GITHUB_STEP_SUMMARY"
