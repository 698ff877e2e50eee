name: branchrule
description: Check the name of a pull request's or a push's branch against the repository's rule
inputs:
  branch:
    description: The name to check. By default, the source branch of the event.
    required: false
runs:
  using: composite
  steps:
    - id: source
      shell: bash
      run: |
        cd "$GITHUB_ACTION_PATH"
        digest=$(find Cargo.* engine claude-hook git-hooks cli -type f | sort | git hash-object --stdin-paths | git hash-object --stdin)
        echo "digest=$digest" >> "$GITHUB_OUTPUT"
    - id: cache
      uses: actions/cache@v4
      with:
        path: ${{ runner.temp }}/branchrule
        key: branchrule-${{ runner.os }}-${{ runner.arch }}-${{ steps.source.outputs.digest }}
    - if: steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: cargo install --locked --path "$GITHUB_ACTION_PATH/cli" --root "$RUNNER_TEMP/branchrule"
    - shell: bash
      env:
        BRANCH: ${{ inputs.branch }}
      run: |
        "$RUNNER_TEMP/branchrule/bin/branchrule" check -- ${BRANCH:+"$BRANCH"}
