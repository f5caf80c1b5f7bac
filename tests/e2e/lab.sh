#!/bin/bash
# `dadl run` and `dadl verify`, on generated data.

# spec KEYS: writes toy.lua, with these keys over a small default.
spec() {
    cat >toy.lua <<LUA
local spec = {
  dataset = {
    generate = { classes = 3, features = 16, rows = 20, spread = 2, shift = 0.5 },
    shape = { 4, 4 },
    domains = { A = {}, B = {}, C = {} },
  },
  tasks = { "A->B", "A+B->C" },
  split = { source = 10, target = 2 },
  trials = 3,
  methods = { "nn", "target-only" },
}
for key, value in pairs { ${1:-} } do spec[key] = value end
return spec
LUA
}

run() { "$DADL" run toy.lua --cache cache --out out "$@"; }

# column NAME FILE: the values below that header.
column() {
    awk -F, -v name="$1" 'NR == 1 { for (i = 1; i <= NF; i++) if ($i == name) c = i; next } { print $c }' "$2"
}

# rows ROLE DOMAIN: the rows of the first split that has them, one a line.
rows() { grep -m 1 ",$2,$1," out/toy.splits.csv | cut -d, -f7 | tr ' ' '\n'; }

test_run_writes_every_report() {
    spec 'compare = { { "nn", "target-only" } }'
    run >log
    contains log "12 trials computed, 0 from the cache"
    contains out/toy.csv "task,method,trials,mean,sd,published,verdict"
    contains out/toy.csv "A+B->C,nn,3,"
    contains out/toy.md "| target-only"
    contains out/toy.tex '\toprule'
    contains out/toy.svg "A→B"
    contains out/toy.comparisons.csv "nn,target-only,all,"
    lacks out/toy.pdf CreationDate
    # The summary is the mean and the sample deviation of the trials.
    expected=$(awk -F, '$1 == "A->B" && $2 == "nn" { s += $4; q += $4 * $4 }
        END { printf "%.2f,%.2f", s / 3, sqrt((q - s * s / 3) / 2) }' out/toy.trials.csv)
    contains out/toy.csv "A->B,nn,3,$expected"
}

test_splits_are_disjoint_and_of_the_stated_sizes() {
    spec 'split = { source = 10, target = 2, holdout = 0.5 }'
    run >log
    test "$(rows labelled A | wc -l)" = 30
    test "$(rows labelled B | wc -l)" = 6
    test "$(rows test B | wc -l)" = 27
    test "$({ rows labelled B; rows unlabelled B; rows test B; } | sort -n | xargs)" = "$(seq 60 | xargs)"
    test "$(grep -c ',B,test,' out/toy.splits.csv)" = "$(grep ',B,test,' out/toy.splits.csv | cut -d, -f7 | sort -u | wc -l)"
}

test_imbalance_and_missing_classes() {
    sizes() { rows test B | awk '{ n[int(($1 - 1) / 20)]++ } END { for (c in n) print n[c] }' | sort -n | xargs; }
    spec 'split = { target = 2, imbalance = 9 }'
    run >log
    test "$(sizes)" = "2 6 18"
    spec 'split = { target = 2, classes = 2, test = 5 }'
    run >log
    test "$(sizes)" = "5 5"
}

test_jobs_order_and_shards_change_no_byte() {
    spec 'methods = { "nn", "sddl", "idl" }'
    run --jobs 1 >log
    mv out one
    rm -r cache
    run --jobs 4 >log
    diff -r one out
    rm -r cache out
    run --shard 3/3 >log
    run --shard 1/3 >log
    refuses 1 "lost shards: 2 (of 3)" run --merge 3
    run --shard 2/3 >log
    run --merge 3 >log
    diff -r one out
    spec 'methods = { "idl", "sddl" }, tasks = { "A+B->C" }'
    rm -r cache
    run >log
    test "$(grep -cFxf out/toy.trials.csv one/toy.trials.csv)" = 7
}

test_a_killed_run_resumes_to_the_same_bytes() {
    spec 'methods = { "sddl" }, trials = 40'
    run >log
    mv out whole
    rm -r cache
    "$DADL" run toy.lua --cache cache --out out --jobs 1 >log &
    until compgen -G 'cache/*.lua' >/dev/null || ! kill -0 $!; do sleep 0.01; done
    kill -9 $! || true
    wait || true
    run >log
    lacks log " 0 from the cache"
    diff -r whole out
}

test_the_cache_recomputes_exactly_what_changed() {
    for domain in a b c; do
        printf 'x,y,label\n0,1,p\n1,2,p\n1,1,p\n5,6,q\n6,5,q\n7,7,q\n' >$domain.csv
    done
    sed -i 's/^0,1/0,2/' c.csv
    keys='dataset = { domains = { A = { file = "a.csv" }, B = { file = "b.csv" }, C = { file = "c.csv" } } },
        tasks = { "A->B", "A->C" }, split = { target = 1 }, trials = 1'
    spec "$keys"
    run >log
    run >log
    contains log "0 trials computed, 4 from the cache"
    sed -i 's/^7,7/7,8/' c.csv
    run >log
    contains log "2 trials computed, 2 from the cache"
    spec "$keys, methods = { { 'nn', preprocess = 'unit' }, 'target-only' }"
    run >log
    contains log "2 trials computed, 2 from the cache"
    for file in cache/*.lua; do truncate -s 20 "$file"; done
    run >log
    contains log "4 trials computed"
}

test_code_digests_follow_what_a_method_links_to() {
    digests() { "$ROOT/src/lab/generate" internal.a | grep '&dadl_method_'; }
    cp "$(dirname "$DADL")/internal.a" .
    digests >before
    ar x internal.a stiefel.o
    objcopy --add-symbol changed=1 stiefel.o
    ar r internal.a stiefel.o
    digests >after
    diff before after >changed || true
    contains changed dadl_method_sddl
    lacks changed dadl_method_idl
}

test_shuffled_test_labels_change_no_prediction() {
    methods=$("$DADL" methods | awk '/^ *[a-z][a-z-]*  / { printf "\"%s\", ", $1 }')
    keys="tasks = { 'A->B' }, trials = 1,
        methods = { $methods { 'sddl', as = 'searched', search = { atoms = { 1, 2 } } },
          { 'sa', as = 'scored', search = { dim = { 1, 2 } }, scorer = 'weighted' } }"
    spec "$keys"
    run >log
    mv out plain
    spec "$keys, degrade = { test = { shuffle_labels = true } }"
    run >log
    test "$(wc -l <out/toy.trials.csv)" -gt 20
    diff <(cut -d, -f2,7- plain/toy.trials.csv) <(cut -d, -f2,7- out/toy.trials.csv)
    test "$(column accuracy plain/toy.trials.csv)" != "$(column accuracy out/toy.trials.csv)"
}

test_sweeps_parts_and_measures() {
    spec 'tasks = { "A->B" }, trials = 2, parts = {
        { name = "noise", sweep = { key = "degrade.target.noise", values = { 0, 5 } } },
        { name = "labels", sweep = { key = "split.target", values = { 1, 4 } } },
        { name = "atoms", methods = { "sddl", "nn" }, sweep = { key = "atoms", values = { 1, 2 } } },
        { name = "rounds", methods = { "idl" }, measures = { "rho", "accuracy_by_round" } } }'
    run >log
    contains out/toy.trials.csv "atoms=2 "
    contains out/toy.csv "rounds,,accuracy_by_round,0"
    test "$(grep 'B,labelled,labels,split.target=4' out/toy.splits.csv | head -n 1 | wc -w)" = 12
    awk -F, '$2 == "nn" && $10 == "noise" { m[n++] = $4 } END { exit !(m[0] > m[1] + 15) }' out/toy.csv
}

test_withholding_unlabelled_rows_is_marked() {
    spec 'tasks = { "A->B" }, methods = { { "nn", scaling = "per-domain" },
        { "nn", as = "blind", scaling = "per-domain", unlabelled = false } }'
    run >log
    test "$(column unlabelled out/toy.csv | xargs)" = "yes no"
}

test_a_failed_trial_stays_visible_and_fails_the_run() {
    spec 'split = { target = 0 }'
    refuses 1 "A->B, target-only, trial 1: target-only needs labelled target rows" run
    contains out/toy.csv "A->B,target-only,0,,,,failed"
    contains out/toy.csv "A->B,nn,3,"
    contains out/toy.md "Failed: "
}

test_outside_predictions_join_the_table() {
    spec 'tasks = { "A->B" }'
    run >log
    awk -F, 'BEGIN { print "task,trial,row,label" } $4 == "test" { n = split($7, r, " ")
        for (i = 1; i <= n; i++) print $1 "," $2 "," r[i] "," (r[i] <= 20 ? 1 : 2) }' out/toy.splits.csv >mine.csv
    spec 'tasks = { "A->B" }, methods = { "nn", { predictions = "mine.csv", as = "mine" } }'
    run >log
    contains out/toy.csv "A->B,mine,3,66.67,0.00"
    sed -i '$d' mine.csv
    refuses 1 "mine.csv: has no label for A->B, trial 3, row" run
}

test_verify_names_each_cell_that_differs() {
    spec
    run >log
    cp out/toy.csv reference.csv
    "$DADL" verify out/toy.csv reference.csv >log
    contains log "4 rows match"
    awk -F, -v OFS=, 'NR == 2 { $4 += 1 } NR != 5' out/toy.csv >reference.csv
    refuses 1 "in 2 places" "$DADL" verify out/toy.csv reference.csv
    contains refused.out "A->B nn accuracy: mean is"
    contains refused.out "A+B->C target-only accuracy: is not in the reference"
    run --trials 2 >log
    contains out/toy.md "Quick look"
    refuses 1 "is a quick look" "$DADL" verify out/toy.csv out/toy.csv
}

test_verdicts_follow_the_rule() {
    # A labelled target equal to the source is classified without error, so ours is 100.
    mkdir -p prefix/bin prefix/share/dadl/{paper/published,experiments}
    cp "$DADL" prefix/bin/dadl
    cp -r "$ROOT/experiments/plots" prefix/share/dadl/experiments
    cat >prefix/share/dadl/paper/published/toy.lua <<'LUA'
return { source = "a paper", tasks = { "A->A" }, rows = {
  { "near", mean = { 98 } }, { "wide", mean = { 96 }, sd = { 4 } }, { "below", mean = { 97.9 } },
  { "above", mean = { 103 } }, { "other", mean = { 50 } }, { "absent", mean = { 12.3 } } } }
LUA
    spec 'tasks = { "A->A" }, split = {}, trials = 1, published = "toy", methods = {
        { "nn", as = "near" }, { "nn", as = "wide" }, { "nn", as = "below" }, { "nn", as = "above" },
        { "nn", as = "other", stand_in = true } }'
    DADL=prefix/bin/dadl run >log
    test "$(column verdict out/toy.csv | xargs)" = "reproduced reproduced higher lower stand-in"
    contains log "absent (quoted)"
}

test_mistakes_in_a_spec_are_named() {
    mistake() {
        spec "$1"
        refuses 1 "$2" run
        contains refused.err "toy.lua"
        test ! -e cache
    }
    mistake 'trails = 3' "unknown key 'trails'; did you mean 'trials'?"
    mistake 'split = { targt = 3 }' "unknown key 'split.targt'; did you mean 'target'?"
    mistake 'trials = 0' "'trials' must be a whole number from 1"
    mistake 'methods = { "sdl" }' "unknown method 'sdl'; did you mean 'sddl'?"
    mistake 'methods = { { "sddl", atom = 3 } }' "did you mean 'atoms'?"
    mistake 'methods = { { "sddl", atoms = -1 } }' "'atoms' is '-1', but must be a whole number"
    mistake 'methods = { "nn", "nn" }' "appears twice"
    mistake 'tasks = { "A->Z" }' "unknown domain 'Z'"
    mistake 'tasks = { "A to B" }' "has no arrow"
    mistake 'dataset = "office-caltec"' "did you mean 'office-caltech'?"
    mistake 'sweep = { key = "split.sorce", values = { 1 } }' "did you mean 'source'?"
    mistake 'split = { target = 20 }' "no labelled rows left to test on"
    mistake 'trials = 10000, sweep = { key = "split.source", values = { 1, 2, 3 } }' "the limit is 100000"
    mistake 'title = = 3' "toy.lua:12:"
}

test_missing_and_damaged_data_are_named() {
    spec 'dataset = "office-caltech-gong", tasks = { "A->D" }'
    test "$(run --needs)" = office-caltech-gong
    refuses 1 "data-fetch/fetch' office-caltech-gong" run --data data
    mkdir -p data/office-caltech-gong
    echo "not a MAT file" | tee data/office-caltech-gong/{amazon,dslr}_SURF_L10.mat >/dev/null
    refuses 1 "amazon_SURF_L10.mat" run --data data
}

test_a_spec_depends_on_its_texts_alone() {
    fails() {
        echo "$1" >toy.lua
        refuses 1 "$2" run
    }
    fails 'return { seed = os.time() }' "toy.lua:1: attempt to index a nil value (global 'os')"
    fails 'return { title = io.read() }' "global 'io'"
    fails 'return { seed = math.random(9) }' "field 'random'"
    fails 'require "absent"' "toy.lua: cannot open"
    fails 'local t = {}' "toy.lua: returns no table"
    fails $'\xEF\xBB\xBF#!/bin/dadl run\nerror "here"' "toy.lua:2: here"
}

test_users_text_stays_text() {
    cat >names.lua <<'LUA'
return [[=a<b>&c_d%s"e'f`touch ran`|g\h]]
LUA
    spec 'title = require "names", methods = { { "nn", as = require "names" } }, parts = {
        { name = "dots" }, { name = "lines", sweep = { key = "split.source", values = { 2, 4 } } } }'
    run >log
    test ! -e ran
    contains out/toy.svg "=a&lt;b>&amp;c_d%s\"e'f\`touch ran\`|g\\h"
    contains out/toy.md "=a\\<b>\\&c\\_d%s\"e'f\\\`touch ran\\\`\\|g\\\\h"
    contains out/toy.tex '=a\textless{}b\textgreater{}\&c\_d\%s'
    contains out/toy.csv "\"'=a<b>&c_d%s\"\"e'f"
}

test_an_image_folder_is_a_data_set() {
    for light in day night; do
        for i in 1 2 3; do
            mkdir -p "photos/$light/left" "photos/$light/right"
            printf 'P5 4 2 255\n%b' "zz$i!zz!!" >"photos/$light/left/$i.pgm"
            printf 'P5 4 2 255\n%b' "$i!zz!!zz" >"photos/$light/right/$i.pgm"
        done
    done
    spec 'dataset = { folder = "photos", pattern = "^(%w+)/(%w+)/(%d)%.pgm$", size = { 2, 1 },
        fields = { "light", "label", "shot" }, normalise = "equalize", domains = {
          day = { where = { light = "day" } },
          night = { where = { light = "night" }, train = { shot = 1 }, test = { shot = { from = 2 } } } } },
        tasks = { "day->night" }, split = { target = "all" }, trials = 1, methods = { "nn" }'
    run >log
    contains out/toy.csv "day->night,nn,1,100.00"
    test "$(rows test night | xargs)" = "8 9 11 12"
}
