name: mcp-vet
description: Checks MCP servers' public data, and keeps their badges and history fresh
branding:
  icon: check-circle
  color: green

inputs:
  target:
    description: What to check, a target a line, or the path of a list or a client configuration. By default, this repository.
  gate:
    description: Fail unless every server of `target` is as the lock file approves it, and write what changed into the job's summary.
    default: "false"
  lock:
    description: With `gate`, the lock file. By default mcp-vet.lock.
  out:
    description: A folder for badges and history. With it, only the servers that are due are checked.
  badge:
    description: Write the badge of the one server in `target` into .mcp-vet, as `mcp-vet badge` does.
    default: "false"
  registry:
    description: With `out`, watch the whole MCP Registry in place of `target`.
    default: "false"
  reindex:
    description: With `out`, check nothing and only rebuild the index, as after merging shards.
    default: "false"
  shard:
    description: With `out`, take only part I of N, as in 2/4.
  force:
    description: With `out`, also check the servers that are not due.
    default: "false"
  strict:
    description: Also reject a server for the warnings that leave in doubt what was checked.
    default: "false"
  fail-on:
    description: >-
      What fails the step, separated by commas: not-verified, incomplete, policy, change (with `out`), or never.
      By default not-verified and incomplete, but never with `out`. Without `out`, only never excuses a broken policy.
  sarif:
    description: Without `out`, a file to write SARIF to.
  config:
    description: The path of a settings file, which may hold a policy.
  token:
    description: A token for GitHub's API, which raises its rate limit. It needs no permissions. An Enterprise server's own token is not used.
    default: ${{ github.server_url == 'https://github.com' && github.token || '' }}
  program:
    description: The path of an mcp-vet program. By default it is built from this action's source, once, and then taken from the cache.

outputs:
  verdict:
    description: The worst verdict, one of verified, incomplete and not_verified; with `gate`, one of approved, unknown and not_approved.
    value: ${{ steps.vet.outputs.verdict }}
  score:
    description: The lowest score. Empty if there is none.
    value: ${{ steps.vet.outputs.score }}
  report:
    description: The path of the JSON report; with `out`, of the run's JSON Lines.
    value: ${{ steps.vet.outputs.report }}
  changed:
    description: With `out`, how many servers changed since their last result; with `gate`, how many are not approved.
    value: ${{ steps.vet.outputs.changed }}
  badge:
    description: With `badge`, or with `out` and one server, the path of its badge.svg.
    value: ${{ steps.vet.outputs.badge }}

runs:
  using: composite
  steps:
    - name: Name this version of mcp-vet
      id: source
      if: inputs.program == ''
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.lock Cargo.toml crates -type f | LC_ALL=C sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >>"$GITHUB_OUTPUT"
    - name: Restore mcp-vet
      id: program
      if: inputs.program == ''
      uses: actions/cache/restore@v6
      with:
        path: ${{ runner.temp }}/mcp-vet/bin
        key: mcp-vet-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - name: Build mcp-vet
      if: inputs.program == '' && steps.program.outputs.cache-hit != 'true'
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        cargo install --locked --path crates/cli --root "$RUNNER_TEMP/mcp-vet" --target-dir "$RUNNER_TEMP/mcp-vet/target"
      env:
        MCP_VET_REPORT_URL: https://github.com/${{ github.action_repository }}/issues/new
    # Saved at once, since a gate that fails would otherwise never keep it.
    - name: Keep mcp-vet
      if: inputs.program == '' && steps.program.outputs.cache-hit != 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ runner.temp }}/mcp-vet/bin
        key: ${{ steps.program.outputs.cache-primary-key }}
    - name: Remember what archives hold
      if: inputs.gate == 'true'
      uses: actions/cache@v6
      with:
        path: ${{ runner.temp }}/mcp-vet/cache
        key: mcp-vet-archives-${{ steps.source.outputs.digest }}-${{ hashFiles(inputs.lock || 'mcp-vet.lock') }}
        restore-keys: mcp-vet-archives-${{ steps.source.outputs.digest }}-
    - name: Run mcp-vet
      id: vet
      shell: bash
      run: node "$GITHUB_ACTION_PATH/scripts/action.mjs"
      env:
        INPUT_TARGET: ${{ inputs.target }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_LOCK: ${{ inputs.lock }}
        INPUT_OUT: ${{ inputs.out }}
        INPUT_BADGE: ${{ inputs.badge }}
        INPUT_REGISTRY: ${{ inputs.registry }}
        INPUT_REINDEX: ${{ inputs.reindex }}
        INPUT_SHARD: ${{ inputs.shard }}
        INPUT_FORCE: ${{ inputs.force }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_PROGRAM: ${{ inputs.program }}
        GITHUB_TOKEN: ${{ inputs.token }}
        XDG_CACHE_HOME: ${{ runner.temp }}/mcp-vet/cache
