#!/usr/bin/env bash
# Makes the golden data folder of the current format, and writes down what is in it: a chess run with
# both learners, a book and an import, a Janggi run, and a game between two people. Each run is killed
# with jobs open. Its tokens and its key guard nothing.
# From format 2 on, the NNUE is not plain, and there are also a paused test of the queue, a reviewed
# game on a clock, and beside the folder an unfinished `pawl datagen`.
# Usage: tests/golden/make.sh PAWL
set -euo pipefail
program=$(realpath "$1")
golden=$(realpath "$(dirname "$0")")
scratch=$(mktemp -d)
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

pawl() { "$program" "$@"; }
holds() { pawl status --json 2>/dev/null | jq --exit-status "$1" >/dev/null; }
get() { curl --silent --fail --noproxy '*' --cookie jar "$@"; }
post() { get --header 'content-type: application/json' --data "$2" "$1"; }

# Runs with these flags until the status has the condition.
run_until() {
    "$program" run --port 0 --no-open --threads 2 --name golden "${@:2}" &
    until holds "$1"; do sleep 0.2; done
    kill -KILL $! && wait $! || true
}

# What must never change about the current run.
facts() {
    local settings games
    settings=$(pawl admin settings --json)
    games=$(pawl export games --output - | pawl import - --dry-run --json | jq '{games, plies}')
    pawl status --json | jq --argjson settings "$settings" --argjson games "$games" '{
        settings: $settings, archive: $games,
        status: {run, game, games, positions, buffer, champion, start, imports,
            workers: [.workers[] | {name, games}],
            generations: [.generations[] | del(.reason)]}}'
}

pawl match classical classical --pairs 4 --nodes 50 --seed 1 --pgn games.pgn
pawl import games.pgn
pawl export positions --output book.epd
small=(--set gates.selection_pairs=5 --set gates.max_pairs=20 --set gates.elo1=200 --set rating.pairs=3
    --set jobs.seconds=0.1 --set buffer.stale_elo=10000 --set buffer.positions=8000)
run_until '.champion.generation > 0 and .generations[-1].rating' --preset quick --seed 1 --book book.epd \
    --learner texel --set texel.first_positions=6000 --set texel.fresh_positions=3000 "${small[@]}"
run_until '[.generations[] | select(.kind == "nnue")] | length >= 2' --learner nnue --set nnue.width=32 \
    --set nnue.first_positions=1000 --set nnue.fresh_positions=1000 --set nnue.pretrain_positions=0 \
    --set nnue.archive_positions=0 --set nnue.mirrored=true --set nnue.output_buckets=2
pawl test add classical gen:1 --nodes 50 --pairs 100000 --seed 1 --note 'Still open ♞'
run_until '.tests[0].pairs > 0'
pawl test pause 1
pawl test show 1 --json | jq '{pairs, pentanomial, note}' >test.json
facts >chess.json

pawl admin reset game=janggi mcts.blocks=1 mcts.width=16
run_until '.generations | length >= 2' --preset quick "${small[@]}" --set games.max_plies=40 \
    --set mcts.first_positions=1000 --set mcts.fresh_positions=1000 --set mcts.window=1000
facts >janggi.json

"$program" club --port 0 --no-open 2>club.log &
until host=$(grep -o 'http://[^ ]*' club.log); do sleep 0.2; done
post "${host}api/v1/club/rooms" '{"names": ["White", "Black"]}' >/dev/null
rooms=$(post "${host}api/v1/club/rooms" '{"names": ["Quick", "Quicker"]}')
friends=$(jq --raw-output .url <<<"$rooms")
secret() { jq --raw-output ".rooms[] | select(.id == $1).members[$2].secret" <<<"$rooms"; }
enter() { curl --silent --noproxy '*' --cookie-jar jar "${friends}join/$(secret "$1" "$2")"; }

# Begins a game in a room, whose number it shares, with a challenge and then some moves.
play() {
    local revision=0 move
    enter "$1" 0
    post "${friends}api/v1/rooms/$1/games" "$2" >/dev/null
    for move in "${@:3}"; do
        enter "$1" $((revision % 2))
        post "${friends}api/v1/rooms/$1/orders" \
            "{\"game\": $1, \"revision\": $((revision++)), \"action\": \"move\", \"uci\": \"$move\"}" >/dev/null
    done
}
play 1 '{"colour": "white"}' e2e4 e7e5 g1f3
post "${friends}api/v1/rooms/1/chat" '{"text": "Good luck ♞"}' >/dev/null
play 2 '{"colour": "white", "time_control": {"base_millis": 300000, "increment_millis": 2000}}' f2f3 e7e5 g2g4 d8h4
timed=${friends}api/v1/rooms/2/games/2
post "$timed/review" '{"millis": 10}' >/dev/null
until get "$timed/review" | tee review.json | jq --exit-status '.running | not' >/dev/null; do sleep 0.2; done
get "$timed" | jq --arg secret "$(secret 2 0)" --slurpfile review review.json \
    '{$secret, game: .game | {moves, clocks}, review: $review[0] | {marks, accuracy}}' >timed.json
kill -KILL $! && wait $! || true

"$program" datagen classical --nodes 50 --seed 1 --threads 1 --games 1m --output games.vf &
until [ "$(stat --format %s games.vf.resume 2>/dev/null || echo 0)" -gt 5000 ]; do sleep 0.01; done
kill -KILL $! && wait $! || true

name=$golden/format-$(cat data/format)
[ ! -e "$name.json" ] || { echo "$name.json exists, and must never change" >&2 && exit 1; }
jq --slurp --arg secret "$(secret 1 1)" '{runs: .[:2], secret_of_black: $secret, test: .[2], timed: .[3]}' \
    chess.json janggi.json test.json timed.json >"$name.json"
tar --create --owner 0 --group 0 --numeric-owner data games.vf.resume | gzip --best --no-name >"$name.tar.gz"
