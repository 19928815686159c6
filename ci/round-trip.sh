#!/usr/bin/env bash
# Checks that tests keep their verdicts when each module goes back through the SPIR-V front end:
# first as snout emits it, and then after spirv-opt.
#
#     ci/round-trip.sh PATH... [FLAG...]
#
# The arguments go to `snout run`. SNOUT names a binary to use in place of a release build.
set -euo pipefail

if [[ -z ${SNOUT:-} ]]; then
    root=$(dirname "$0")/..
    cargo build --locked --release --manifest-path "$root/Cargo.toml"
    SNOUT=$root/target/release/snout
fi
results=$(mktemp --directory)
trap 'rm -r "$results"' EXIT

# Prints each test's name and status. Tests may fail, as long as they do so on both sides.
verdicts() {
    rm -f "$results/records"
    "$SNOUT" run --results "$results/records" "$@" >/dev/null || [[ $? -eq 1 ]]
    python3 -c '
import json, sys
for record in map(json.loads, sys.stdin):
    print(record["name"], record["profile"], record["status"])' <"$results/records"
}

again=$(printf '%q compile {in} -o {out}' "$SNOUT")
verdicts "$@" >"$results/plain"
verdicts "$@" --spirv-filter "$again" >"$results/again"
verdicts "$@" --spirv-filter 'spirv-opt -O {in} -o {out}' --spirv-filter "$again" >"$results/optimised"

status=0
for way in again optimised; do
    diff --unified=0 "$results/plain" "$results/$way" || status=1
done
echo "$(wc -l <"$results/plain") results were compared"
exit $status
