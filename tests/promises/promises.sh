#!/bin/bash
# What was written against release 0.1.0 (commit 7f7b9d1) still works.  given/ holds such programs
# and inputs, and expected/ what that release printed for them.  They change only with a break that
# CHANGELOG.md lists.  A line of given/values.txt has a method, a parameter, and its choices or the
# ends of its range.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"
GIVEN=$ROOT/tests/promises/given
EXPECTED=$ROOT/tests/promises/expected
MODELS=$ROOT/tests/models

test_a_c_program_with_the_released_header_and_with_ours() {
    make -C "$ROOT" install PREFIX="$PWD/prefix"
    for headers in "$GIVEN" prefix/include; do
        cc -std=c99 -Wall -Wextra -Wpedantic -Werror ${SANITIZE:+-fsanitize=address,undefined} \
            -I"$headers" "$GIVEN/client.c" -Lprefix/lib -l:libdadl.so.0 -o client
        LD_LIBRARY_PATH=prefix/lib ./client "$MODELS/sddl.mat" 2>&1 | diff "$EXPECTED/client.txt" -
    done
}

test_every_released_value_of_a_parameter_is_accepted() {
    cp "$GIVEN"/*.csv .
    {
        echo 'return { dataset = { domains = { A = { file = "s.csv" }, B = { file = "t.csv" } } },'
        echo 'tasks = { "A->B" }, split = { target = 2 }, methods = {'
        awk '{ for (i = 3; i <= NF; i++) {
            value = $i ~ /^(-?[0-9]|true|false)/ ? $i : "\"" $i "\""
            printf "{ \"%s\", as = \"m%d\", %s = %s },\n", $1, ++n, $2, value
        } }' "$GIVEN/values.txt"
        echo '} }'
    } >values.lua
    "$DADL" run values.lua --needs
}

test_released_command_lines() {
    cp "$GIVEN"/*.csv .
    sed '1s/^label/kind/; 1s/$/,id/; 2,$s/$/,7/' s.csv >kinds.csv
    cut -d, -f2- test.csv >x.csv
    cut -d, -f1 test.csv >y.csv
    "$DADL" fit --source s.csv --target t.csv --seed 3 --output default.mat
    reaches 70 default.mat x.csv --label-file y.csv
    "$DADL" fit --method sddl --search atoms=2,3 --search preprocess=zscore:center,unit \
        -s s.csv -s x.csv --label-file y.csv -t t.csv -o searched.mat
    "$DADL" embed searched.mat x.csv --label-file y.csv --as-source 2 >embedded
    test "$(wc -l <embedded)" = 61
    "$DADL" fit -m svm -s kinds.csv -t kinds.csv --label kind --ignore id -o kinds.mat
    reaches 90 kinds.mat kinds.csv --label kind --ignore id
    "$DADL" predict kinds.mat kinds.csv --label kind --ignore id >answers
    test "$(sed -n 1p answers) $(wc -l <answers)" = "label,confidence 49"
    "$DADL" predict "$MODELS/sddl.mat" "$MODELS/sddl.mat" --features anchors_1 --label none >answers
    test "$(wc -l <answers)" = 13
    "$DADL" compare -s s.csv -t t.csv --methods sddl,svm --rows 40 --seed 2 --report page >ranking
    contains ranking sddl
    test -s page/index.html
    "$DADL" methods sddl >described
    contains described atoms
    "$DADL" methods --markdown >described
    contains described '## sddl'
    "$DADL" --version
    refuses 1 absent.csv "$DADL" predict default.mat absent.csv
    refuses 2 no-such "$DADL" fit --no-such
}

test_a_released_spec_keeps_its_splits_and_numbers() {
    "$DADL" run "$GIVEN/stated.lua" --shard 1/2 --cache cache
    "$DADL" run "$GIVEN/stated.lua" --shard 2/2 --cache cache --jobs 2
    "$DADL" run "$GIVEN/stated.lua" --merge 2 --cache cache --data data --out out
    "$DADL" verify out/stated.csv "$EXPECTED/stated.csv" --tolerance 1
    cut -d, -f1-7 out/stated.splits.csv | diff "$EXPECTED/stated.splits.csv" -
    for ending in md tex svg pdf gp results.lua; do test -s "out/stated.$ending"; done
    while read -r file header; do
        [[ $(sed -n 1p "out/$file"), == "$header",* ]] || fail "$file no longer starts with $header"
    done <"$EXPECTED/headers.txt"
    "$DADL" run "$GIVEN/stated.lua" --trials 1 --methods sddl,nn -j 1 --cache cache -o quick
    contains quick/stated.csv "quick look"
    # The changelog's upgrade step for idl gives the released figure.
    sed 's/preprocess = "zscore"/&, spreading = name == "idl" and "false" or nil/' \
        "$GIVEN/stated.lua" >upgraded.lua
    cp "$GIVEN"/{s,test}.csv .
    "$DADL" run upgraded.lua --methods idl --cache cache -o upgraded
    contains upgraded/upgraded.csv "idl,3,87.50,5.51"
}

test_released_spec_keys() {
    "$DADL" run "$GIVEN/keys.lua" --var title=Given --cache cache --out out
    contains out/keys.md Given
    cut -d, -f1-3,10-13 out/keys.csv | diff "$EXPECTED/keys.csv" -
}

test_released_make_targets() {
    make -C "$ROOT" help | cut -d' ' -f1 >known
    basename -s .lua "$ROOT"/experiments/*.lua >>known
    if grep -vxFf known "$GIVEN/targets.txt"; then fail "these targets are gone"; fi
}
