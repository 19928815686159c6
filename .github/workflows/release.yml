name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        # The oldest Ubuntu, for its glibc. A static binary could load no Vulkan driver.
        runner: [ubuntu-22.04, ubuntu-22.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install 1.95 --profile minimal && rustup override set 1.95
      - run: cargo build --locked --release --package snout
        env:
          # Here the longer build costs no user any time.
          CARGO_PROFILE_RELEASE_LTO: fat
          CARGO_PROFILE_RELEASE_CODEGEN_UNITS: 1
      - name: Check that the tag is the version
        run: test "$(target/release/snout --version)" = "snout ${GITHUB_REF_NAME#v}"
      - name: Check that this system gives the same results
        run: target/release/snout test
      - name: Pack it under the name that action.yml looks for
        run: |
          program=snout
          [[ $RUNNER_OS != Windows ]] || program=snout.exe
          tar -czf "snout-$RUNNER_OS-$RUNNER_ARCH.tar.gz" LICENSE-* -C target/release "$program"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.runner }}
          path: snout-*.tar.gz

  publish:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - run: sha256sum snout-*.tar.gz >SHA256SUMS
      - run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes snout-*.tar.gz SHA256SUMS
        env:
          GH_REPO: ${{ github.repository }}
          GH_TOKEN: ${{ github.token }}
