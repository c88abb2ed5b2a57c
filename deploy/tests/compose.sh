#!/usr/bin/env bash
# The real Dockerfile and compose.yaml, on bases made locally: scale up, kill each role, cut a worker
# off, upgrade the workers during a gate, down and up, and a promotion after all that. It needs Docker with Compose and buildx, curl, jq
# and grpcurl, and the ports 7295, 18080 and 18090. PROFILE=release builds as users do.
# BINARY=PATH takes a `pawl` that is built already, in place of the Dockerfile's first stage.
set -euo pipefail
cd "$(dirname "$0")/../.."

export COMPOSE_PROJECT_NAME=pawl-test PAWL_IMAGE=pawl-test PAWL_PORT=18080 PAWL_FRIENDS_PORT=18090 PAWL_THREADS=1
unset PAWL_ADVERTISE

compose() { docker compose --progress quiet "$@"; }
pawl() { compose exec -T coordinator pawl "$@"; }
get() { curl --silent --fail --noproxy '*' "http://127.0.0.1:$PAWL_PORT/$1" "${@:2}"; }
figure() { get api/v1/status | jq "$1"; }
holds() { get api/v1/status | jq --exit-status "$1"; }
field() { docker inspect --format "{{$2}}" "$1"; }
is() { [ "$(field "$1" "$2")" = "$3" ]; }
games_of() { echo "([.workers[] | select(.name == \"$1\").games] | add // 0)"; }
fail() { echo "FAILED: $*" >&2 && exit 1; }

eventually() {
    local deadline=$((SECONDS + 300))
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || fail "$*"
        sleep 1
    done
}

# The first stage is not run, so this checks that it would get every file that it needs.
check_context() {
    docker buildx build --quiet --output "$1" --file - . <<<$'FROM scratch\nCOPY . /'
    git ls-files ':!:.github' ':!:docs' ':!:deploy' ':!:compose.yaml' | while read -r path; do
        [ -e "$1/$path" ] || fail ".dockerignore leaves out $path"
    done
}

build_around() {
    local scratch
    scratch=$(mktemp --directory)
    check_context "$scratch/context"
    install -s -D "$1" "$scratch/build/pawl"
    sed '/ AS build$/,/^$/c FROM scratch AS build\nCOPY pawl /out/pawl' deploy/Dockerfile >"$scratch/build/Dockerfile"
    docker buildx build --load --tag "$PAWL_IMAGE" --build-arg RUNTIME=pawl-test-runtime "$scratch/build"
    rm -r "$scratch"
}

finish() {
    (($? == 0)) || compose logs --tail 30
    compose down --volumes --timeout 1
}
trap finish EXIT

compose down --volumes
if [ -n "${BINARY-}" ]; then
    deploy/tests/bases.sh runtime
    build_around "$BINARY"
else
    deploy/tests/bases.sh
    docker compose build --build-arg BUILDER=pawl-test-builder --build-arg RUNTIME=pawl-test-runtime \
        --build-arg "PROFILE=${PROFILE:-dev}"
fi

echo "== up"
compose up --wait
pawl admin settings selfplay.nodes=200 gates.nodes=200 rating.nodes=200 gates.selection_pairs=25 \
    gates.elo1=40 gates.max_pairs=200 jobs.seconds=0.5 jobs.lease_seconds=10 jobs.match_share=0.5
eventually holds '.games > 0'

echo "== closed by default"
for service in coordinator trainer worker dashboard; do
    [ "$(compose exec -T "$service" id -u)" != 0 ] || fail "$service runs as root"
