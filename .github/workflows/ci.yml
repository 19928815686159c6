name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  ci:
    runs-on: ubuntu-latest
    # The script installs Debian's packages.
    container: rust:1.95-bookworm
    steps:
      - uses: actions/checkout@v4
      - run: rustup component add clippy rustfmt
      - run: apt-get update -qq && apt-get install -qq python3-venv
      # For actionlint, which Debian lacks.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run
