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
cargo semver-checks --baseline-rev "$RELEASE" --release-type minor --default-features \
    "${crates[@]/#/--package=}"
