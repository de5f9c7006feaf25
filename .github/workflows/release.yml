# A pushed tag such as v0.1.0 makes a draft release, with an archive for each system.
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
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          # An executable needs a C library at least as new as the one that it was built with. The container has
          # glibc 2.31, whatever the runner has.
          - { runner: ubuntu-24.04, container: "rust:1.95-bullseye", target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, container: "rust:1.95-bullseye", target: aarch64-unknown-linux-gnu }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    env:
      TARGET: ${{ matrix.target }}
      # Students' machines may lack Microsoft's C runtime.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - uses: actions/checkout@v6
      - run: rustup toolchain install 1.95 --profile minimal && rustup default 1.95
      - run: cargo build --release --locked
      - name: Compare translated code and executables with the interpreter
        run: cargo test --release --locked --test differential
      - name: Pack
        run: |
          folder=mariner-$TARGET
          mkdir -p "$folder/completions" dist
          cp -R README.md LICENSE docs programs "$folder"
          target/release/mariner man >"$folder/mariner.1"
          for shell in bash zsh fish powershell; do
            target/release/mariner completions "$shell" >"$folder/completions/mariner.$shell"
          done
          if [ "$RUNNER_OS" = Windows ]; then
            cp target/release/mariner.exe "$folder"
            7z a "dist/$folder.zip" "$folder"
          else
            cp target/release/mariner "$folder"
            tar -czf "dist/$folder.tar.gz" "$folder"
          fi
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.target }}
          path: dist/*

  gradescope:
    name: Grade on the system that Gradescope has
    needs: build
    runs-on: ubuntu-24.04
    container: ubuntu:22.04
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: x86_64-unknown-linux-gnu
      - run: |
          tar -xzf mariner-*.tar.gz --strip-components=1
          ./mariner test programs/examples/gcd/suite.toml programs/examples/gcd/submissions/correct.asm

  draft:
    if: github.ref_type == 'tag'
    needs: gradescope
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - run: |
          sha256sum mariner-* >SHA256SUMS
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes mariner-* SHA256SUMS
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
