#!/bin/bash
# fit, predict, evaluate, embed and inspect.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

test_every_method_answers_one_row_as_it_answers_many() {
    small_files
    sed -n '1p;8p' test.csv >one.csv
    test "$(method_names | wc -l)" -ge 20
    for method in $(method_names); do
        echo "$method"
        "$DADL" fit --method "$method" --source s.csv --target t.csv -o m.mat
        "$DADL" predict --scores m.mat test.csv >all.out
        "$DADL" predict --scores m.mat one.csv >one.out
        sed -n '1p;8p' all.out >picked.out
        same_answers one.out picked.out
        test "$method" != majority || continue
        paste -d, all.out test.csv | awk -F, '$1 == $7 { right++ } END { exit right < 20 }'
    done
}

test_same_bytes_at_any_thread_count() {
    small_files
    for threads in 1 3; do
        OMP_NUM_THREADS=$threads "$DADL" fit -m sddl --search atoms=2,3 -s s.csv -t t.csv -o $threads.mat
    done
    cmp 1.mat 3.mat
}

test_several_sources_and_unlike_widths() {
    small_files
    spectra lab 40 40 4 20 >wide.csv
    "$DADL" fit -m sddl -s s.csv -s wide.csv -t t.csv -o m.mat
    reaches 70 m.mat test.csv
    "$DADL" embed m.mat wide.csv --as-source 2 >source.z
    "$DADL" embed m.mat t.csv >target.z
    test "$(head -n 1 source.z)" = "$(head -n 1 target.z)"
    cut -d, -f1 t.csv | cmp - <(cut -d, -f1 target.z)
    refuses 2 "from 1 to 2" "$DADL" embed m.mat s.csv --as-source 3
    refuses 1 wide.csv "$DADL" predict m.mat wide.csv
    refuses 1 "needs the same features" "$DADL" fit -m gfk -s wide.csv -t t.csv -o m.mat
}

test_target_labels_absent_or_complete() {
    small_files
    cut -d, -f2- t.csv >bare.csv
    "$DADL" fit -s s.csv -t bare.csv -o m.mat
    reaches 60 m.mat test.csv
    "$DADL" fit -s s.csv -t test.csv -o m.mat
    refuses 1 "needs labelled target rows" "$DADL" fit -m sddl -s s.csv -t bare.csv -o m.mat
    refuses 1 "bare.csv: has no labels" "$DADL" fit -s bare.csv -t t.csv -o m.mat
    refuses 1 "bare.csv: has no labels" "$DADL" evaluate m.mat bare.csv
}

test_labels_are_any_text() {
    small_model svm
    "$DADL" predict m.mat test.csv >plain
    rename='s/^apple,/-1,/; s/^pear,/007,/; s/^plum,/"mûre, ""très""",/; s/^quince,/ぶどう,/'
    sed -i "$rename" s.csv t.csv plain
    "$DADL" fit -m svm -s s.csv -t t.csv -o m.mat
    "$DADL" predict m.mat test.csv | cmp - plain
}

test_columns_by_name_and_labels_from_elsewhere() {
    small_model svm
    "$DADL" predict m.mat test.csv >plain
    awk -F, -v OFS=, '{ t = $2; $2 = $9; $9 = t; $1 = NR > 1 ? "row" NR : "id"; print }' test.csv >moved.csv
    "$DADL" predict m.mat moved.csv | cmp - plain

    cut -d, -f2- s.csv >x.csv
    cut -d, -f1 s.csv >y.csv
    "$DADL" fit -m svm -t t.csv -s x.csv --label-file y.csv -o apart.mat
    "$DADL" predict apart.mat test.csv | cmp - plain

    for file in s t test; do
        awk 'NR == 1 { sub(/^label/, "fruit") } { print (NR > 1 ? NR : "id") "," $0 }' $file.csv >$file-id.csv
    done
    "$DADL" fit -m svm -s s-id.csv -t t-id.csv --label fruit -o id.mat 2>err
    contains err "left out 'id'"
    sed 1s/^id/serial/ s-id.csv >serial.csv
    "$DADL" fit -m svm -s serial.csv -t serial.csv --label fruit -o id.mat 2>err
    contains err "left out 'serial': counts the rows"
    "$DADL" fit -m svm -s s-id.csv -t t-id.csv --label fruit --ignore id -o id.mat
    "$DADL" predict id.mat test-id.csv | cmp - plain
    reaches 70 id.mat test-id.csv --label fruit
}

test_doubtful_labels_get_a_warning() {
    small_files
    "$DADL" fit -m nn -s s.csv -t t.csv -o m.mat 2>err
    lacks err warning
    sed 's/^pear/pe ar/' t.csv >slip.csv
    "$DADL" fit -m nn -s s.csv -t slip.csv -o m.mat 2>err
    contains err "'pe ar' and 'pear' differ only in"
    contains err "no source has: 'pe ar'"
    contains err "no target row is labelled 'pear'"
    sed '$s/^[a-z]*/Total/' s.csv >total.csv
    "$DADL" fit -m nn -s total.csv -t t.csv -o m.mat 2>err
    contains err "only one row is labelled 'Total'"
}

