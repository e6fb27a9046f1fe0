# Pull requests are fuzzed briefly, and main each night. The actions keep the corpus and upload each
# finding as artifacts.
name: clusterfuzzlite
on:
  pull_request:
  schedule:
    - cron: "17 2 * * *"
permissions:
  actions: read
  contents: read

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: [address, undefined]
    steps:
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          mode: ${{ github.event_name == 'schedule' && 'batch' || 'code-change' }}
          fuzz-seconds: ${{ github.event_name == 'schedule' && 3300 || 660 }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - if: github.event_name == 'schedule' && matrix.sanitizer == 'address'
        uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          mode: prune
          fuzz-seconds: 600
          github-token: ${{ secrets.GITHUB_TOKEN }}
