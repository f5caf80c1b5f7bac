name: CI
on:
  push:
  pull_request:
  workflow_dispatch:
  schedule:
    - cron: "17 3 * * 1"
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    container: debian:12 # the compiler and libraries that the reference outputs were made with
    timeout-minutes: 90
    steps:
      - run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git make
      - uses: actions/checkout@v7
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - uses: actions/cache@v6
        with:
          path: data
          key: data-${{ hashFiles('data-fetch/manifest') }}
      - run: .ci/run
        timeout-minutes: 20
      - name: Run every experiment in full (weekly, or on request)
        if: github.event_name == 'schedule' || github.event_name == 'workflow_dispatch'
        run: make verify
      - uses: actions/upload-artifact@v7
        if: always()
        with:
          name: results
          path: |
            reports
            build/slices
