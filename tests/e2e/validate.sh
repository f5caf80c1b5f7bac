#!/bin/bash
# dadl validate, dadl explain, and the decision.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

# sites ROWS NAME...: one row in five is ill, which raises `sign`.  Each site adds more to `offset`.
sites() {
    awk -v rows="$1" -v names="${*:2}" 'function noise() { return rand() + rand() + rand() - 1.5 }
    BEGIN {
        srand(1); print "site,label,sign,offset,idle,kind"
        for (s = 1; s <= split(names, name, " "); s++) for (i = 0; i < rows; i++)
            print name[s] "," (i % 5 ? "well" : "ill") "," 0.8 * !(i % 5) + noise() "," s + noise() "," noise() "," (rand() < 0.5 ? "p" : "q")
    }'
}

validate() {
    "$DADL" validate --domain site --data "$@" >lines 2>said
    tr -s ' \n' ' ' <lines >out
}

# figure NAME FILE [N]: the first, or Nth, member of that name in some JSON.
figure() {
    sed -n "s/^ *\"$1\": \([^,]*\),\?\$/\1/p" "$2" | sed -n "${3:-1}p"
}

holds() {
    awk "BEGIN { exit !($1) }" || fail "not so: $1"
}

test_a_fold_is_a_fit_without_the_labels() {
    sites 60 a b c >all.csv
    awk -F, -v OFS=, '$1 == "b" { $2 = "" } 1' all.csv >blind.csv
    "$DADL" fit --data blind.csv --domain site --to b -o m.mat
    "$DADL" evaluate m.mat all.csv --to b --json >own
    validate all.csv --json
    for name in accuracy auc auc_low average_precision recall_at_specificity brier; do
        test "$(figure $name own)" = "$(figure $name lines 2)"
    done
    holds "$(figure auc lines 4) > 0.75"
    contains out '"positive": "ill"'
    OMP_NUM_THREADS=3 "$DADL" validate --data all.csv --domain site --json | cmp - lines
}

test_shuffled_labels_change_no_prediction_for_their_domain() {
    sites 60 a b c >all.csv
    awk -F, -v OFS=, '$1 == "b" { $2 = NR % 5 ? "well" : "ill" } 1' all.csv >shuffled.csv
    for way in "-m bridge" "-m logistic --balanced" "-m sa --search dim=1,2"; do
        for file in all shuffled; do
            # shellcheck disable=SC2086
            validate $file.csv $way --predictions
            sed -n 62,121p lines >$file.own
            sed -n 2,61p lines >$file.other
        done
        test "$(wc -l <all.own)" = 60
        cmp all.own shuffled.own
        if cmp -s all.other shuffled.other; then fail "b's labels were never used"; fi
    done
}

test_the_verdict_names_a_domain_that_adapting_harms() {
    sites 60 a b c >all.csv
    validate all.csv
    if grep -q "takes the accuracy" out; then fail "$(cat out)"; fi
    # Scaled by itself, a site of ill rows alone looks like any other.
    awk -F, -v OFS=, '$2 == "ill" { $3 += 3 } $1 == "c" && $2 == "well" { $2 = "ill"; $3 += 3.8 } 1' all.csv >ill.csv
    validate ill.csv -m logistic --set scaling=per-domain --ignore offset
    contains out "In 'c' it takes the accuracy from"
}

test_ordered_domains_never_see_the_future() {
    sites 40 week10 week8 week9 >all.csv
    awk -F, -v OFS=, '$1 == "week10" { $3 = -$3 } 1' all.csv >other.csv
    validate all.csv --ordered --predictions
    sed -n '42,$p' lines >before
    test "$(head -c 3 before)" = 81,
    validate other.csv --ordered --predictions
    sed -n '42,$p' lines | cmp - before
    validate all.csv --ordered
    contains out "in the order 'week8', 'week9', 'week10'"
}

# Labels are noise, but each patient is seen twice at each site, and looks much the same.
test_a_group_is_never_on_both_sides() {
    awk 'BEGIN {
        srand(1); print "site,patient,label,x,y,z"
        for (p = 0; p < 120; p++) {
            row = int(2 * rand()) "," rand() "," rand(); z = rand()
            for (k = 0; k < 4; k++) print "s" (p + int(k / 2)) % 3 ",p" p "," row "," z + k / 9999
        }
    }' >all.csv
    validate all.csv -m nn --ignore patient --json
    holds "$(figure accuracy lines 4) > 0.95"
    validate all.csv -m nn --group patient --labels 40 --json
    holds "$(figure accuracy lines 4) < 0.65 && $(figure labels lines) == 40 && $(figure rows lines) == 120"
}

test_a_paired_sample_never_shows_its_label() {
    awk 'BEGIN {
        srand(1); print "site,sample,label,x,y,z"
        for (p = 0; p < 200; p++) {
            row = int(2 * rand()) "," rand() "," rand(); z = rand()
            for (k = 0; k < 1 + (p < 160); k++) print "s" (p + k) % 2 ",p" p "," row "," z + k / 9999
        }
    }' >all.csv
    validate all.csv -m nn --pairs sample --json
    holds "$(figure accuracy lines 3) < 0.65"
}

