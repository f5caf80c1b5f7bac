#!/bin/bash
# dadl update, and dadl diagnose MODEL FILE.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

week() {
    lua5.4 "$ROOT/examples/drift.lua" "$@"
}

first_model() {
    week 0 >0.csv
    "$DADL" fit -s 0.csv -t 0.csv -o m.mat "$@"
}

test_the_walk_in_the_manual_runs_as_typed() {
    ln -s "$ROOT/examples" .
    sed -n '/^\x60\{3\}sh$/,/^\x60\{3\}$/{/^\x60/!p}' "$ROOT/docs/update.md" >walk.sh
    PATH=$(dirname "$DADL"):$PATH bash -e walk.sh >walk.out 2>&1 || fail "$(cat walk.out)"
    reaches 95 model.mat truth.csv
    if (reaches 40 first.mat truth.csv) 2>/dev/null; then fail "the frozen model is as good"; fi
    contains walk.out "dadl update first.mat week2.csv"
    contains walk.out "update 5"
}

test_diagnose_names_a_dead_sensor_and_says_what_to_do() {
    first_model
    week 0 0 | "$DADL" diagnose m.mat - --json >same.json
    contains same.json '"action": "keep"'
    week 1 0 4 >dead.csv
    "$DADL" diagnose m.mat dead.csv >dead.txt
    tr '\n' ' ' <dead.txt | grep -q "Dead.*: 's4'" || fail "$(cat dead.txt)"
    "$DADL" diagnose m.mat dead.csv --json | tr -d ' \n' >dead.json
    contains dead.json '"action":"repair"'
    contains dead.json '"dead":["s4"]'
    "$DADL" update m.mat dead.csv -o dead.mat 2>&1 | tr -s ' \n' ' ' >said
    contains said "one value or none in 's4'"
    week 6 0 | "$DADL" diagnose m.mat - --json >far.json
    contains far.json '"action": "label"'
}

test_without_the_atoms_a_long_drift_is_not_followed() {
    first_model --set without=atoms
    for w in 1 2 3 4 5 6; do week $w 0 | "$DADL" update m.mat - -o m.mat; done
    week 6 >truth.csv
    if (reaches 95 m.mat truth.csv) 2>/dev/null; then fail "the atoms still answer"; fi
}

test_inspect_lists_the_updates() {
    first_model
    week 1 7 | "$DADL" update m.mat - -o m.mat
    week 2 0 | "$DADL" update m.mat - -o m.mat
    "$DADL" inspect m.mat >text
    grep -q 'update 1.*400 rows, 7 labelled' text || fail "$(cat text)"
    "$DADL" inspect m.mat --json | tr -d ' \n' >json
    contains json '{"number":2,"rows":400,"labelled":0,'
}

test_a_failed_update_leaves_the_file_whole() {
    first_model
    cp m.mat before.mat
    week 1 | sed '1s/s/t/g' >renamed.csv
    refuses 1 "s1" "$DADL" update m.mat renamed.csv -o m.mat
    week 1 | sed '150s/,[^,]*$/,broken/' >broken.csv
    refuses 1 "broken" "$DADL" update m.mat broken.csv -o m.mat
    cmp m.mat before.mat
}

test_other_models_are_refused() {
    first_model -m logistic
    refuses 1 "cannot be updated" "$DADL" update m.mat 0.csv -o new.mat
    test ! -e new.mat
}

test_a_spec_follows_a_stream() {
    for k in 0 1 2 3 4 5; do week $k >w$k.csv; done
    cat >s.lua <<'END'
local domains, stream = {}, {}
for k = 0, 5 do
  stream[k + 1], domains["w" .. k] = "w" .. k, { file = "./w" .. k .. ".csv" }
end
return { dataset = { label = "label", domains = domains }, stream = stream,
  split = { rows = 100 }, measures = { "accuracy_by_round" },
  methods = { { "bridge", as = "old", follow = "frozen" }, { "bridge", follow = "update" } } }
END
    "$DADL" run s.lua --out out >/dev/null
    awk -F, '$12 == "accuracy_by_round" && $13 == 5 { last[$2] = $4 }
        END { exit !(last["bridge"] > 95 && last["old"] > 0 && last["old"] < 50) }' out/s.csv ||
        fail "$(cat out/s.csv)"
    sed -i 's/, follow = "update"//' s.lua
    refuses 1 "follow" "$DADL" run s.lua --out out
}

test_it_follows_through_a_dead_sensor_and_its_repair() {
    first_model
    local step
    for step in "1 0" "2 3" "3 3" "4 0" "5 0"; do
        week "${step% *}" 0 "${step#* }" | "$DADL" update m.mat - -o m.mat
        week "${step% *}" 400 "${step#* }" >truth.csv
        reaches 95 m.mat truth.csv
    done
}

test_updating_one_target_leaves_what_was_said_of_another() {
    week 0 >0.csv
    week 1 0 >a.csv
    week 2 0 >b.csv
    "$DADL" fit -s 0.csv -t a.csv -t b.csv -o m.mat
    "$DADL" update m.mat b.csv --as b.csv -o new.mat
    "$DADL" inspect m.mat 2>&1 | grep 'a.csv.*seem' >before
    "$DADL" inspect new.mat 2>&1 | grep 'a.csv.*seem' | cmp - before
}
