# shellcheck shell=bash
# What the scripts that run snout share. They source this from the repository's root.

# Sets SNOUT to a release build, unless it names a binary already.
choose_snout() {
    [[ -z ${SNOUT:-} ]] || return 0
    cargo build --locked --release
    SNOUT=target/release/snout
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
