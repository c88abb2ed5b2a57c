#!/usr/bin/env bash
# Copies each role's join string from the coordinator into a secret. Run it again after a rotation.
set -euo pipefail

kubectl --namespace pawl rollout status statefulset/coordinator
for role in worker trainer admin; do
    join=$(kubectl --namespace pawl exec coordinator-0 -- pawl admin join "$role")
    kubectl create secret generic "join-$role" --from-file=join=/dev/stdin \
        --dry-run=client --output yaml <<<"$join" | kubectl --namespace pawl apply --filename -
done
