#!/usr/bin/env bash
# Builds snout as a user would get it, and checks a copy of the corpus with it outside the checkout.
#
#     ci/package.sh [FLAG...]        from the four packages alone; flags go to `cargo run`
#     ci/package.sh git [FLAG...]    from the last commit; flags go to `cargo install`
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/common.sh

from_packages() {
    local version
    # Cargo's own verification would build all of it once more, and run nothing.
    cargo package --locked --workspace --allow-dirty --no-verify --target-dir "$SCRATCH/made"
    version=$(cargo pkgid --package snout | sed 's/.*@//')
    for name in snout snout-compiler snout-device snout-spirv; do
        tar -xmf "$SCRATCH/made/package/$name-$version.crate" -C "$SCRATCH"
        mv "$SCRATCH/$name-$version" "$SCRATCH/$name"
    done
    cp -R corpus expectations "$SCRATCH"

    cd "$SCRATCH"
    # The patches stand in for a registry. All other versions stay those of the package's Cargo.lock.
    cargo run --manifest-path snout/Cargo.toml --target-dir "$ROOT/target/from-packages" \
        --config 'patch.crates-io.snout-compiler.path = "snout-compiler"' \
        --config 'patch.crates-io.snout-device.path = "snout-device"' \
        --config 'patch.crates-io.snout-spirv.path = "snout-spirv"' "$@" -- test
}

from_git() {
    local commit
    commit=$(git rev-parse HEAD)
    git archive "$commit" corpus expectations | tar -xf - -C "$SCRATCH"

    cd "$SCRATCH"
    SECONDS=0
    # A new target folder keeps earlier builds from shortening the time.
    cargo install --locked --git "file://$ROOT" --rev "$commit" --root installed --target-dir target "$@" snout
    echo "cargo install took $SECONDS s."
    installed/bin/snout test
}

make_scratch
if [[ ${1:-} == git ]]; then
    from_git "${@:2}"
else
    from_packages "$@"
fi
