#!/bin/bash
# `make slurm` on the demo, against the cluster that with-cluster starts.

LOGS=$ROOT/build/slurm

submit() {
    make -C "$ROOT" slurm SPEC=demo SHARDS=3 \
        RUN_FLAGS="--cache '$PWD/cache' --out '$PWD/cluster'" "$@"
}

wait_for_jobs() {
    local deadline=$((SECONDS + 300))
    while [ -n "$(squeue --noheader)" ]; do
        ((SECONDS < deadline)) || fail "jobs are stuck: $(squeue)"
        sleep 0.5
    done
}

test_a_lost_shard_is_named_and_redone_alone_and_the_merge_equals_a_local_run() {
    submit SLURM_FLAGS=--hold
    local array
    array=$(squeue --noheader --format %F | sort -n | head -n 1)
    scancel "${array}_2"
    scontrol release jobname=dadl-demo
    wait_for_jobs
    contains "$LOGS/demo.log" "lost shards: 2 (of 3)"
    test ! -e cluster/demo.csv

    rm "$LOGS"/demo*.log
    submit ONLY=2
    wait_for_jobs
    test "$(echo "$LOGS"/demo-*.log)" = "$LOGS/demo-2.log"
    contains "$LOGS/demo-2.log" ", 0 from the cache"
    grep -q "^0 trials computed" "$LOGS/demo.log"

    (cd "$ROOT" && build/dadl run experiments/demo.lua --cache "$OLDPWD/own" --out "$OLDPWD/local")
    test -s local/demo.csv
    diff --recursive local cluster
}
