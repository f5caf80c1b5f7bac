#!/bin/bash
# dadl compare.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

# Leaves the output on one line in `out`.
compare() {
    "$DADL" compare "$@" >lines
    tr -s ' \n' ' ' <lines >out
}

# Four classes on a line.  The source is the target turned by `angle` in the plane.
line() {
    awk -v angle="$1" -v rows="$2" 'BEGIN {
        print "label,x,y"
        for (i = 0; i < rows; i++) {
            along = i % 4 + 0.2 * sin(i * 1.7); across = 0.2 * cos(i * 2.3)
            print "c" i % 4 "," along * cos(angle) - across * sin(angle) "," along * sin(angle) + across * cos(angle)
        }
    }'
}

test_every_method_is_ranked_or_excused() {
    small_files
    spectra lab 40 40 4 20 >wide.csv
    compare -s wide.csv -t t.csv
    for method in $(method_names); do
        grep -qE " ${method}[ ,:]" out || fail "$method is not mentioned"
    done
    contains out "3-fold cross-validation on 12 labelled target rows, done twice"
    grep -qE "Not ranked: .*gfk[a-z, -]*: needs the same features" out
    OMP_NUM_THREADS=3 "$DADL" compare -s wide.csv -t t.csv | cmp - lines
}

test_verdict_when_adapting_helps() {
    line 0.2 80 >s.csv
    line 1.4 80 >t.csv
    compare -s s.csv -t t.csv --methods source-only,sddl
    contains out "Verdict: Adapting helps: sddl beats source-only"
    contains out "Next: dadl fit --method sddl --source s.csv --target t.csv -o model.mat"
}

test_verdict_when_it_does_not() {
    line 0.2 80 >s.csv
    compare -s s.csv -t s.csv --methods nn,sa --rows 40
    contains out "Verdict: No sign that adapting helps"
    contains out "on 40 labelled target rows"
    contains out "--rows raises that"
}

test_without_target_labels_it_says_how_far_to_trust_it() {
    small_files
    cut -d, -f2- t.csv >bare.csv
    compare -s s.csv -t bare.csv --methods sddl,svm,sa
    contains out "reverse validation on 48 labelled source rows"
    contains out "only as a hint"
    contains out "sddl: needs labelled target rows"
    refuses 1 "no method can take" "$DADL" compare -s s.csv -t bare.csv --methods sddl
}

test_the_page_and_the_next_command_keep_text_as_text() {
    small_files
    name="it's <b>\$(touch x) & co.csv"
    sed 's/^pear/<script>/' t.csv >"$name"
    compare -s s.csv -t "$name" --methods svm,sa --report deep/report
    test "$(grep -c '<svg' deep/report/index.html)" = 4
    contains deep/report/index.html '&#60;script&#62;'
    lacks deep/report/index.html '<script>'
    lacks deep/report/index.html '<b>'
    PATH=$(dirname "$DADL"):$PATH bash -c "$(sed -n 's/^Next: //p' lines)"
    test -s model.mat
    test ! -e x
}
