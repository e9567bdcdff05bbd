#!/bin/sh
# Runs expand, probe and draw in shards under GNU parallel, and writes the cases to stdout.
# After a failure, run it again in the same folder: only the shards that failed are redone.
#
# Usage: [SHARDS=8] shards.sh DATA SHAPES [FLAG OF DRAW]...
set -eu

data=$1 shapes=$2
shift 2
n=${SHARDS:-8}

# Runs one command for each shard. {} in it is the shard's number.
each_shard() {
    mkdir -p "$1"
    seq "$n" | parallel --retries 3 --joblog "$1.log" --resume-failed "$2 > $1/{}"
}

# A job's command passes through a shell once more.
quoted() {
    for word; do printf '%s\0' "$word" | parallel -0 --shellquote; done | tr '\n' ' '
}

# If expand dies, probe finds no `end` record and fails too.
each_shard universe "misshape expand -j 1 --shard {}/$n $(quoted -d "$data" -s "$shapes") | misshape probe -j 1"
each_shard cases "misshape draw -j 1 --shard {}/$n $(quoted "$@") universe/*"
cat cases/*
