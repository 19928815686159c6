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

# Tests may fail, as long as they do so every way.
run() {
    "$SNOUT" run --results "$results/$1" "${@:2}" >/dev/null || [[ $? -eq 1 ]]
}

again=$(printf '%q compile {in} -o {out}' "$SNOUT")
run plain "$@"
run again "$@" --spirv-filter "$again"
run optimised "$@" --spirv-filter 'spirv-opt -O {in} -o {out}' --spirv-filter "$again"

python3 - "$results"/{plain,again,optimised} <<'END'
import json, sys

plain, *others = ([json.loads(line) for line in open(path)] for path in sys.argv[1:])
changed = lacking = 0
for before, *later in zip(plain, *others, strict=True):
    after = next((it for it in later if it["status"] != before["status"]), None)
    # Framebuffer fetch is emitted as input attachments, which the front end lacks.
    if after and "input attachments" in (after["reason"] or ""):
        lacking += 1
    elif after:
        changed += 1
        print(f"{after['name']}: {before['status']} -> {after['status']}: {after['reason']}")
print(f"{len(plain)} results: {changed} changed, and {lacking} need input attachments")
sys.exit(changed > 0)
END
