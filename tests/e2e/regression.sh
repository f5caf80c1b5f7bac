#!/bin/bash
# Every job, for a numeric response.

# samples SEED MEAN GAIN OFFSET LABELS: 150 spectra of an analyte y, of which the first LABELS have
# their y.  One seed gives the same samples whatever the instrument's gain and offset.
samples() {
    awk -v seed="$1" -v mean="$2" -v gain="$3" -v offset="$4" -v labels="$5" '
    function normal() { return 2 * (rand() + rand() + rand()) - 3 }
    BEGIN {
        srand(seed)
        print "y,a,b,c,d,e,noise"
        for (i = 0; i < 150; i++) {
            y = mean + normal(); other = normal()
            printf "%s", i < labels ? sprintf("%.4f", 10 + y) : ""
            for (j = 1; j <= 5; j++) {
                x = y * sin(j) + other * cos(3 * j) + 0.1 * normal()
                printf ",%.4f", gain * x + offset * cos(j * j)
            }
            printf ",%.4f\n", normal()
        }
    }'
}

# A source, and a target on another instrument whose responses are higher by 1.
domains() {
    samples 1 0 1 0 150 >s.csv
    samples 2 1 1 8 0 >bare.csv
    samples 2 1 1 8 25 >t.csv
    samples 3 1 1 8 150 >test.csv
}

fit() { "$DADL" fit --response y -o m.mat "$@" >fit.out 2>fit.err; }

# within KEY LEAST MOST: the first such number in the JSON on standard input lies there.
within() {
    grep -oP "\"$1\": *\\K[-+.e0-9]+" | awk -v key="$1" -v least="$2" -v most="$3" '
        NR == 1 { print key, $1; ok = $1 >= least && $1 <= most } END { exit !ok }'
}

error_within() { "$DADL" evaluate "${3:-m.mat}" test.csv --json | within rmse "$1" "$2"; }

test_predict_and_evaluate_agree_with_the_truth() {
    domains
    fit -s s.csv -t t.csv
    "$DADL" predict m.mat test.csv >out.csv
    test "$(head -n 1 out.csv)" = value,low,high
    "$DADL" evaluate m.mat test.csv --json >scores
    within rmse 0 0.12 <scores
    within coverage 0.8 1 <scores
    paste -d, out.csv test.csv | awk -F, 'NR > 1 {
        e = $1 - $4; squares += e * e; sizes += e < 0 ? -e : e; sum += e; inside += $2 <= $4 && $4 <= $3
    } END {
        print "rmse", sqrt(squares / 150); print "mae", sizes / 150; print "bias", sum / 150
        print "coverage", inside / 150
    }' | awk '{ print $1, $2 - 1e-5, $2 + 1e-5 }' >expected
    while read -r key least most; do within "$key" "$least" "$most" <scores; done <expected
}

test_compare_and_search_find_what_works() {
    domains
    "$DADL" compare -s s.csv -t t.csv --response y --methods bridge,forest >out
    contains out "Adapting helps: bridge beats forest"
    "$DADL" compare -s s.csv -t bare.csv --response y --methods bridge,ridge >out
    contains out "The choice matters"
    samples 2 0 1 0 0 >like.csv
    "$DADL" compare -s s.csv -t like.csv --response y --methods bridge,ridge >out
    grep -E 'ridge +control +100.0' out
    fit -s s.csv -t t.csv -m offset-slope --set slope=false --search preprocess=zscore:unit
    cat fit.out fit.err | grep -F "chose preprocess=zscore"
    error_within 0 0.12
}

test_diagnose_tells_moved_responses_from_a_moved_instrument() {
    samples 1 0 1 0 150 >s.csv
    samples 2 1.2 1 0 0 >richer.csv
    "$DADL" diagnose -s s.csv -t richer.csv --response y --json >out
    contains out '"mix"'
    within source_mean 9.8 10.2 <out
    within mean 11 11.4 <out
    samples 2 0 1 30 0 >moved.csv
    "$DADL" diagnose -s s.csv -t moved.csv --response y --json --report page >out
    contains out '"features"'
    within mean 9.7 10.3 <out
    contains page/index.html "In the target it is estimated at"
}

