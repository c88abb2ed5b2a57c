#!/usr/bin/env bash
# The tests that need more than Rust: the pages in Chromium, matches against Stockfish and
# Fairy-Stockfish, the Compose cluster in Docker, and the Kubernetes manifests on an API server.
# A missing tool is a failure.
# The part `gpu`, which trains on the `wgpu` back end, runs only if it is named.
# Usage: tests/with-tools.sh [browser | compose | kubernetes | gpu]...
set -euo pipefail
cd "$(dirname "$0")/.."

(($# > 0)) || set -- browser compose kubernetes
export PATH="$PATH:/usr/games"

missing=()
need() {
    for program in "$@"; do
        hash "$program" 2>/dev/null || missing+=("$program")
    done
}

for part in "$@"; do
    case $part in
    browser) need chromedriver stockfish fairy-stockfish ;;
    compose)
        need curl jq grpcurl
        docker info >/dev/null 2>&1 || missing+=("a running Docker engine")
        docker compose version >/dev/null 2>&1 || missing+=("docker compose")
        docker buildx version >/dev/null 2>&1 || missing+=("docker buildx")
        ;;
    kubernetes) need etcd kube-apiserver kubectl jq openssl ;;
    gpu) ;;
    *) echo "There is no part '$part'; choose browser, compose, kubernetes or gpu." >&2 && exit 2 ;;
    esac
done
if ((${#missing[@]} > 0)); then
    printf 'Missing: %s\n' "${missing[@]}" >&2
    echo "docs/contributing.md says how to install them." >&2
    exit 1
fi

for part in "$@"; do
    printf '\n== %s\n' "$part"
    case $part in
    browser) cargo test --workspace -- --ignored ;;
    gpu) cargo test --workspace --features wgpu --lib --test binaries gpu ;;
    *) "deploy/tests/$part.sh" ;;
    esac
done
