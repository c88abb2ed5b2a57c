#!/usr/bin/env bash
# Builds the programs for this machine or for TARGET, and packs them into target/package:
# an archive with everything, and pawl-worker alone.
# Usage: deploy/package.sh [TARGET]
set -euo pipefail
cd "$(dirname "$0")/.."

target=${1:-$(rustc --print host-tuple)}
cargo build --locked --release ${1:+--target "$1"}
built=target/${1:+$1/}release
id=$(cargo pkgid)
name=pawl-${id##*[#@]}-$target
suffix=$([[ $target == *windows* ]] && echo .exe || true)

out=target/package
rm -rf "${out:?}/$name"
mkdir -p "$out/$name"
cp "$built"/{pawl,pawl-worker,pawl-uci}"$suffix" README.md LICENSE "$out/$name"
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