test_suggested_labels_span_the_responses_and_mend_the_model() {
    domains
    fit -s s.csv -t bare.csv
    error_within 0.5 2
    "$DADL" suggest m.mat bare.csv --count 5 >rows
    samples 2 1 1 8 150 | awk -F, -v OFS=, 'NR == FNR { asked[$1 + 1]; next }
        FNR > 1 && !(FNR in asked) { $1 = "" } 1' rows - >asked.csv
    awk -F, 'NR > 1 && $1 != "" { n++; sum += $1; low += $1 < 10.7; high += $1 > 11.3 }
        END { exit !(n == 5 && low && high && (sum / n - 11) ^ 2 < 0.25) }' asked.csv
    fit -s s.csv -t asked.csv
    error_within 0 0.2
}

test_update_follows_a_batch_with_labels_and_without() {
    domains
    samples 5 0 1 0 0 >like.csv
    fit -s s.csv -t like.csv
    error_within 1 100
    "$DADL" update m.mat t.csv -o labelled.mat
    error_within 0 0.12 labelled.mat
    # A few labels mend a later drift, and a batch without any changes nothing.
    samples 3 1 1 12 150 >test.csv
    samples 4 1 1 12 8 >later.csv
    error_within 0.25 100 labelled.mat
    "$DADL" update labelled.mat later.csv -o later.mat
    error_within 0 0.2 later.mat
    "$DADL" update later.mat bare.csv -o same.mat 2>err
    contains err "no prediction changes"
    cmp <("$DADL" predict later.mat test.csv) <("$DADL" predict same.mat test.csv)
    samples 3 0 1 30 150 >test.csv
    samples 4 0 1 30 0 >unlabelled.csv
    "$DADL" update m.mat unlabelled.csv -o moved.mat
    error_within 0 0.4 moved.mat
}

# gap A B LIMIT: the files' features differ by at most this, as a root mean square.
gap() {
    paste -d, "$1" "$2" | awk -F, -v limit="$3" 'NR > 1 { for (j = 2; j <= 6; j++) sum += ($j - $(j + 7)) ^ 2 }
        END { error = sqrt(sum / 5 / (NR - 1)); print "gap", error; exit !(error <= limit) }'
}

test_correct_gives_the_rows_as_the_source_reads_them() {
    domains
    samples 2 1 1 0 25 >true.csv
    "$DADL" correct -s s.csv -t t.csv --response y >out.csv
    gap out.csv true.csv 0.15
    fit -s s.csv -t t.csv
    "$DADL" correct m.mat t.csv >out.csv
    gap out.csv true.csv 0.15
}

test_pairs_move_a_calibration_without_labels() {
    samples 3 1 1.5 8 150 >test.csv
    number() { awk -v count="$1" '{ print $0 "," (NR == 1 ? "pair" : NR <= count + 1 ? "p" NR : "") }'; }
    samples 1 0 1 0 150 | number 20 >s.csv
    samples 1 0 1.5 8 0 | sed -n 1,21p | number 20 >standards.csv
    for method in bridge ridge; do
        fit -s s.csv -t standards.csv --pairs pair -m "$method"
        error_within 0 0.1
    done
    fit -s s.csv -t standards.csv --pairs pair -m pds --set reach=0
    error_within 0 0.1
}

test_validate_and_explain() {
    for site in 1 2 3; do
        samples "$site" "0.$((3 * site))" 1 0 150 | sed "1s/\$/,site/; 2,\$s/\$/,s$site/; $((site > 1 ? 1 : 999))d"
    done >all.csv
    "$DADL" validate --data all.csv --domain site --response y --json | within rmse 0.04 0.12
    domains
    fit -s s.csv -t t.csv
    "$DADL" explain m.mat test.csv >out.csv
    tail -n 1 out.csv | awk -F, '{ exit !($1 == "noise" && $2 < 0.05 && $3 < 0.2) }'
}

