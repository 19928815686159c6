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
source ci/common.sh
baseline=ci/piglit-baseline.csv
output=target/piglit

choose_snout
if [[ -f $piglit ]]; then
    make_scratch
    tar -xf "$piglit" -C "$SCRATCH"
    piglit=$SCRATCH
fi

"$SNOUT" run "$piglit" --baseline "$baseline" --output "$output" "$@"
refuse_new_skips "$output/results.csv" "$baseline"
