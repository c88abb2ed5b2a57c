#!/usr/bin/env bash
# Builds the programs for this machine or for TARGET, and packs them into target/package:
# an archive with everything, and pawl-worker alone.
# Usage: deploy/package.sh [TARGET]
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
built=target/$target/release

# build RUSTFLAG ARGUMENTS...
build() {
    cargo build --locked --release --target "$target" \
        --config "target.$target.rustflags = [${1:+"'$1'"}]" "${@:2}"
}

# If this machine can run what it builds, a profile of the engine's searches guides the compiler.
if [ "$target" = "$(rustc --print host-tuple)" ]; then
    rustup component add llvm-tools
    # The profile names functions by hashes that depend on the libraries' features. Selecting pawl
    # too makes those the same in both builds.
    build -Cprofile-generate -p pawl -p pawl-alphabeta --bin pawl-profile
    LLVM_PROFILE_FILE=$built/searches.profraw "$built/pawl-profile"
    # A sparse profile says nothing of a SIMD path that this CPU lacks, and so does not slow it.
    "$(rustc --print target-libdir)/../bin/llvm-profdata" merge --sparse \
        --output "$built/searches.profdata" "$built/searches.profraw"
    # Git's bash on Windows gives the native path with -W.
    build "-Cprofile-use=$(pwd -W 2>/dev/null || pwd)/$built/searches.profdata"
else
    build ""
fi

id=$(cargo pkgid)
name=pawl-${id##*[#@]}-$target
suffix=$([[ $target == *windows* ]] && echo .exe || true)

out=target/package
rm -rf "${out:?}/$name"
mkdir -p "$out/$name"
cp "$built"/{pawl,pawl-worker,pawl-uci,pawl-usi}"$suffix" README.md LICENSE "$out/$name"
cp -R docs deploy/systemd deploy/slurm "$out/$name"
cp "$built/pawl-worker$suffix" "$out/pawl-worker-$target$suffix"

# The libraries' licences ask that their notices travel with the programs.
cargo tree --locked --target "$target" --edges normal --prefix none --format '{p} {l}' |
    grep -v '^pawl' | sed 's/ (\*)$//' | sort -u | while read -r crate version licence; do
    printf '\n==== %s %s: %s\n\n' "$crate" "$version" "$licence"
    cat "${CARGO_HOME:-$HOME/.cargo}"/registry/src/*/"$crate-${version#v}"/{LICEN,NOTICE,COPYING}* \
        2>/dev/null || true
done >"$out/$name/THIRD-PARTY.txt"

cd "$out"
tar -czf "$name.tar.gz" "$name"
rm -r "$name"
openssl dgst -sha256 -r "$name.tar.gz" "pawl-worker-$target$suffix" | tee "$name.sha256"
