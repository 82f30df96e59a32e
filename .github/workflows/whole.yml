name: Whole suites

# What is too slow for every push.
on:
  schedule:
    - cron: "17 3 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  whole:
    name: make ${{ matrix.target }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    strategy:
      fail-fast: false
      matrix:
        target: [compat, versions, faults, race, ports]
    steps:
      # `make compat` builds earlier releases.
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
      # The suites install their pinned programs with micromamba.
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      # Each run tries the faults in another order, and prints its seed.
      - run: make ${{ matrix.target }} SEED=${{ github.run_number }}
