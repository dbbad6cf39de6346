# A tag such as v0.2.0 builds the binaries, the wheels, the sdist and the page, and puts them in a draft release.
# Started by hand, it only builds them. It publishes nothing to a registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  test:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "v$(cargo pkgid onehp | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"
      - run: cargo test --locked

  binary:
    strategy:
      matrix:
        include:
          # The oldest system there is a runner for, since a binary needs the C library that it was built with.
          - { runner: ubuntu-22.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    env:
      NAME: onehp-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
      - run: cargo install --locked --path . --root installed
      - run: installed/bin/onehp check examples
      - name: Pack it with the docs
        run: |
          mkdir dist "$NAME"
          cp -R installed/bin/* README.md LICENSE-MIT LICENSE-APACHE adapters docs examples "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.target }}
          path: dist

  wheel:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15-intel, macos-15, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v5
      # The oldest that the package takes. One wheel serves all later ones.
      - uses: actions/setup-python@v6
        with:
          python-version: "3.10"
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: auto
      - name: The module and the command work
        run: |
          python -m pip install --no-index --find-links dist onehp
          python -c 'import onehp; assert onehp.load("examples/crypt.toml").run().hp == 16'
          onehp check examples
      - uses: actions/upload-artifact@v4
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v4
        with:
          name: sdist
          path: dist

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: web/build
      - name: The page gives the command's answers
        run: |
          cargo test --locked --package onehp-wasm
          cargo build --locked
          pip install -r .ci/requirements.txt -r bench/requirements.txt
          pytest tests/browser
      - uses: actions/upload-artifact@v4
        with:
          name: page
          path: web/dist/onehp.html

  release:
    if: github.ref_type == 'tag'
    needs: [test, binary, wheel, sdist, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
