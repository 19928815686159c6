#!/usr/bin/env bash
# Checks that random programs give the same outputs unoptimised, optimised, under soft64, through
# glslang and on lavapipe. glslc and lavapipe must be installed.
#
#     ci/random-programs.sh [COUNT [FIRST_SEED]]
set -euo pipefail
cd "$(dirname "$0")/.."

export SNOUT_RANDOM_PROGRAMS=${1:-100000} SNOUT_FIRST_SEED=${2:-0} SNOUT_REQUIRE_TOOLS=1
exec cargo test --release --locked -p snout --test random_programs