test_strange_responses_give_the_right_answer_or_an_error() {
    domains
    change() { awk -F, -v OFS=, "NR > 1 && \$1 != \"\" { $1 } 1" "$2"; }
    refuses 1 "--response" "$DADL" fit -s s.csv -t t.csv --label y -o m.mat
    # shellcheck disable=SC2016
    {
        change '$1 = 7' s.csv >constant.csv
        change '$1 = 0' t.csv >zeros.csv
        change 'if (NR == 9) $1 = "high"' s.csv >word.csv
        change 'if (NR % 3 == 0) $1 = NR % 2 ? "NA" : ""' s.csv >gaps.csv
        change 'if (NR == 9) $1 = 1e6' s.csv >wild.csv
        change 'if (NR == 9) $1 = -9999' t.csv >wild-target.csv
        change '$1 *= 1000' t.csv >milli.csv
        change '$1 *= 1000' test.csv >milli-test.csv
    }
    refuses 1 "the response is 7 in every row" "$DADL" fit -s constant.csv -t t.csv --response y -o m.mat
    refuses 1 "'high'" "$DADL" fit -s word.csv -t t.csv --response y -o m.mat
    fit -s s.csv -t zeros.csv
    contains fit.err "name it with --unlabelled"
    fit -s gaps.csv -t t.csv
    error_within 0 0.12
    fit -s wild.csv -t wild-target.csv
    test "$(grep -c "line 9.*far beyond" fit.err)" = 2
    error_within 0 0.12
    fit -s s.csv -t milli.csv
    contains fit.err "other units"
    mv milli-test.csv test.csv
    error_within 0 200
}

test_replicates_do_not_narrow_the_intervals() {
    thrice() { awk -v tag="$1" 'BEGIN { FS = OFS = "," } NR == 1 { print $0, "sample"; next }
        NR <= 41 { for (k = 0; k < 3; k++) { $7 += 0.001; print $0, tag NR } }'; }
    samples 1 0 1 0 150 | thrice s >s.csv
    samples 2 1 1 8 150 | thrice t >t.csv
    samples 3 1 1 8 150 >test.csv
    fit -s s.csv -t t.csv --group sample
    test "$(cat fit.out fit.err | grep -c "intervals reach")" = 1
    "$DADL" evaluate m.mat test.csv --json | within coverage 0.8 1
    "$DADL" update m.mat t.csv --group sample -o new.mat >out 2>&1
    contains out "judged by 40 left-out target rows"
}

test_a_spec_scores_numbers() {
    samples 1 0 1 0 150 >s.csv
    samples 2 0 1 30 150 >t.csv
    cat >moved.lua <<'END'
return {
  dataset = { response = "y", domains = { s = { file = "s.csv" }, t = { file = "t.csv" } } },
  tasks = { "s->t" },
  split = { drawn = 5 },
  methods = { "bridge", "forest" },
}
END
    "$DADL" run moved.lua --out . >out
    awk -F, 'NR == 1 { for (j = 1; j <= NF; j++) at[$j] = j } { error[$at["method"]] = $NF }
        END { exit !(error["bridge"] < 0.15 && error["forest"] > 0.4) }' moved.trials.csv
}

test_a_wild_response_spoils_no_update_and_no_validation() {
    domains
    fit -s s.csv -t bare.csv
    sed '3s/^[^,]*/-9999/' t.csv >wild.csv
    "$DADL" update m.mat wild.csv -o updated.mat 2>err
    contains err "counts as having no response"
    error_within 0 0.15 updated.mat
    for site in 1 2 3; do
        samples "$site" 0 1 0 150 | sed "1s/\$/,site/; 2,\$s/\$/,s$site/; $((site > 1 ? 1 : 999))d"
    done | sed '3s/^[^,]*/-9999/' >all.csv
    "$DADL" validate --data all.csv --domain site --response y --json | within rmse 0.04 0.12
}