test_odd_domains_get_a_message_and_no_nan() {
    sites 40 a >one.csv
    refuses 1 "has 1 domain" "$DADL" validate --data one.csv --domain site
    sites 40 a b c d | awk -F, '!($1 == "c" && $2 == "ill") && !($1 == "d" && NR > 123)' >all.csv
    validate all.csv --methods sddl --report page
    contains said "'c' have only one class"
    contains said "'d' is not scored: it has 2 labelled rows"
    contains said "sddl has no figures"
    if grep -iwE 'nan|inf' lines page/index.html; then fail "a number is not finite"; fi
    validate all.csv --json
    test "$(figure auc lines 3)$(figure accuracy lines 4)" = nullnull
    holds "($(figure auc lines 1) + $(figure auc lines 2) - 2 * $(figure auc lines 5)) ^ 2 < 1e-20"
    refuses 1 "no domain could be scored" "$DADL" validate --data all.csv --domain site --labels 99
    refuses 2 "give --domain" "$DADL" validate --data all.csv
    refuses 1 "is for a regression" "$DADL" validate --data all.csv --domain site --metric rmse
}

test_a_regression_is_validated_and_explained() {
    sites 60 a b c | awk -F, -v OFS=, '{ $2 = NR == 1 ? "y" : 10 * $3 + sin(NR) } 1' >all.csv
    validate all.csv --response y -m ridge --json
    holds "$(figure rmse lines 4) < 2 && $(figure coverage lines 4) > 0.6"
    "$DADL" fit --data all.csv --domain site --to c --response y -m ridge -o m.mat
    "$DADL" explain m.mat all.csv >columns
    test "$(sed -n '2s/,.*//p' columns)" = sign
    "$DADL" compare --data all.csv --domain site --to c --response y --methods ridge --json >ranking
    holds "$(figure rmse ranking) < 2"
}

test_the_model_keeps_its_decision() {
    sites 200 a >s.csv
    sites 200 a b | sed 2,201d >test.csv
    cut -d, -f3- test.csv >t.csv
    for way in "" --balanced --threshold=0.05; do
        "$DADL" fit -s s.csv -t t.csv --ignore site,offset -m logistic $way -o "m$way.mat"
        "$DADL" evaluate "m$way.mat" test.csv --json >"e$way"
    done
    holds "$(figure recall e--balanced) > $(figure recall e) + 0.1"
    holds "$(figure balanced_accuracy e--balanced) > $(figure balanced_accuracy e)"
    test "$(figure auc e--balanced)" = "$(figure auc e)"
    "$DADL" predict m--threshold=0.05.mat t.csv --probabilities >kept
    awk -F, 'NR > 1 && ($1 == "ill") != ($3 >= 0.05) { exit 1 }' kept
    "$DADL" predict m.mat t.csv --probabilities --threshold 0.05 | cmp - kept
    "$DADL" inspect m--threshold=0.05.mat | grep -q "decision: 'ill' from a probability of 0.05"
    refuses 2 "between 0 and 1" "$DADL" predict m.mat t.csv --threshold 50
    refuses 2 "give one of them" "$DADL" predict m.mat t.csv --threshold 0.1 --balanced
    refuses 1 "did you mean 'ill'" "$DADL" evaluate m.mat test.csv --positive il
}

test_compare_and_search_leave_sources_out() {
    sites 60 a b c d | awk -F, -v OFS=, '$1 == "d" { $2 = "" } 1' >all.csv
    "$DADL" compare --data all.csv --domain site --to d --methods logistic,majority --metric auc --json >out
    contains out '"across_sources": true'
    contains out '"recommended": "logistic"'
    holds "$(figure folds out) == 3 && $(figure auc out) > 0.75 && $(figure auc out 2) == 0.5"
    "$DADL" fit --data all.csv --domain site --to d -m logistic --search cost=1e-6,1 --metric brier -o m.mat 2>said
    contains said "by leaving out each of 3 sources"
}

test_explain_names_what_was_planted() {
    sites 150 a b | awk -F, -v OFS=, '$1 == "b" { $2 = "" } 1' | sed '1s/idle/"<b>,=x"/' >all.csv
    for method in bridge forest coral; do
        "$DADL" fit --data all.csv --domain site --to b -m $method -o m.mat
        "$DADL" explain m.mat all.csv --report page >columns
        test "$(head -2 columns | cut -d, -f1 | xargs)" = "column sign"
        test "$(wc -l <columns)" = 5
        awk -F, 'NR > 1 && ($1 == "offset") != ($NF > 0.3) { exit 1 }' columns
    done
    contains columns '"<b>,=x"'
    lacks page/index.html '<b>'
    awk -F, -v OFS=, '$1 == "b" { $3 += 1 } 1' all.csv >later.csv
    "$DADL" explain m.mat later.csv --json | grep -q "has moved from the sources: 'sign'"
}
