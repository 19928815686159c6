#!/usr/bin/env bash
# Packages the workspace, builds snout from those packages alone, and checks the corpus with it.
#
#     ci/package.sh [FLAG...]
#
# Flags go to `cargo run`, such as --release.
set -euo pipefail
cd "$(dirname "$0")/.."
target=$PWD/target/from-packages

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# Cargo's own verification would build all of it once more, and run nothing.
cargo package --locked --workspace --allow-dirty --no-verify --target-dir "$scratch/made"
version=$(cargo pkgid --package snout | sed 's/.*@//')
for name in snout snout-compiler snout-device snout-spirv; do
    tar -xmf "$scratch/made/package/$name-$version.crate" -C "$scratch"
    mv "$scratch/$name-$version" "$scratch/$name"
done
cp -R corpus expectations "$scratch"

cd "$scratch"
# The patches stand in for a registry. All other versions stay those of the package's Cargo.lock.
cargo run --manifest-path snout/Cargo.toml --target-dir "$target" \
    --config 'patch.crates-io.snout-compiler.path = "snout-compiler"' \
    --config 'patch.crates-io.snout-device.path = "snout-device"' \
    --config 'patch.crates-io.snout-spirv.path = "snout-spirv"' "$@" -- test
