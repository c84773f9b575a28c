name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  # What needs no GPU or browser.
  quick:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, windows-2025]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rustfmt
      - run: scripts/test quick

  # In Debian, since the scripts install its packages. The corpus is not public, so its tests are skipped.
  linux:
    strategy:
      fail-fast: false
      matrix:
        script: [scripts/test, scripts/check-windows, engines/bevy/check]
    runs-on: ubuntu-24.04
    container: rust:1.95.0-bookworm
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-node@v5
        with:
          node-version: 20
      - run: rustup component add clippy rustfmt
      - run: apt-get update && apt-get install --yes python3-venv
      - run: ${{ matrix.script }}
