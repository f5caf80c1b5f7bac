#!/bin/bash
# `dadl run` for people who write their own papers: suites, typed tables, exported splits, outside
# predictions, LaTeX tables and figures.

# spec KEYS: writes toy.lua, with these keys over a small default.  A key set to false is removed.
spec() {
    cat >toy.lua <<LUA
local function generated(classes)
  return { generate = { classes = classes, features = 4, rows = 20, spread = 1.5, shift = 0.5 },
    domains = { A = {}, B = {} } }
end
local spec = { dataset = generated(3), tasks = { "A->B" }, methods = { "nn", "majority" } }
for key, value in pairs { ${1:-} } do spec[key] = value or nil end
return spec
LUA
}

run() { "$DADL" run toy.lua --cache cache --out out "$@"; }

suite() {
    spec "dataset = false, tasks = false, baseline = 'nn', timed = true,
      sets = { { name = 'two', dataset = generated(2), group = 'open' },
        { name = 'six', dataset = generated(6), group = 'many', tasks = { 'B->A' } } },
      parts = require('field-suite').conditions('skewed', 'twenty-drawn'), ${1:-}"
}

# answer [split]: writes mine.csv, with class 1 for each test row of the last run.
answer() {
    awk -F, -v proof="${1:-}" 'BEGIN { print "task,trial,row,label,confidence" (proof ? ",split" : "") }
        $4 == "test" { n = split($7, r, " ")
            for (i = 1; i <= n; i++) print $1 "," $2 "," r[i] ",1,0.5" (proof ? "," $8 : "") }' \
        out/toy.splits.csv >mine.csv
}
MINE='methods = { { predictions = "mine.csv", as = "mine" } }'

test_a_suite_reports_tasks_sets_and_groups() {
    suite
    run >log
    contains out/toy.csv "round,note,set,balanced_accuracy,macro_f1,calibration_error,confidence_gap,harmed"
    # The source is even, so majority says one class of the two, which the target has 9 to 1.
    grep -qE '^two:A->B,majority,1,(90|10).00,.*,skewed,,accuracy,,,two,50.00,' out/toy.csv
    contains out/toy.sets.csv "skewed,,six,many,nn,1,"
    contains out/toy.summary.csv "twenty-drawn,,all,majority,2,"
    contains out/toy.times.csv "six:B->A,nn,1,0."
    contains log "margin of nn"
    lacks log "Friedman"
    contains out/toy.svg "mean of many"
    contains out/toy.svg "nn (the baseline)"
    awk -F, -v OFS=, 'NR == 2 { $17 += 5 } 1' out/toy.csv >reference.csv
    refuses 1 "in 1 places" "$DADL" verify out/toy.csv reference.csv
    contains refused.out "macro_f1 is"
}

test_a_row_can_go_without_calibration() {
    suite 'methods = { "nn", { "nn", as = "bare", calibrate = false } }'
    run >log
    test "$(grep -m 1 ,nn, out/toy.csv | cut -d, -f4,17)" = "$(grep -m 1 ,bare, out/toy.csv | cut -d, -f4,17)"
    test "$(grep -m 1 ,nn, out/toy.csv | cut -d, -f18,19)" != ,
    test "$(grep -m 1 ,bare, out/toy.csv | cut -d, -f18,19)" = ,
}

test_the_field_suite_needs_only_listed_data() {
    "$DADL" run "$ROOT/experiments/field.lua" --needs >needs
    contains needs cmu-pie
    while read -r name; do contains "$ROOT/data-fetch/manifest" "dataset $name"; done <needs
}

