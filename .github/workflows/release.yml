# A tag such as v0.3.0 builds the binaries, the wheels, the sdist and the page, and puts them in a draft release.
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

env:
  # So that nothing needs the Visual C++ Redistributable.
  CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static

jobs:
  checks:
    uses: ./.github/workflows/ci.yml

  version:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - name: The tag is the version
        if: github.ref_type == 'tag'
        run: test "v$(cargo pkgid onehp | sed 's/.*[#@]//')" = "$GITHUB_REF_NAME"

  binary:
    strategy:
      matrix:
        include:
          # A binary needs the C library that it was built with, or a later one. These images have glibc 2.28, of 2018.
          - runner: ubuntu-24.04
            target: x86_64-unknown-linux-gnu
            container: quay.io/pypa/manylinux_2_28_x86_64
          - runner: ubuntu-24.04-arm
            target: aarch64-unknown-linux-gnu
            container: quay.io/pypa/manylinux_2_28_aarch64
          - { runner: macos-26-intel, target: x86_64-apple-darwin }
          - { runner: macos-26, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      NAME: onehp-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v7
      - name: Install Rust in the container
        if: matrix.container
        run: |
          curl -fsSL https://sh.rustup.rs | sh -s -- -y --profile minimal
          echo "$HOME/.cargo/bin" >>"$GITHUB_PATH"
      - run: cargo install --locked --path . --root installed
      - run: installed/bin/onehp check examples
      - name: Pack it with the docs
        run: |
          mkdir dist "$NAME"
          cp -R installed/bin/* README.md LICENSE-MIT LICENSE-APACHE adapters docs examples "$NAME"
          if [ "$RUNNER_OS" = Windows ]; then 7z a "dist/$NAME.zip" "$NAME"; else tar -czf "dist/$NAME.tar.gz" "$NAME"; fi
      - uses: actions/upload-artifact@v7
        with:
          name: binary-${{ matrix.target }}
          path: dist

  wheel:
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-26-intel, macos-26, windows-2025]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      # The oldest that the package takes. Its abi3 wheel serves later ones too, but no free-threaded Python.
      - uses: actions/setup-python@v7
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
      - uses: actions/upload-artifact@v7
        with:
          name: wheel-${{ matrix.runner }}
          path: dist

  sdist:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: PyO3/maturin-action@v1
        with:
          command: sdist
          args: --out dist
      - uses: actions/upload-artifact@v7
        with:
          name: sdist
          path: dist

  page:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 22
      - run: web/build
      - uses: actions/upload-artifact@v7
        with:
          name: page
          path: web/dist/onehp.html

  release:
    if: github.ref_type == 'tag'
    needs: [checks, version, binary, wheel, sdist, page]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --generate-notes dist/*
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
