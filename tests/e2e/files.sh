#!/bin/bash
# Files as people save them give the answers of clean ones, and no file is lost.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

fit() {
    "$DADL" fit -m logistic -o m.mat "$@"
}

# The answers of the clean files, as `plain`.
clean_answers() {
    small_model logistic
    "$DADL" predict m.mat test.csv >plain
}

# Decimal commas, a title, details of the run, units, and a note below.
dressed() {
    printf 'Orchard\nRun:;17\n\n'
    sed '1{p;s/[^,]*//;s/[^,]\+/mV/g}' "$1" | tr ,. ';,'
    printf '\nSource: our own\n'
}

test_what_surrounds_the_table_changes_no_answer() {
    clean_answers
    for file in s t test; do dressed $file.csv >$file.txt; done
    fit -s s.txt -t t.txt 2>err
    contains err "passed over as units"
    "$DADL" predict m.mat test.txt | cmp - plain
}

test_an_encoding_belongs_to_its_file() {
    clean_answers
    for file in s t test; do iconv -t UTF-16 $file.csv >$file.txt; done
    refuses 1 "--encoding UTF-16" fit -s s.csv -t t.txt
    fit -s s.csv -t t.txt --encoding UTF-16
    "$DADL" predict m.mat test.csv | cmp - plain
    fit --encoding UTF-16 -s s.txt -t t.txt
    "$DADL" predict m.mat - --encoding UTF-16 <test.txt | cmp - plain
}

test_lines_are_passed_over_in_one_file_or_in_all() {
    clean_answers
    for file in s t; do sed '3p' $file.csv >$file.txt; done
    fit -s s.txt --skip 4 -t t.csv
    "$DADL" predict m.mat test.csv | cmp - plain
    fit -s s.txt -t t.txt --skip 4
    "$DADL" predict m.mat test.csv | cmp - plain
    refuses 2 "--skip" fit -s s.txt --skip 4 --skip 5 -t t.csv
}

test_a_model_remembers_the_delimiter_and_the_decimal_mark() {
    printf '%s\n' x:label 950:low 900:low 1.100:high 1.200:high >s.csv
    refuses 1 "--decimal" fit -s s.csv -t s.csv --delimiter :
    fit -s s.csv -t s.csv --delimiter : --decimal ,
    "$DADL" evaluate m.mat s.csv >out
    contains out "(4 of 4 right"
    printf '%s\n' x,label 920.5,low 1150.25,high >other.csv
    "$DADL" evaluate m.mat other.csv >out
    contains out "(2 of 2 right"
}

test_an_output_replaces_only_its_own_kind() {
    small_model logistic
    cp test.csv before
    refuses 1 "test.csv: is no dadl model" "$DADL" fit -m nn -s s.csv -t t.csv -o test.csv
    cmp test.csv before
    : >m.mat
    fit -s s.csv -t t.csv
    fit -s s.csv -t t.csv
    mkdir site
    echo '<html>My own page' >site/index.html
    refuses 1 "would be lost" "$DADL" diagnose -s s.csv -t t.csv --report site
}

test_a_save_that_is_cut_short_leaves_nothing() {
    small_model logistic
    cp m.mat before
    # shellcheck disable=SC2317
    limited() { (ulimit -f 1 && "$DADL" fit -m nn -s s.csv -t t.csv -o m.mat); }
    refuses 1 "cannot write" limited
    cmp m.mat before
    test -z "$(find . -name '*.part')"
}

test_a_model_is_as_private_as_its_inputs() {
    umask 022
    small_model logistic
    test "$(stat -c %a m.mat)" = 644
    chmod 640 t.csv
    fit -s s.csv -t t.csv
    test "$(stat -c %a m.mat)" = 640
    rm m.mat
    chmod 400 s.csv
    fit -s s.csv -t t.csv
    test "$(stat -c %a m.mat)" = 600
}

test_a_terminal_gets_no_control_character() {
    label=$(printf 'a\033[2J\302\233\342\200\256z')
    printf '%s\n' x,label "1,$label" "2,$label" 8,b 9,b >s.csv
    fit -s s.csv -t s.csv
    "$DADL" predict m.mat s.csv | grep -qF "$label"
    script -qec "'$DADL' predict m.mat s.csv" /dev/null >predict.out </dev/null
    "$DADL" inspect m.mat >inspect.out
    contains predict.out 'a\x1b[2J\x9b\u202ez'
    contains inspect.out 'a\x1b[2J\x9b\u202ez'
}

test_a_small_file_takes_little_memory() {
    printf '%s\n' x,label 1,a 2,a 8,b 9,b >s.csv
    fit -s s.csv -t s.csv
    peak() {
        ASAN_OPTIONS=quarantine_size_mb=1 command time -f %M -o peak "$DADL" predict m.mat "$1" >out
        cat peak
    }
    { cat s.csv; head -c 8000000 /dev/zero | tr '\0' '\n'; } | gzip >blank.csv.gz
    test "$(peak blank.csv.gz)" -lt $(($(peak s.csv) + 4000))

    { seq 50000 | sed 's/.*/@attribute a& real/'; echo @data; seq 50000 | sed 's/.*/{0 &}/'; } >vast.arff
    refuses 1 "50000 rows of 50000 columns" fit -s vast.arff -t vast.arff
}
