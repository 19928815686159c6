#!/usr/bin/env bash
# Runs the corpus through spirv-opt, and on lavapipe with the validation layer.
#
#     ci/foreign.sh [FLAG...]
#
# Flags go to `snout run`. What lavapipe gets wrong is in ci/lavapipe-faults.txt, each with its cause.
# SNOUT names a binary to use in place of a release build.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/common.sh

choose_snout

run() {
    "$SNOUT" run corpus --profile default "$@"
}

run --spirv-filter 'spirv-opt -O {in} -o {out}' "$@"
run --device vulkan:llvmpipe --validate --flakes ci/lavapipe-faults.txt "$@"
