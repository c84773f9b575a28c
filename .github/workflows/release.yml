name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  test:
    uses: ./.github/workflows/test.yml

  build:
    strategy:
      matrix:
        include:
          # Windows is built here too, in the way that its tests under Wine are.
          - { os: ubuntu-24.04, container: "rust:1.95.0-bookworm", systems: linux-x64 win32-x64 }
          - { os: macos-15, container: "", systems: darwin-arm64 }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - name: The tag is the version
        run: grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" Cargo.toml
      - run: scripts/release dist ${{ matrix.systems }}
      - run: scripts/check-release dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist

  # The release is a draft, and nothing goes to a registry.
  draft:
    needs: [test, build]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v5
      - uses: actions/download-artifact@v5
        with:
          path: built
      # Each build has made the same launcher.
      - run: mkdir dist && for folder in built/*; do cp "$folder"/* dist; done
      - run: npm pack --pack-destination dist ./engines/pixi ./engines/vite
      - run: cd dist && sha256sum -- marquetry* >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --notes "See CHANGELOG.md."
        env:
          GH_TOKEN: ${{ github.token }}
