# shellcheck shell=bash
# What the scripts that run snout share.

ROOT=$(realpath "$(dirname "${BASH_SOURCE[0]}")/..")

# Sets SNOUT to a release build, unless it names a binary already.
choose_snout() {
    [[ -z ${SNOUT:-} ]] || return 0
    cargo build --locked --release --manifest-path "$ROOT/Cargo.toml"
    SNOUT=$ROOT/target/release/snout
}

# Sets SCRATCH to a new folder, which is removed when the script ends.
make_scratch() {
    SCRATCH=$(mktemp -d)
    trap 'rm -rf "$SCRATCH"' EXIT
}

skipped() {
    awk -F, '$2 == "Skip" { print $1 }' "$1" | sort
}

# A baseline lets any test skip, but a feature that is lost shows in no other way.
refuse_new_skips() {
    local results=$1 baseline=$2 newly_skipped
    newly_skipped=$(comm -23 <(skipped "$results") <(skipped "$baseline"))
    if [[ -n $newly_skipped ]]; then
        printf 'Skipped, but not so in %s:\n%s\n' "$baseline" "$newly_skipped" >&2
        exit 1
    fi
}