test_a_trial_encodes_its_own_rows() {
    # Only the colour tells the class.  The last row is in no domain, so its colour is no category.
    {
        echo site,size,colour,label
        for i in $(seq 12); do for site in a b; do
            echo "$site,$((i % 3)),red,yes"
            echo "$site,$( ((i % 4)) && echo $((i % 3)) || echo -9),blue,no"
        done; done
        echo c,1,green,no
    } >table.csv
    spec 'dataset = { file = "table.csv", domain = "site", missing = "-9" }, tasks = { "a->b" },
        methods = { "logistic" }'
    run >log
    contains out/toy.csv "a->b,logistic,1,100.00"
    run --export rows >log
    "$DADL" fit -m majority -s rows/*.mat -t rows/*.mat --features X_source --label y_source -o m.mat >log 2>&1
    contains log "3 features"
    spec 'dataset = { file = "table.csv", domain = "site" }, tasks = { "a->b" },
        degrade = { target = { noise = 0.1 } }'
    refuses 1 "has gaps or categories" run
}

test_exported_rows_give_the_specs_own_result() {
    spec 'methods = { { "nn", preprocess = "none" } }, split = { source = 5 },
        degrade = { target = { noise = 0.2 } }'
    run >log
    run --export rows >log
    file=rows/$(tail -n 1 rows/index.csv | cut -d, -f7)
    contains out/toy.splits.csv ",$(tail -n 1 rows/index.csv | cut -d, -f5)"
    "$DADL" fit -m nn --set preprocess=none -s "$file" -t "$file" --features X_source \
        --label y_source -o m.mat >log 2>&1
    "$DADL" evaluate m.mat "$file" --features X_test --label y_test >log 2>&1
    contains log "$(awk -F, 'NR == 2 { printf "%.1f", $4 }' out/toy.csv)"
}

test_predictions_for_another_split_are_refused_though_the_test_rows_agree() {
    spec 'split = { source = 5 }'
    run >log
    spec "split = { source = 5 }, $MINE, measures = { 'macro_f1', 'confidence_gap' }"
    run --export rows >log
    answer split
    run >log 2>warnings
    lacks warnings warning
    test "$(cut -d, -f4 out/toy.csv | xargs)" = "mean 33.33 16.67 16.67"
    rm -r out cache
    spec "split = { source = 5 }, seed = 2, $MINE"
    refuses 1 "made for another seed or split" run
    spec "split = { source = 6 }, $MINE"
    refuses 1 "made for another seed or split" run
}

test_predictions_that_name_no_split_are_held_to_the_first() {
    spec 'split = { source = 5 }'
    run >log
    answer
    spec "split = { source = 5 }, seed = 2, $MINE"
    refuses 1 "toy.splits.csv lists another" run
    spec "split = { source = 5 }, $MINE"
    run >log 2>warnings
    contains warnings "mine.csv: has no column"
    rm -r out
    spec "split = { source = 5 }, seed = 2, $MINE"
    refuses 1 "scored on another before" run
}

test_a_class_without_test_rows_gets_a_warning() {
    spec 'split = { target = 3 }, dataset = { generate = generated(2).generate,
        domains = { A = {}, B = { where = { row = { from = 1, to = 23 } } } } }'
    run >log 2>warnings
    contains warnings "warning: A->B: a split leaves no test rows of class 2"
    contains out/toy.md "no test rows of class 2"
}

test_each_table_has_a_latex_file_that_compiles() {
    suite "title = [[50% of a_b & #c {d} \\e ~^]], compare = { { 'nn', 'majority' } }"
    run >log
    contains out/toy.table.skewed.sets.tex '\label{tab:toy-skewed-sets}'
    contains out/toy.table.twenty-drawn.all.tex 'nn & \textbf{'
    contains out/toy.table.skewed.differences-across.tex "With only 2 sets"
    {
        printf '%s\n' '\documentclass{article}\usepackage{booktabs,graphicx}\begin{document}'
        printf '\\input{%s}\\clearpage\n' out/*.tex
        printf '%s\n' '\end{document}'
    } >paper.tex
    if command -v pdflatex >/dev/null; then
        pdflatex -halt-on-error -interaction=nonstopmode paper.tex >log || fail "$(tail -n 20 log)"
        lacks log "multiply defined"
    else
        skip "pdflatex is not installed, so the LaTeX tables were not compiled"
    fi
    spec
    run >log
    test "$(echo out/toy.table.* out/toy.s*.csv)" = "out/toy.table.accuracy.tex out/toy.splits.csv"
}

test_a_figure_takes_its_labels_and_size_from_the_spec() {
    sweep='sweep = { { key = "split.source", values = { 2, 4, 16 } },
        { key = "split.target", label = "shots", values = { 0, 1 } } }'
    spec "$sweep"
    run >log
    contains out/toy.svg "source labels per class (log scale)"
    contains out/toy.svg "nn, shots = 1"
    contains out/toy.csv "split.source=16 split.target=1"
    grep -qE '^method +task +shots +2 +4 +16$' log
    spec "$sweep, plot = { xlabel = [[it's \`x\`]], ylabel = 'right', width = 400, height = 300 }"
    run >log
    contains out/toy.svg 'viewBox="0 0 400 300"'
    contains out/toy.svg "it's \`x\`"
    lacks out/toy.svg "accuracy (%)"
}
