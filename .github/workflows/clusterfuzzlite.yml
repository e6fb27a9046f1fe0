# Pull requests are fuzzed briefly, and main each night. The actions keep the corpus and upload each
# finding as artifacts.
name: clusterfuzzlite
on:
  pull_request:
  # A target's corpus has one artifact name, and a run can upload a name only once. So each job that
  # uploads the corpus is a run of its own, and starts from what the last one left.
  schedule:
    - cron: "17 0 * * *" # This fuzzes with ASan.
    - cron: "17 2 * * *" # This fuzzes with UBSan.
    - cron: "17 4 * * *" # This prunes.
permissions:
  actions: read
  contents: read
# Two nightly runs at once would each lose the other's inputs.
concurrency:
  group: clusterfuzzlite-${{ github.ref }}
  cancel-in-progress: ${{ github.event_name == 'pull_request' }}

jobs:
  fuzz:
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        sanitizer: >-
          ${{ fromJSON(github.event_name == 'pull_request' && '["address", "undefined"]'
          || github.event.schedule == '17 2 * * *' && '["undefined"]' || '["address"]') }}
    env:
      TASK: >-
        ${{ github.event_name == 'pull_request' && 'code-change'
        || github.event.schedule == '17 4 * * *' && 'prune' || 'batch' }}
    steps:
      # The actions look here for project.yaml. Without it they would run the targets on Ubuntu 20.04,
      # whose C library is too old for them.
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: google/clusterfuzzlite/actions/build_fuzzers@v1
        with:
          language: c++
          sanitizer: ${{ matrix.sanitizer }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
      - uses: google/clusterfuzzlite/actions/run_fuzzers@v1
        with:
          sanitizer: ${{ matrix.sanitizer }}
          mode: ${{ env.TASK }}
          fuzz-seconds: ${{ env.TASK == 'batch' && 3300 || 660 }}
          github-token: ${{ secrets.GITHUB_TOKEN }}
