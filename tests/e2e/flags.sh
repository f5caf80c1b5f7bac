#!/bin/bash
# The flags for tables as people have them, and for output that programs read.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

# Three sites in one table.  Only the ward, a number that is a category, tells who is ill.
clinics() {
    awk 'BEGIN {
        print "name,site,ward,age,state"
        for (i = 0; i < 108; i++)
            printf "p%d,%s,%d,%d,%s\n", i, i < 36 ? "north" : i < 72 ? "south" : "west",
                1 + i % 3, i % 7 ? 30 + i * 7 % 11 : -9, i % 3 == 1 ? "ill" : "well"
    }' >clinics.csv
}

fit_clinics() {
    "$DADL" fit -m logistic --label state --domain site --to west --categorical ward --missing -9 \
        --ignore name -o m.mat "$@"
}

test_one_table_and_what_later_files_inherit() {
    clinics
    fit_clinics --data clinics.csv 2>err
    contains err "target clinics.csv (west): 36 rows"
    contains err "columns: 1 numeric, 1 of categories (3 indicators); 16 gaps filled"
    "$DADL" evaluate m.mat clinics.csv >out 2>err
    contains out "(108 of 108 right"
    contains err "gaps were filled"
    "$DADL" evaluate m.mat clinics.csv --to south >out
    contains out "(36 of 36 right"
    refuses 1 "no row is of the domain 'east'" "$DADL" predict m.mat clinics.csv --to east
    "$DADL" inspect m.mat >out
    contains out "source 2:   'south', 2 features"

    "$DADL" predict m.mat clinics.csv --as west >whole
    cut -d, -f3,4 clinics.csv | "$DADL" predict m.mat - | cmp - whole
    mv m.mat named.mat
    fit_clinics --data - <clinics.csv
    cmp m.mat named.mat
}

test_one_table_needs_its_three_flags() {
    refuses 2 "go together" "$DADL" fit --data a --to b -o m
    refuses 2 "go together" "$DADL" fit -s a -t b --domain c --to d -o m
    refuses 2 "not both" "$DADL" fit --data a -s b --domain c --to d -o m
    refuses 2 "standard input" "$DADL" fit -s - -t - -o m
    clinics
    refuses 1 "is also the --data" "$DADL" fit --data clinics.csv --domain 2 --to west -o clinics.csv
}

test_format_and_transpose() {
    small_model svm
    "$DADL" predict m.mat test.csv >plain
    cp test.csv test.original
    refuses 1 "--format" "$DADL" predict m.mat test.original
    "$DADL" predict m.mat test.original --format csv | cmp - plain
    awk -F, '{ for (j = 2; j <= NF; j++) line[j] = line[j] (NR > 1 ? "," : "") $j
               head = head (NR > 1 ? ",s" NR : "band") }
        END { print head; for (j = 2; j <= NF; j++) print line[j] }' test.csv >turned.csv
    "$DADL" predict m.mat turned.csv --transpose | cmp - plain
}

test_kept_columns_and_probabilities() {
    clinics
    fit_clinics --data clinics.csv
    sed -i 's/^p1,/"Ng, ""Al""",/' clinics.csv
    "$DADL" predict m.mat clinics.csv --keep name,age --probabilities >out
    test "$(head -n 1 out)" = label,confidence,name,age,p_ill,p_well
    contains out ',p0,-9,'
    contains out ',"Ng, ""Al""",37,'
    tail -n +2 out | awk -F, '{ ill = $(NF - 1); top = $1 == "ill" ? ill : $NF }
        (ill + $NF - 1) ^ 2 > 1e-14 || top < 0.5 || (top - $2) ^ 2 > 1e-12 { exit 1 }'
    refuses 1 "nmae" "$DADL" predict m.mat clinics.csv --keep nmae
    "$DADL" predict "$ROOT"/tests/models/{nn.mat,rows.csv} --probabilities >out 2>err
    contains err "not calibrated"
}

