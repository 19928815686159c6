#!/usr/bin/env bash
# Runs piglit against the stored baseline.
#
#     ci/piglit.sh FOLDER|ARCHIVE [FLAG...]
#
# The folder, or the top of the archive, holds piglit's tests/ and generated_tests/. Flags go to
# `snout run`. It fails if a test fails that the baseline does not list, if a listed failure now
# passes, or if a test is newly skipped. target/piglit/ gets results.csv and failures.csv.
# SNOUT names a binary to use in place of a release build.
set -euo pipefail

if [[ $# -eq 0 ]]; then
    echo "usage: ci/piglit.sh FOLDER|ARCHIVE [FLAG...]" >&2
    exit 2
fi
piglit=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
baseline=ci/piglit-baseline.csv
output=target/piglit

if [[ -z ${SNOUT:-} ]]; then
    cargo build --locked --release
    SNOUT=target/release/snout
fi
if [[ -f $piglit ]]; then
    unpacked=$(mktemp -d)
    trap 'rm -rf "$unpacked"' EXIT
    tar -xf "$piglit" -C "$unpacked"
    piglit=$unpacked
fi

"$SNOUT" run "$piglit" --baseline "$baseline" --output "$output" "$@"

# A baseline lets any test skip, but a feature that is lost shows in no other way.
skipped() {
    awk -F, '$2 == "Skip" { print $1 }' "$1" | sort
}
newly_skipped=$(comm -23 <(skipped "$output/results.csv") <(skipped "$baseline"))
if [[ -n $newly_skipped ]]; then
    printf 'Skipped, but not so in %s:\n%s\n' "$baseline" "$newly_skipped" >&2
    exit 1
fi
