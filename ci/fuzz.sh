#!/usr/bin/env bash
# Fuzzes one parser, from seeds that are made of the corpus. It needs nightly Rust and cargo-fuzz,
# and for the `spirv` target glslangValidator and spirv-as.
#
#     ci/fuzz.sh script|amber|vkscript|deqp|glsl|ir|spirv|wgsl|log [SECONDS [LIBFUZZER_FLAG...]]
#
# Inputs that reach new code collect in ci/fuzz/corpus, and faults in ci/fuzz/artifacts. SNOUT names
# a binary to make the seeds with.
set -euo pipefail
cd "$(dirname "$0")/.."
source ci/common.sh

target=${1:?name a target} seconds=${2:-600}
make_scratch
seeds=$SCRATCH

snout() {
    if [[ -n ${SNOUT:-} ]]; then "$SNOUT" "$@"; else cargo run --quiet --locked -- "$@"; fi >/dev/null
}

case $target in
script | glsl) cp -r corpus "$seeds" ;;
amber | vkscript | deqp) cp -r "corpus/$target" "$seeds" ;;
ir)
    cp compiler/tests/tools/modules/*.ir "$seeds"
    snout run corpus --profile default --profile unoptimized --dump-ir "$seeds"
    ;;
spirv)
    snout run corpus --dump-spirv "$seeds"
    # snout writes no composite values, calls with pointers or variable pointers, and these do.
    snout run corpus/wgsl --option as-is --dump-spirv "$seeds/naga"
    find corpus -name '*.comp' -o -name '*.vert' -o -name '*.frag' | while read -r shader; do
        # Some are GL's, or need a newer glslang.
        glslangValidator --target-env vulkan1.2 "$shader" -o "$seeds/${shader##*/}.spv" >/dev/null || true
    done
    for text in compiler/src/front/spirv/seeds/*.spvasm; do
        spirv-as "$text" -o "$seeds/${text##*/}.spv"
    done
    ;;
wgsl) cp corpus/wgsl/*.wgsl "$seeds" ;;
log)
    tr '|' '\0' <ci/fuzz/logs.txt >"$seeds/logs"
    for test in corpus/{loops,raster}/[a-d]*.shader_test; do
        snout run "$test" --outputs --profile default --results "$seeds/before"
        snout run "$test" --outputs --profile unoptimized --results "$seeds/after"
        printf '\0' | cat "$seeds/before" - "$seeds/after" >"$seeds/${test##*/}"
    done
    ;;
esac

mkdir -p "ci/fuzz/corpus/$target"
cargo +nightly fuzz run --fuzz-dir ci/fuzz --dev --sanitizer none --no-trace-compares "$target" \
    "ci/fuzz/corpus/$target" "$seeds" -- \
    -max_total_time="$seconds" -max_len=8192 -timeout=20 -print_final_stats=1 "${@:3}"
