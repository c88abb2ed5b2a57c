#!/usr/bin/env bash
# A worker of the last release, built from the git history, shares a run with today's. Each must play
# self-play and gates, and neither may be convicted. It needs jq.
# Usage: tests/released-worker.sh [PAWL]
set -euo pipefail
cd "$(dirname "$0")/.."

RELEASE=30056b0

if (($# == 0)); then
    cargo build --locked --bin pawl
fi
pawl=$(realpath "${1:-target/debug/pawl}")
source=$PWD/target/released-worker
if [ ! -d "$source" ]; then
    mkdir -p "$source"
    git archive "$RELEASE" | tar --extract --exclude biome.json --directory "$source"
fi
cargo build --locked --manifest-path "$source/Cargo.toml" --no-default-features --bin pawl-worker

scratch=$(mktemp --directory)
started=()
finish() {
    (($? == 0)) || tail --lines 20 "$scratch"/*.log
    kill "${started[@]}" 2>/dev/null || true
    wait
    rm -r "$scratch"
}
trap finish EXIT
cd "$scratch"

start() {
    "${@:2}" >"$1.log" 2>&1 &
    started+=($!)
}
eventually() {
    local deadline=$((SECONDS + 600))
    until jq --exit-status "$1" data/status.json >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "FAILED: $1" >&2 && exit 1; }
        sleep 1
    done
}
worker=(--join-file data/join/worker --threads 1 --normal-priority)

echo "== the released workers alone bring a promotion"
start coordinator "$pawl" coordinator --preset quick --seed 1 --learner texel --set audit.share=0.5
start trainer "$pawl" trainer --threads 1
start old-1 "$source/target/debug/pawl-worker" "${worker[@]}" --name old-1
start old-2 "$source/target/debug/pawl-worker" "${worker[@]}" --name old-2
eventually '.champion.generation > 0'

echo "== and share the run with today's"
start new-1 "$pawl" worker "${worker[@]}" --name new-1
start new-2 "$pawl" worker "${worker[@]}" --name new-2
before=$(jq '.workers[] | select(.name == "old-1").games' data/status.json)
eventually "[.workers[] | select(.audits.passed >= 10)] | length == 4"
eventually ".workers[] | select(.name == \"old-1\").games > $before"
jq --exit-status '[.events[].text | select(test("differently|given up"))] == []' data/status.json
"$pawl" status
