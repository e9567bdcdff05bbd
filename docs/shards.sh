#!/bin/sh
# Runs expand, probe and draw in shards under GNU parallel, and writes the cases to stdout.
# After a failure, run it again in the same folder: only the shards that failed are redone. A folder serves one
# job, so other inputs or flags are refused.
#
# Usage: [SHARDS=8] [PARALLEL='--sshlogin host1,host2 --workdir DIR'] shards.sh DATA SHAPES [FLAG OF DRAW]...
#
# Hosts need ssh, rsync and misshape. They share no folder: each is sent what it reads.
set -eu

data=$1 shapes=$2
shift 2
n=${SHARDS:-8}
ls -d -- "$data" "$shapes" > /dev/null

# A job's command passes through a shell once more.
quoted() {
    for word; do printf '%s\0' "$word" | PARALLEL='' parallel -0 --shellquote; done | tr '\n' ' '
}

# Runs a command for each shard, and keeps what it prints here, as STEP/NUMBER. {} in the command is the number.
each_shard() {
    status=0
    seq "$n" | parallel --basefile inputs --retries 3 --joblog "$1.log" --resume-failed --results "$1/{}" "$2" \
        > /dev/null || status=$?
    find "$1" -name '*.err' -exec cat {} + >&2
    rm -f "$1"/*.err "$1"/*.seq
    return "$status"
}

# What an earlier run left is of use only if it had the same shards, flags and files.
job=$(echo "$n" && quoted "$@" && echo && find -L "$data" "$shapes" -type f -exec cksum {} + | LC_ALL=C sort)
if [ "$(cat shards.job 2> /dev/null)" != "$job" ]; then
    for name in shards.job inputs/data inputs/shapes inputs/universe.jsonl universe universe.log cases cases.log; do
        if [ -e "$name" ]; then
            echo "shards.sh: $name is here already, and is not of these inputs and flags; use an empty folder" >&2
            exit 2
        fi
    done
    printf '%s\n' "$job" > shards.job
fi

# Streams name their graphs by path, so every host must have them at the same one.
mkdir -p inputs/data inputs/shapes
cp -RLf "$data" inputs/data
cp -RLf "$shapes" inputs/shapes
data=inputs/data/$(basename "$data") shapes=inputs/shapes/$(basename "$shapes")

# If expand dies, probe finds no `end` record and fails too.
each_shard universe "misshape expand -j 1 --shard {}/$n $(quoted -d "$data" -s "$shapes") | misshape probe -j 1"
cat universe/* > inputs/universe.jsonl
each_shard cases "misshape draw -j 1 --shard {}/$n $(quoted "$@") inputs/universe.jsonl"
cat cases/*
