#!/usr/bin/env bash
# Applies the manifests to a real API server that has no nodes, so no pod runs. It needs etcd,
# kube-apiserver, kubectl and openssl, and the ports 12379, 12380 and 16443.
set -euo pipefail
cd "$(dirname "$0")/../.."

scratch=$(mktemp -d)
servers=()
finish() {
    (($? == 0)) || tail -n 20 "$scratch"/*.log
    kill -KILL "${servers[@]}"
    wait "${servers[@]}" 2>/dev/null || true
    rm -r "$scratch"
}
trap finish EXIT

token=$(openssl rand -hex 16)
echo "$token,admin,1,system:masters" >"$scratch/tokens"
openssl genrsa -out "$scratch/key" 2048
etcd --data-dir "$scratch/etcd" --listen-peer-urls http://127.0.0.1:12380 \
    --listen-client-urls http://127.0.0.1:12379 --advertise-client-urls http://127.0.0.1:12379 \
    >"$scratch/etcd.log" 2>&1 &
servers+=($!)
kube-apiserver --etcd-servers http://127.0.0.1:12379 --bind-address 127.0.0.1 --secure-port 16443 \
    --advertise-address 192.0.2.1 --endpoint-reconciler-type none --cert-dir "$scratch" \
    --token-auth-file "$scratch/tokens" --service-cluster-ip-range 10.0.0.0/24 \
    --service-account-issuer test --service-account-key-file "$scratch/key" \
    --service-account-signing-key-file "$scratch/key" >"$scratch/server.log" 2>&1 &
servers+=($!)

control() {
    kubectl --kubeconfig /dev/null --cache-dir "$scratch/cache" --server https://127.0.0.1:16443 \
        --insecure-skip-tls-verify --token "$token" "$@"
}
until control get --raw /readyz >/dev/null 2>&1; do
    ((SECONDS < 120))
    sleep 1
done

# A pod that the namespace's security standard would refuse shows up as a warning.
control apply --kustomize deploy/kubernetes --validate=strict --warnings-as-errors
control --namespace pawl get deployments,statefulsets --output json | jq --exit-status '
    [.items[].spec.template.spec.containers[]]
    | length == 4 and all(.image == "pawl:0.2.0" and .readinessProbe and .livenessProbe and .resources.limits)'
