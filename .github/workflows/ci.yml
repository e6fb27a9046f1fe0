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
          - ci/cross i386
          - ci/arm
          - ci/windows
          - ci/wine
          - ci/package
          - ci/manual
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

  msvc:
    runs-on: windows-latest
    strategy:
      fail-fast: false
      matrix:
        toolset: [host=x64, ClangCL] # the first is MSVC itself
        target:
          - {platform: x64, triplet: x64-windows-static-md}
          - {platform: Win32, triplet: x86-windows-static-md}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v7
      - run: vcpkg install glm highway --triplet ${{ matrix.target.triplet }}
      - run: >-
          cmake -S props/platforms -B build -A ${{ matrix.target.platform }} -T ${{ matrix.toolset }}
          --toolchain "$VCPKG_INSTALLATION_ROOT/scripts/buildsystems/vcpkg.cmake"
          -DVCPKG_TARGET_TRIPLET=${{ matrix.target.triplet }}
      - run: cmake --build build --config Release
      - run: ctest --test-dir build --build-config Release --output-on-failure --no-tests=error
