#!/usr/bin/env bash
# Runs the scripts of Amber, VkRunner and the Vulkan CTS, and dEQP's cases, against the stored baseline.
#
#     ci/suites.sh FOLDER|ARCHIVE [FLAG...]
#
# The folder, or scripts/ in the archive, holds amber/, cts/, deqp/, piglit/ and vkrunner/. Flags go
# to `snout run`. It fails if a test fails that the baseline does not list, if a listed failure now
# passes, if a test is newly skipped, or if a test still passes with a wrong expected value.
# target/suites/ gets results.csv and failures.csv of each run. SNOUT names a binary to use in place
# of a release build.
set -euo pipefail

if [[ $# -eq 0 ]]; then
    echo "usage: ci/suites.sh FOLDER|ARCHIVE [FLAG...]" >&2
    exit 2
fi
suites=$(realpath "$1")
shift
cd "$(dirname "$0")/.."
source ci/common.sh
baseline=ci/suites-baseline.csv

choose_snout
if [[ -f $suites ]]; then
    make_scratch
    tar -xf "$suites" -C "$SCRATCH"
    suites=$SCRATCH/scripts
fi

run() {
    local output=target/suites/$1
    "$SNOUT" run "$suites" --baseline "$baseline" --output "$output" \
        --compiler 'hlsl=glslangValidator -V -D -e {entry} -S {glsl-stage} {in} -o {out}' "${@:2}"
    refuse_new_skips "$output/results.csv" "$baseline"
}

run default "$@"
run unoptimized --option optimize=false "$@"
run as-is --option as-is "$@"
ci/wrong_values.py "$SNOUT" "$suites"
