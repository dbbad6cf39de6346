# Runs every check and every test, on each push and before a release.
name: CI

on: [push, workflow_call]

permissions:
  contents: read

jobs:
  checks:
    runs-on: ubuntu-24.04
    container:
      # Debian has Chromium and Firefox as plain packages, where Ubuntu has snaps. Rust is pinned, since a new Clippy
      # brings new warnings.
      image: rust:1.95-bookworm
      # Some tests wait for processes that they have killed, which only an init reaps. Browsers need shared memory.
      options: --init --shm-size=2g
    timeout-minutes: 120
    env:
      # Nothing is built twice here, and the caches would fill the disk.
      CARGO_INCREMENTAL: "0"
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - name: Install what .ci/run takes for granted
        shell: bash
        run: |
          rustup component add clippy rustfmt
          curl -fsSL https://github.com/rhysd/actionlint/releases/download/v1.7.12/actionlint_1.7.12_linux_amd64.tar.gz |
            tar -xz -C /usr/local/bin actionlint
          # The checkout belongs to the runner's user, and pip clones it as root.
          git config --system --add safe.directory '*'
      # Firefox does not start as root in another user's home.
      - run: HOME=/root .ci/run
