#!/bin/bash
# Tables that could be fitted as they stand, and would then give wrong answers.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

# same_model FLAGS_A FLAGS_B FILE: two fits answer alike for a file.  The first one's notes are in err.
same_model() {
    # shellcheck disable=SC2086
    "$DADL" fit -m logistic $1 -o a.mat 2>err
    # shellcheck disable=SC2086
    "$DADL" fit -m logistic $2 -o b.mat
    "$DADL" predict a.mat "$3" >a.out 2>later
    "$DADL" predict b.mat "$3" | cmp - a.out
}

test_sentinels_are_gaps_in_fitting_and_later() {
    small_files
    awk -F, -v OFS=, 'NR > 1 && NR % 2 { $(2 + NR % 3) = NR % 4 == 1 ? -999 : 9999 } 1' t.csv >marked.csv
    awk -F, -v OFS=, 'NR == 5 { $8 = -99999 } NR == 6 { $2 = -999 } 1' test.csv >new.csv
    same_model "-s s.csv -t marked.csv" "-s s.csv -t marked.csv --missing -999,9999,-99999" new.csv
    contains err "-999 was taken for a gap"
    contains later "new.csv: -99999 was taken for a gap"
    "$DADL" fit -m logistic -s s.csv -t marked.csv --set wild=keep -o m.mat 2>err
    lacks err gap
}

test_a_sentinel_among_sparse_rows_is_a_zero() {
    awk 'BEGIN { for (i = 0; i < 40; i++) print i % 2, 1 + i % 2 ":1", 3 + i % 7 ":2", "10:" (i % 3 ? i % 5 : -9999) }' >marked.svm
    sed 's/-9999/0/' marked.svm >clean.svm
    same_model "-s marked.svm -t marked.svm" "-s clean.svm -t clean.svm" marked.svm
}

test_a_copy_of_the_label_is_left_out_unless_asked_for() {
    small_files
    awk -F, '{ print $0 "," (NR > 1 ? "was " $1 : "outcome") }' s.csv >s2.csv
    awk -F, '{ print $0 "," (NR > 1 ? "was pear" : "outcome") }' t.csv >t2.csv
    same_model "-s s2.csv -t t2.csv" "-s s.csv -t t.csv" test.csv
    contains err "left out 'outcome': copies the label; if it is a feature, name it with --use"
    "$DADL" fit -m logistic -s s2.csv -t t2.csv --use outcome -o m.mat 2>err
    contains err "(4 indicators)"
}

test_labels_match_across_case_but_letters_do_not() {
    small_files
    sed 's/^pear/Pear/' t.csv >t2.csv
    same_model "-s s.csv -t t2.csv" "-s s.csv -t t.csv" test.csv
    contains err "the label 'Pear' was taken for 'pear'"
    "$DADL" evaluate a.mat test.csv >plain
    sed 's/^apple/APPLE/' test.csv >upper.csv
    "$DADL" evaluate a.mat upper.csv | cmp - plain
    sed 's/^pear/p/; s/^apple/P/' s.csv >letters.csv
    "$DADL" fit -m logistic -s letters.csv -t letters.csv -o m.mat 2>err
    contains err "4 classes"
}

test_spectra_at_other_wavelengths_are_interpolated() {
    # ramps FIRST STEP LEVEL: straight spectra, which interpolate exactly.
    ramps() {
        awk -v first="$1" -v step="$2" -v level="$3" 'BEGIN {
            for (i = 0; i <= 20; i++) {
                printf "%s", i ? i % 2 ? "up" : "down" : "label"
                for (j = 0; j < 12; j++) {
                    w = first + j * step
                    printf ",%.10g", i ? level + (i * 7) % 11 + (i % 2 - 0.5) * (w - 520) / 8 : w
                }
                print ""
            } }'
    }
    ramps 500 4 0 >s.csv
    ramps 500 4 0.3 >same.csv
    ramps 549.5 -5 0.3 >t.csv
    ramps 497 4.5 0.3 >third.csv
    same_model "-s s.csv -t t.csv" "-s s.csv -t same.csv" t.csv
    "$DADL" predict a.mat third.csv | cmp - a.out
    reaches 100 a.mat third.csv
}

test_a_later_file_may_lack_a_few_of_many_columns() {
    spectra lab 48 48 1 40 | awk -F, -v OFS=, 'NR == 1 { for (j = 2; j <= NF; j++) $j = "g" j } 1' >s.csv
    "$DADL" fit -m logistic -s s.csv -t s.csv -o m.mat
    awk -F, -v OFS=, 'NR > 1 { $5 = $6 = "" } 1' s.csv | "$DADL" predict m.mat - >gaps
    cut -d, -f1-4,7- s.csv | "$DADL" predict m.mat - 2>err | cmp - gaps
    contains err "lacks 2 of the 40 features"
}

