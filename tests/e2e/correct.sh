#!/bin/bash
# dadl correct, and --pairs.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

# samples ROWS CLASSES GAIN OFFSET [unlabelled]: the classes that a word of digits lists, in turn.
# Files of one length and classes hold the same samples, whatever the gain and offset of column a.
samples() {
    awk -v rows="$1" -v classes="$2" -v gain="$3" -v offset="$4" -v bare="${5:-}" 'BEGIN {
        srand(rows)
        print "id,a,label,colour,b,c"
        for (i = 0; i < rows; i++) {
            class = substr(classes, i % length(classes) + 1, 1)
            for (j = 0; j < 3; j++) x[j] = 8 * (j == class) + 2 * (rand() + rand() + rand())
            printf "s%04d,%.4f,%s,%s,%.4f,%.4f\n", i, gain * x[0] + offset, bare ? "" : "c" class,
                rand() < 0.5 ? "red" : "blue", x[1], x[2]
        }
    }'
}

# near A B LIMIT: the files have the same texts, and numbers within LIMIT on average.
near() {
    diff <(cut -d, -f1,3,4 "$1") <(cut -d, -f1,3,4 "$2") || fail "$1 and $2 differ in their texts"
    paste -d, "$1" "$2" | awk -F, -v limit="$3" 'NR > 1 {
        sum += ($2 - $8) ^ 2 + ($5 - $11) ^ 2 + ($6 - $12) ^ 2
    } END { error = sqrt(sum / 3 / (NR - 1)); print "error", error; exit !(error <= limit) }'
}

test_correct_gives_the_source_units_under_the_same_header() {
    samples 300 012 1 0 >s.csv
    samples 240 012 1 0 unlabelled >true.csv
    samples 240 012 2 30 unlabelled >t.csv
    for method in bridge combat coral linear-ot; do
        "$DADL" correct -m "$method" -s s.csv -t t.csv --save m.mat >out.csv
        test "$(head -n 1 out.csv)" = id,a,label,colour,b,c
        near out.csv true.csv 0.3
        "$DADL" correct m.mat - <t.csv | cmp - out.csv
    done
}

test_correct_passes_gaps_outliers_and_other_columns_through() {
    samples 300 012 1 0 >s.csv
    samples 240 012 1 30 unlabelled >t.csv
    "$DADL" fit -m combat -s s.csv -t t.csv -o m.mat
    printf '%s\n' 'c,note,b,a,colour,id' '3,"x, y",NA,33,green,007' '3,,3,1e9,,008' >later.csv
    "$DADL" correct m.mat later.csv >out.csv 2>err
    test "$(head -n 1 out.csv)" = c,note,b,a,colour,id
    grep -qE '^[23][.0-9]*,"x, y",NA,[23][.0-9]*,green,007$' out.csv || fail "$(cat out.csv)"
    contains out.csv 3,,3,1000000000,,008
    contains err "got no correction"
}

test_correct_takes_every_domain_to_a_reference() {
    {
        samples 300 012 1 0 unlabelled | sed '1s/$/,site/; 2,$s/$/,north/'
        samples 240 012 1 30 unlabelled | sed '1d; s/$/,east/'
        samples 210 012 3 0 unlabelled | sed '1d; s/$/,west/'
    } >all.csv
    {
        samples 300 012 1 0 unlabelled
        samples 240 012 1 0 unlabelled | sed 1d
        samples 210 012 1 0 unlabelled | sed 1d
    } >true.csv
    "$DADL" correct -m combat --data all.csv --domain site --report page >out.csv 2>err
    cut -d, -f1-6 out.csv >six.csv
    near six.csv true.csv 0.3
    contains err "every domain is corrected to 'north'"
    contains err "taken to hold the same mix"
    contains page/*.html Corrected
    "$DADL" correct --data all.csv --domain site | cut -d, -f1-6 >six.csv
    near six.csv true.csv 0.3
    "$DADL" correct -m combat --data all.csv --domain site --reference east |
        awk -F, 'NR > 1 { sum += $2 } END { exit !(sum / (NR - 1) > 34) }'
    refuses 1 "did you mean 'east'" "$DADL" correct --data all.csv --domain site --reference eats
}

test_classes_keep_a_change_of_mix_and_controls_anchor_the_map() {
    samples 300 012 1 0 >s.csv
    samples 240 00000112 1 0 unlabelled >t.csv
    "$DADL" correct -s s.csv -t t.csv >out.csv
    near out.csv t.csv 0.1
    # Only class 2 is labelled.  The offset alone would make every row look like class 0.
    samples 240 00000112 1 0 | sed 's/,c[01],/,,/' >true.csv
    samples 240 00000112 1 8 | sed 's/,c[01],/,,/' >t.csv
    "$DADL" correct -s s.csv -t t.csv >out.csv
    near out.csv true.csv 0.3
}

test_pairs_give_the_map() {
    samples 300 012 1 0 >s.csv
    samples 300 012 -2 30 unlabelled | sed '7,$s/^s/t/' >t.csv
    samples 300 012 1 0 unlabelled | sed '7,$s/^s/t/' >true.csv
    "$DADL" correct -s s.csv -t t.csv --pairs id >out.csv 2>err
    near out.csv true.csv 0.001
    contains err "5 paired samples"
    "$DADL" correct -m pds --set reach=0 -s s.csv -t t.csv --pairs id --ignore label >out.csv
    near out.csv true.csv 0.001
    sed 's/^s/t/' t.csv >strangers.csv
    refuses 1 "shares no sample" "$DADL" correct -s s.csv -t strangers.csv --pairs id
}

test_correct_says_what_it_cannot_do() {
    samples 60 012 1 0 >s.csv
    refuses 1 "svm maps no rows" "$DADL" correct -m svm -s s.csv -t s.csv
    refuses 2 "read twice" "$DADL" correct -s s.csv -t -
    refuses 2 "give --source and --target" "$DADL" correct -s s.csv
    refuses 1 "fit it again" "$DADL" correct "$ROOT/tests/models/coral.mat" "$ROOT/tests/models/rows.csv"
}
