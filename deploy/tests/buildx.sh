#!/usr/bin/env bash
# conda-forge's buildx as a Docker plug-in. That build calls itself 0.0.0, which Compose refuses.
set -euo pipefail

if [ "${1-}" = docker-cli-plugin-metadata ]; then
    version=$(jq --raw-output .version "$CONDA_PREFIX"/conda-meta/docker-buildx-*.json)
    "$CONDA_PREFIX/bin/docker-buildx" "$1" | jq ".Version = \"v$version\""
else
    exec "$CONDA_PREFIX/bin/docker-buildx" "$@"
fi
