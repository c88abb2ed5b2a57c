#!/bin/sh
# Trains one candidate: train.sh DATA OUTPUT PREVIOUS
# `pawl train` stands in for your trainer. With bullet, run your program on "$data", and copy the
# quantised.bin of its last checkpoint to "$output".
set -eu
data=$1
output=$2
previous=$3

# There is no previous net while the champion is classical weights, or knows only the rules.
[ -f "$previous" ] || previous=classical
pawl train "$data" --start "$previous" --epochs 4 --format bullet --output "$output"