# Each patient's rows are alike, and their class is drawn at random.
test_copies_and_patients_do_not_flatter_a_method() {
    small_files
    for jitter in 0 0.001; do
        spectra field 40 40 5 | awk -F, -v OFS=, -v jitter=$jitter 'NR == 1 { print $0, "who"; next }
            { $1 = (NR * NR * NR) % 7 < 3 ? "pear" : "apple"; for (k = 0; k < 3; k++) { $2 += jitter; print $0, "p" NR } }' >t$jitter.csv
    done
    for flags in "-t t0.csv --ignore who" "-t t0.001.csv --group who"; do
        # shellcheck disable=SC2086
        "$DADL" compare -s s.csv $flags --methods nn >out
        awk '$2 == "control" { found = $3 < 75 } END { exit !found }' out || fail "$(cat out)"
        # shellcheck disable=SC2086
        "$DADL" fit -m nn -s s.csv $flags -o m.mat
        "$DADL" predict m.mat test.csv | awk -F, '{ sum += $2 } END { exit !(sum / NR < 0.8) }'
    done
    "$DADL" compare -s s.csv -t t0.001.csv --ignore who --methods nn >out
    awk '$2 == "control" { found = $3 > 90 } END { exit !found }' out
}

test_weights_decide_between_rows_that_disagree() {
    awk 'BEGIN { print "label,x,w"; for (i = 0; i < 20; i++) print "a," i % 2 "," (i % 2 ? 1 : 9) "\nb," i % 2 "," (i % 2 ? 9 : 1) }' >s.csv
    printf 'x\n0\n1\n' >new.csv
    for method in logistic forest svm bridge; do
        "$DADL" fit -m $method -s s.csv -t new.csv --weight w -o m.mat
        test "$("$DADL" predict m.mat new.csv | cut -d, -f1 | xargs)" = "label a b"
    done
}

test_a_row_of_means_and_unlike_columns_are_named() {
    printf 'label,k,a\nx,yes,1\ny,no,2\nx,yes,3\n,Mean,2\n' >s.csv
    printf 'b,c,d,e\n1,2,3,5\n4,1,2,2\n' >t.csv
    "$DADL" fit -m logistic -s s.csv -t t.csv -o m.mat 2>err
    contains err "s.csv: the last row looks like totals"
    contains err "matches them by position"
}

test_a_placeholder_that_is_also_a_class_is_named() {
    small_files
    sed -i 's/^apple,/0,/' s.csv t.csv
    "$DADL" fit -m logistic -s s.csv -t t.csv -o m.mat 2>err
    lacks err warning
    sed -i 's/^,/0,/' t.csv
    "$DADL" fit -m logistic -s s.csv -t t.csv -o m.mat 2>err
    contains err "say --unlabelled 0"
}

test_rising_whole_numbers_are_an_id() {
    small_files
    awk '{ print (NR > 1 ? NR * NR : "visit") "," $0 }' s.csv >visits.csv
    "$DADL" fit -m logistic -s visits.csv -t visits.csv -o m.mat 2>err
    contains err "left out 'visit': counts the rows"
}

test_a_target_may_lack_a_label_that_is_given_by_number() {
    small_files
    awk -F, -v OFS=, 'NR > 1 { $4 = NR % 5 ? $4 : 77; print }' test.csv >truth.csv
    sed 1d s.csv >source.csv
    cut -d, -f2- truth.csv >bare.csv
    sed 's/^/,/' bare.csv >blank.csv
    for flags in "--missing 4=77" "--missing 4=77 --ignore 3"; do
        for target in blank bare; do
            # shellcheck disable=SC2086
            "$DADL" fit -m logistic -s source.csv -t $target.csv --label 1 $flags -o $target.mat 2>err
            contains err "8 gaps filled"
            "$DADL" predict $target.mat $target.csv >$target.out
        done
        contains err "taken to lack the labels"
        cmp blank.out bare.out
    done
}

test_a_number_means_one_column_in_every_file() {
    small_files
    awk -F, -v OFS=, 'NR > 1 && NR % 5 == 0 { $2 = 77 } { t = $2; $2 = $5; $5 = t } 1' t.csv >moved.csv
    "$DADL" fit -m logistic -s s.csv -t moved.csv --missing 2=77 -o m.mat 2>err
    contains err "8 gaps filled"
    "$DADL" predict m.mat moved.csv 2>err >out
    contains err "gaps were filled"
}

test_a_target_may_have_the_counting_header_of_its_source() {
    printf '0,1,2,3,label\n' >s.csv
    printf '%s,2,3,4,a\n' 1.1 1.2 1.3 >>s.csv
    printf '%s,2,3,4,b\n' 5.1 5.2 5.3 >>s.csv
    cut -d, -f1-4 s.csv >t.csv
    "$DADL" fit -m logistic -s s.csv -t t.csv -o m.mat 2>err
    contains err "t.csv: 6 rows"
}

test_empty_rows_at_the_end_are_not_passed_over_in_silence() {
    small_model logistic
    "$DADL" predict m.mat test.csv >plain 2>err
    lacks err padding
    sed -n '1s/[^,]//gp' test.csv | cat test.csv - >padded.csv
    "$DADL" predict m.mat padded.csv 2>err | cmp - plain
    contains err padding
}
