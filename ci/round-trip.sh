#!/usr/bin/env bash
# Checks that tests keep their verdicts when each module goes back through the SPIR-V front end:
# first as snout emits it, and then after spirv-opt.
#
#     ci/round-trip.sh PATH... [FLAG...]
#
# The arguments go to `snout run`. SNOUT names a binary to use in place of a release build.
set -euo pipefail
# shellcheck source=ci/common.sh
source "$(dirname "$0")/common.sh"

choose_snout
make_scratch

# Tests may fail, as long as they do so every way.
run() {
    "$SNOUT" run --results "$SCRATCH/$1" "${@:2}" >/dev/null || [[ $? -eq 1 ]]
}

again=$(printf '%q compile {in} -o {out}' "$SNOUT")
optimise='spirv-opt -O {in} -o {out}'
run plain "$@"
run plain-again "$@" --spirv-filter "$again"
# spirv-opt changes some verdicts by itself, such as those of tests of NaN.
run optimised "$@" --spirv-filter "$optimise"
run optimised-again "$@" --spirv-filter "$optimise" --spirv-filter "$again"

status=0
for first in "$SCRATCH"/{plain,optimised}; do
    "$ROOT/ci/round_trip_verdicts.py" "$first" "$first-again" || status=1
done
exit "$status"