done
for pair in worker:worker trainer:trainer dashboard:admin; do
    seen=$(compose exec -T "${pair%:*}" sh -c 'cat /join/* /data/* 2>/dev/null || true')
    [ "$seen" = "$(pawl admin join "${pair#*:}" 2>/dev/null)" ] || fail "what $pair can read"
done
hosts() { compose config --format json | jq --compact-output '[.services[].ports[]?.host_ip]'; }
[ "$(hosts)" = '["127.0.0.1","127.0.0.1","127.0.0.1"]' ] || fail "a port is open"
[ "$(PAWL_ADVERTISE=elsewhere hosts)" = '[null,"127.0.0.1","127.0.0.1"]' ] || fail "others cannot join"

worker() { compose config --format json | jq --raw-output ".services.worker$1"; }
[ "$(worker .build)" = null ] || fail "the usual worker has an image of its own"
[ "$(PAWL_COMPILER=gcc worker .build.args.RUNTIME)" = gcc ] || fail "the worker gets no compiler"

echo "== gRPC health and reflection, and metrics"
token=$(pawl admin join admin 2>/dev/null | sed -E 's,pawl://([^@]*)@.*,\1,')
grpcurl -insecure -H "authorization: Bearer $token" 127.0.0.1:7295 grpc.health.v1.Health/Check |
    jq --exit-status '.status == "SERVING"'
grpcurl -insecure -H "authorization: Bearer $token" 127.0.0.1:7295 pawl.v1.Admin/GetStatus |
    jq --exit-status '.game == "chess"'
get metrics | grep '^pawl_games_total'

echo "== scale up"
compose up --wait --scale worker=3
eventually holds '[.workers[] | select(.games > 0)] | length >= 3'

for service in coordinator trainer worker dashboard; do
    echo "== kill $service"
    container=$(compose ps --quiet "$service" | sed -n 1p)
    games=$(figure .games) restarts=$(field "$container" .RestartCount)
    docker exec "$container" sh -c 'kill -KILL -1' || true
    eventually is "$container" .RestartCount $((restarts + 1))
    eventually is "$container" .State.Health.Status healthy
    eventually holds ".games > $games"
done

echo "== cut a worker off, and reconnect it"
container=$(compose ps --quiet worker | sed -n 1p)
name=$(field "$container" .Config.Hostname) restarts=$(field "$container" .RestartCount)
docker network disconnect pawl-test_cluster "$container"
eventually holds ".workers[] | select(.name == \"$name\").connected | not"
games=$(figure "$(games_of "$name")")
docker network connect pawl-test_cluster "$container"
eventually holds "$(games_of "$name") > $games"
is "$container" .RestartCount "$restarts" || fail "the worker did not ride it out"

echo "== upgrade the workers one at a time during a gate"
docker buildx build --quiet --load --tag "$PAWL_IMAGE-next" - <<<"FROM $PAWL_IMAGE"$'\nLABEL version=next'
pawl admin settings gates.selection_pairs=5000 gates.nodes=1000
holds '.champion.generation == 0' >/dev/null || pawl admin rollback 0
eventually holds '.activity.stage == "selection" and .activity.total == 5000 and .activity.done > 0'
gate=$(figure .activity.generation)
for container in $(compose ps --quiet worker); do
    pairs=$(figure .activity.done) games=$(figure .games)
    PAWL_IMAGE=$PAWL_IMAGE-next compose up --wait --no-deps --no-recreate --scale worker=4 worker
    docker stop "$container" >/dev/null
    is "$container" .State.ExitCode 0 || fail "a worker did not finish its jobs"
    docker rm "$container" >/dev/null
    holds ".activity.generation == $gate and .activity.done >= $pairs and .games >= $games" >/dev/null
    eventually holds ".activity.done > $(figure .activity.done)"
done
for container in $(compose ps --quiet worker); do
    is "$container" .Config.Labels.version next || fail "a worker was not upgraded"
done
holds '[.events[].text | select(test("starts again|given up"))] == []'
pawl admin settings gates.selection_pairs=25 gates.nodes=200

echo "== back up, down, and up"
pawl admin pause
link=$(get api/v1/club/rooms --json '{"names": ["White", "Black"]}' |
    jq --raw-output '.url + "join/" + .rooms[0].members[0].secret')
pawl backup /backup/copy
compose exec -T coordinator test -s /backup/copy/club/club.db || fail "the backup lacks the club"
before=$(get api/v1/status)
compose down
compose up --wait --scale worker=2
admits() { curl --silent --noproxy '*' --include "$link" | grep -qi '^set-cookie'; }
eventually admits
eventually holds .run
holds "$(jq '{run, games, champion}' <<<"$before") as \$was
    | .run == \$was.run and .games >= \$was.games and .champion.generation >= \$was.champion.generation"

echo "== a promotion after all that"
# An early champion is sure to be beaten soon, however long the faults took.
holds '.champion.generation == 0' >/dev/null || pawl admin rollback 0
pawl admin resume
eventually holds ".champion.generation > $(jq '.generations | length' <<<"$before")"
holds '[.workers[].quarantine | values] == []'
pawl check
pawl status
