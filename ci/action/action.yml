name: respawnlab
description: Verifies and fuzzes a fix for FUEL's respawn list.
inputs:
  candidate:
    description: The files of your fix, one a line.
    required: true
  cflags:
    description: More flags for its compiler.
  require:
    description: Optional invariants that must hold too.
  set:
    description: Other thresholds, as NAME=VALUE with spaces between them.
  fuzz-seconds:
    description: How long to fuzz. With 0, only verify runs.
    default: "60"
  name:
    description: Names the reports and the corpus. Each use in one workflow needs its own.
    default: respawnlab

runs:
  using: composite
  steps:
    - id: names
      shell: bash
      env:
        INPUT_NAME: ${{ inputs.name }}
      run: '"$GITHUB_ACTION_PATH/run" names >>"$GITHUB_OUTPUT"'
    # An entry can never be replaced. So each is saved under a new key, and the newest is restored.
    - uses: actions/cache/restore@v6
      with:
        path: ${{ steps.names.outputs.tool }}
        key: ${{ steps.names.outputs.tool-key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.names.outputs.tool-key }}
    - uses: actions/cache/restore@v6
      with:
        path: ${{ steps.names.outputs.corpus }}
        key: ${{ steps.names.outputs.corpus-key }}${{ github.run_id }}-${{ github.run_attempt }}
        restore-keys: ${{ steps.names.outputs.corpus-key }}
    - id: check
      shell: bash
      env:
        INPUT_CANDIDATE: ${{ inputs.candidate }}
        INPUT_CFLAGS: ${{ inputs.cflags }}
        INPUT_REQUIRE: ${{ inputs.require }}
        INPUT_SET: ${{ inputs.set }}
        INPUT_FUZZ_SECONDS: ${{ inputs.fuzz-seconds }}
        INPUT_NAME: ${{ inputs.name }}
      run: '"$GITHUB_ACTION_PATH/run" check'
    - if: always() && steps.check.outputs.built == 'true'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.names.outputs.tool }}
        key: ${{ steps.names.outputs.tool-key }}${{ github.run_id }}-${{ github.run_attempt }}
    - if: always() && steps.check.outcome != 'skipped'
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.names.outputs.corpus }}
        key: ${{ steps.names.outputs.corpus-key }}${{ github.run_id }}-${{ github.run_attempt }}
    - if: always() && steps.check.outcome != 'skipped'
      uses: actions/upload-artifact@v7
      with:
        name: ${{ inputs.name }}
        path: ${{ steps.names.outputs.reports }}
        if-no-files-found: ignore