test_evaluate_counts_right() {
    printf 'x,label\n0,a\n10,b\n20,c\n' >s.csv
    printf 'x,label\n1,a\n' >t.csv
    printf 'x,label\n1,a\n2,a\n9,a\n11,b\n19,d\n5,\n' >test.csv
    "$DADL" fit -m nn --set preprocess=none -s s.csv -t t.csv -o m.mat
    "$DADL" evaluate m.mat test.csv 2>err | tr -s ' ' >out
    contains out "accuracy: 60.0 % (3 of 5 right; 95 % interval 23.1 to 88.2)"
    contains out "mean recall of the classes: 55.6 %"
    contains out "not scored: 1 unlabelled row"
    contains out " a 3 66.7 100.0 80.0"
    contains out " c 0 - 0.0 0.0"
    contains out " a 2 1 0 0"
    contains out " d 0 0 1 0"
    contains err "knows no class 'd'"
}

test_evaluate_knows_its_training_rows() {
    spectra lab 200 200 1 >s.csv
    spectra field 200 40 2 >t.csv
    spectra field 200 200 3 >fresh.csv
    "$DADL" fit -m logistic -s s.csv -t t.csv -o m.mat
    "$DADL" evaluate m.mat t.csv 2>err
    contains err "fitted on about 40 of these 40"
    "$DADL" evaluate m.mat fresh.csv 2>err
    lacks err "fitted on"
}

test_evaluate_lists_confusions_of_many_classes() {
    { echo x,label; seq 50 | sed 's/.*/&0,c&/'; } >s.csv
    "$DADL" fit -m nn --set preprocess=none -s s.csv -t s.csv -o m.mat
    printf 'x,label\n71,c3\n72,c3\n10,c1\n' >test.csv
    "$DADL" evaluate m.mat test.csv | tr -s ' ' >out
    contains out " c3 c7 2"
}

test_search_takes_a_scorer() {
    small_files
    fit() { "$DADL" fit -m sa -s s.csv -t t.csv -o m.mat "$@"; }
    for scorer in reverse weighted agreement density; do
        fit --search dim=1,5,6 --scorer $scorer 2>err
        tr -s ' \n' ' ' <err | grep -q "search: chose dim=.* by .*$scorer"
    done
    refuses 2 "did you mean 'density'" fit --search dim=1,6 --scorer densty
    refuses 1 "three or more" fit --search dim=1,6 --scorer agreement
    refuses 1 "leave out --metric" fit --search dim=1,6 --scorer weighted --metric auc
}

test_search_is_recorded_in_the_model() {
    small_files
    "$DADL" fit -m sa --search dim=1,6 --search preprocess=center:unit,zscore -s s.csv -t test.csv -o m.mat 2>err
    contains err "search: chose dim=6"
    "$DADL" inspect m.mat | tr -s ' \n' ' ' >out
    contains out "of 4 candidates by 5-fold cross-validation on 40 labelled target rows"
    contains out " dim 6 "
    contains out "'apple', 'pear', 'plum', 'quince'"
}

test_inputs_are_never_overwritten() {
    small_model nn
    ln -s t.csv alias.mat
    cksum ./*.csv m.mat >before
    refuses 1 "is also the --source" "$DADL" fit -m nn -s s.csv -t t.csv -o ./s.csv
    refuses 1 "is also the --target" "$DADL" fit -m nn -s s.csv -t alias.mat -o t.csv
    refuses 1 "no/m.mat: cannot write" "$DADL" fit -m nn -s s.csv -t t.csv -o no/m.mat
    refuses 1 "absent.csv" "$DADL" fit -m nn -s absent.csv -t t.csv -o m.mat
    # shellcheck disable=SC2094,SC2317
    append() { "$DADL" predict m.mat test.csv >>test.csv; }
    refuses 1 "is also the standard output" append
    cksum ./*.csv m.mat | cmp - before
    test -z "$(find . -name '*.part')"
}

test_what_is_no_model_is_refused() {
    small_model nn
    head -c 600 m.mat >cut.mat
    refuses 1 cut.mat "$DADL" predict cut.mat test.csv
    refuses 1 test.csv "$DADL" predict test.csv m.mat
    refuses 1 "learns no shared space" "$DADL" embed m.mat test.csv
}

# peak_megabytes OUTPUT COMMAND...
peak_megabytes() {
    ASAN_OPTIONS=quarantine_size_mb=1 OMP_NUM_THREADS=2 command time -f %M -o peak "${@:2}" >"$1"
    echo $(($(cat peak) / 1024))
}

test_fifty_thousand_rows_take_megabytes() {
    spectra lab 50000 50000 1 4 >s.csv
    spectra field 50000 40 2 4 >t.csv
    for method in svm sa coral gfk pca; do
        used=$(peak_megabytes out "$DADL" fit -m $method -s s.csv -t t.csv -o $method.mat)
        test "$used" -lt 250 || fail "$method took $used MB"
    done
    refuses 1 "GiB, and the limit is" "$DADL" fit -m sddl --set kernel=rbf --set landmarks=50000 \
        -s s.csv -t t.csv -o m.mat

    few=$(peak_megabytes out "$DADL" predict svm.mat t.csv)
    { cat t.csv; for _ in {1..9}; do tail -n +2 t.csv; done; } >long.csv
    many=$(peak_megabytes out "$DADL" predict svm.mat long.csv)
    test "$(wc -l <out)" = 500001
    test "$many" -lt $((few + 8)) || fail "predict took $few MB, and $many MB for ten times the rows"
}