test_marks_of_unlabelled_rows() {
    small_model svm
    "$DADL" predict m.mat test.csv >plain
    sed 's/^,/-1,/' t.csv >marked.csv
    refuses 1 "say --unlabelled -1" "$DADL" fit -m svm -s s.csv -t marked.csv -o m.mat
    "$DADL" fit -m svm -s s.csv -t marked.csv --unlabelled -1.0 -o m.mat
    "$DADL" predict m.mat test.csv | cmp - plain
    "$DADL" evaluate m.mat marked.csv >out
    contains out "not scored: 28 unlabelled rows"
    "$DADL" fit -m svm -s s.csv -t marked.csv --unlabelled NA -o m.mat 2>err
    contains err "5 classes"

    sed '2s/^[a-z]*/?/' s.csv >asked.csv
    "$DADL" fit -m svm -s asked.csv -t t.csv --unlabelled '?' -o m.mat 2>err
    contains err "47 labelled"
}

test_a_placeholder_that_is_a_class_of_the_source_stays_one() {
    small_files
    sed -i 's/^apple,/0,/' s.csv test.csv
    sed -i '2,$s/^[a-z]*,/0,/' t.csv
    "$DADL" fit -m sa -s s.csv -t t.csv -o m.mat 2>err
    contains err "every target row is labelled '0'"
    "$DADL" fit -m sa -s s.csv -t t.csv --unlabelled 0 -o m.mat 2>err
    contains err "stays a class in the sources"
    contains err "none labelled"
    "$DADL" evaluate m.mat test.csv >out
    contains out "of 40 right"
}

test_measurements_as_labels_are_refused() {
    awk 'BEGIN { print "x,label"; for (i = 0; i < 80; i++) print i % 8 "," i % 8 * 0.37 }' >s.csv
    refuses 1 "name its column with --response" "$DADL" fit -m nn -s s.csv -t s.csv -o m.mat
    "$DADL" fit -m nn --classes -s s.csv -t s.csv -o m.mat 2>err
    contains err "continuous measurement (8 values from 0 to 2.59)"
    awk 'BEGIN { print "x,label"; for (i = 0; i < 400; i++) print i % 40 "," i % 40 }' >s.csv
    "$DADL" fit -m nn -s s.csv -t s.csv -o m.mat 2>err
    lacks err continuous
}

test_wild_rows_are_named_as_the_file_has_them() {
    small_files
    awk -F, -v OFS=, 'NR == 3 { $1 = "" } NR == 6 || NR == 31 { $2 = $3 = -9000 - NR } 1' t.csv >wild.csv
    "$DADL" fit -m sa -s s.csv -t wild.csv -o m.mat 2>err
    contains err "wild.csv: row 5 (line 6), row 30 (line 31) lie far beyond"
    { spectra field 5000 0 4; sed -n 6p wild.csv; } >long.csv
    "$DADL" predict m.mat long.csv >out 2>err
    contains err "long.csv: row 5001 (line 5002) lies far beyond"
}

test_stated_shares() {
    small_files
    cut -d, -f2- test.csv >bare.csv
    fit() { "$DADL" fit -m label-shift -s s.csv -o m.mat "$@"; }
    fit -t bare.csv --shares apple=0.9,plum=0.1
    test "$("$DADL" predict m.mat s.csv | cut -d, -f1 | sort -u | xargs)" = "apple label plum"
    fit -t bare.csv --shares even
    mv m.mat even.mat
    fit -t bare.csv --shares source
    cmp m.mat even.mat
    refuses 1 "did you mean 'apple'" fit -t bare.csv --shares aple=1
    refuses 1 "gives no share" fit -t t.csv --shares apple=1
    refuses 2 "sum to 0.5" fit -t t.csv --shares apple=0.5
    refuses 1 "cannot use the target's class shares" "$DADL" fit -m nn -s s.csv -t t.csv --shares even -o m
}

test_json() {
    printf 'x,label\n0,"a""\\"\n10,b\n20,c\n' >s.csv
    printf 'x,label\n1,"a""\\"\n9,"a""\\"\n11,b\n' >test.csv
    "$DADL" fit -m nn --set preprocess=none -s s.csv -t s.csv -o m.mat
    "$DADL" evaluate m.mat test.csv --json | tr -d ' \n' >out
    contains out '{"accuracy":0.666666666666667,'
    contains out '"balanced_accuracy":0.75,'
    contains out '{"class":"c","rows":0,"recall":null,'
    contains out '"confusion":[[1,1,0],[0,1,0],[0,0,0]],'
    "$DADL" inspect m.mat --json | tr -d ' \n' >out
    contains out '{"method":"nn","classes":["a\"\\","b","c"],'
    contains out '"target":{"name":null,"features":1,"columns":["x"]}'
    contains out '"preprocess":"none"'
}
