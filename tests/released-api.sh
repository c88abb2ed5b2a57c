#!/usr/bin/env bash
# Fails if a library crate has lost or changed a public item that it had in the last release.
# It needs the git history and cargo-semver-checks. Usage: tests/released-api.sh [CRATE]...
set -euo pipefail
cd "$(dirname "$0")/.."

RELEASE=30056b0

if ! cargo semver-checks --version >/dev/null 2>&1; then
    echo "cargo-semver-checks is missing; run: cargo install --locked cargo-semver-checks" >&2
    exit 1
fi

# Every crate that had a library in the release.
released_crates() {
    git ls-tree -r --name-only "$RELEASE" | sed -n 's#src/lib\.rs$#Cargo.toml#p' |
        while read -r manifest; do
            git show "$RELEASE:$manifest" | sed -n '/^\[package\]/,/^$/s/^name = "\(.*\)"/\1/p'
        done
}

crates=("$@")
((${#crates[@]} > 0)) || mapfile -t crates < <(released_crates)
((${#crates[@]} > 0)) || { echo "The git history lacks the release, $RELEASE." >&2 && exit 1; }

# Otherwise each crate, old and new, would have its own build of all its dependencies.
export CARGO_BUILD_BUILD_DIR="$PWD/target/released-api"
# The GPU features add no public item, and building cuda downloads LLVM.
report=$(mktemp)
trap 'rm "$report"' EXIT
cargo semver-checks --color never --baseline-rev "$RELEASE" --release-type minor --default-features \
    "${crates[@]/#/--package=}" 2>&1 | tee "$report" || true

checked=$(grep --count '^ *Checked ' "$report" || true)
((checked == ${#crates[@]})) || { echo "Only $checked of ${#crates[@]} crates were checked." >&2 && exit 1; }

# The tool cannot follow a `pub use` into another crate. engines/alphabeta/tests/released.rs has these.
moved='pawl_alphabeta::(NetError|nnue::input|nnue::Network),|^  (INPUTS|QA|QB|SCALE) in file .*/alphabeta/src/nnue/'
if sed -n '/^Failed in:/,/^$/p' "$report" | grep '^  [^ ]' | grep -Ev "$moved"; then
    echo "These items of the release have changed." >&2
    exit 1
fi
echo "The released API is whole. The items that the tool misses have moved to pawl-nnue."
