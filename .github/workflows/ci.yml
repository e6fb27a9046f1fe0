name: ci
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        script:
          - ci/verify --junit verify.xml
          - ci/test
          - ci/lint
          - ci/sanitize
          - ci/fuzz --seconds 60
          - ci/coverage
          - ci/planted-faults
          - ci/oss-fuzz libfuzzer
          - ci/arm
          - ci/wine
          - ci/package
          - ci/newest
    steps:
      - name: Install git for the checkout
        run: |
          apt-get update -qq
          apt-get install -y -qq git ca-certificates bzip2
          git config --global --add safe.directory '*'
      - uses: actions/checkout@v7
      - if: startsWith(matrix.script, 'ci/fuzz')
        uses: actions/cache/restore@v6
        with:
          path: build/fuzz/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: corpus-
      - if: matrix.script == 'ci/newest'
        uses: mamba-org/setup-micromamba@v3
        with:
          init-shell: none
      - run: ${{ matrix.script }}
      - if: always() && startsWith(matrix.script, 'ci/fuzz')
        uses: actions/cache/save@v6
        with:
          path: build/fuzz/corpus
          key: corpus-${{ github.run_id }}-${{ github.run_attempt }}
      - if: always()
        uses: actions/upload-artifact@v7
        with:
          name: results-${{ strategy.job-index }}
          if-no-files-found: ignore
          path: |
            verify.xml
            build/fuzz/findings
            build/fuzz/logs
            build/*/Testing/Temporary/LastTest.log
            build/oss-fuzz-*/log
