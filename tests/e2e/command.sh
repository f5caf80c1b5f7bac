#!/bin/bash
# An outside command as a method.

# spec ENTRY: writes "a folder"/toy.lua.  Class p has x = 1 and class q has x = 2, in sorted files.
spec() {
    mkdir -p "a folder"
    { echo x,label; printf '1,p\n%.0s' {1..12}; printf '2,q\n%.0s' {1..4}; } >"a folder/rows.csv"
    cat >"a folder/toy.lua" <<LUA
return { dataset = { file = "rows.csv", domains = { A = {}, B = {} } }, tasks = { "A->B" },
  trials = 3, measures = { "confidence_gap" }, methods = { "majority", $1 } }
LUA
}

# script BODY: the command, which notes its arguments.  Its name needs quoting.
script() {
    spec "{ command = { 'bash', [[it's.sh]] }, as = 'mine' }"
    # shellcheck disable=SC2016 # for the script to expand
    printf '%s\n' 'cp "$1" "$2.mat"; echo "$1" >>calls' "$1" >"a folder/it's.sh"
}

run() { "$DADL" run "a folder/toy.lua" --cache cache --out out "$@"; }

test_its_answers_are_scored_and_cached() {
    # The command reads X_test by way of dadl itself: a row's x is its class.
    printf 'x,label\n1,1\n2,2\n' >key.csv
    "$DADL" fit -m nn --set preprocess=none -s key.csv -t key.csv -o key.mat
    script "'$DADL' predict ../key.mat \$2.mat --features X_test --label none | sed '1d; s/,.*/,0.9/' | tee order"
    run --jobs 2 >log
    contains out/toy.csv "A->B,majority,3,75.00,"
    contains out/toy.csv "A->B,mine,3,100.00,"
    contains out/toy.csv "A->B,mine,3,10.00,"
    if sort -C "a folder/order"; then fail "the test rows came sorted by class"; fi
    for file in "a folder"/*.mat; do
        grep -qa X_test "$file"
        if grep -a 'y_test\|row_test' "$file"; then fail "the command could see the test labels"; fi
    done
    while read -r file; do test ! -e "$file"; done <"a folder/calls"

    run >log
    contains log "0 trials computed, 6 from the cache"
    script 'yes 2,1 | head -n 16'
    run --shard 1/2
    run --shard 2/2
    run --merge 2
    contains out/toy.csv "A->B,mine,3,25.00,"
    test "$(wc -l <"a folder/calls")" = 6
}

test_its_failures_are_named_and_not_cached() {
    script 'exit 3'
    refuses 1 "mine, trial 1: bash it's.sh ended with status 3" run
    refuses 1 "3 trials failed" run
    script 'echo 1'
    refuses 1 "printed 1 lines; print one for each of the 16 rows" run
    for line in 3 0 1.5 p 1,2 1,nan; do
        script "yes $line | head -n 16"
        refuses 1 "printed '$line'" run
    done
    spec "{ command = { 'true' } }"
    refuses 1 "give \`as\`" run
    spec "{ command = { 'true' }, as = 'mine', depth = 3 }"
    refuses 1 "remove 'depth'" run
}
