#!/bin/bash
# Usage, help and the manual.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

test_version_and_help() {
    "$DADL" --version | grep -qx 'dadl [0-9]*\.[0-9]*\.[0-9]*'
    "$DADL" --help >overview
    for command in compare fit predict evaluate embed inspect methods run; do
        contains overview "  $command "
        "$DADL" "$command" --help >usage
        contains usage "Usage: dadl $command"
        "$DADL" help "$command" | cmp - usage
    done
}

test_bad_usage_has_status_2_and_a_suggestion() {
    refuses 2 "Commands:" "$DADL"
    refuses 2 "did you mean 'predict'" "$DADL" perdict
    refuses 2 "did you mean '--source'" "$DADL" fit --sorce a
    refuses 2 "did you mean '--source'" "$DADL" fit --sour a
    refuses 2 "unknown option '-x'" "$DADL" fit -x
    refuses 2 "--source needs a value" "$DADL" fit --source --target b
    refuses 2 "--output needs a value" "$DADL" fit -o
    refuses 2 "--scores takes no value" "$DADL" predict --scores=1
    refuses 2 "--output MODEL is missing" "$DADL" fit -s a -t b
    refuses 2 "--target is given twice" "$DADL" compare -s a -t b -t c
    refuses 2 "FILE is missing" "$DADL" predict m
    refuses 2 "unexpected argument 'c'" "$DADL" predict a b c
    refuses 2 "did you mean 'sddl'" "$DADL" fit -m sdl -s a -t b -o m
    refuses 2 "did you mean 'sddl'" "$DADL" compare --methods svm,sdl -s a -t b
    refuses 2 "did you mean 'sddl'" "$DADL" methods sdl
    refuses 2 "did you mean 'atoms'" "$DADL" fit -m sddl --set atom=3 -s a -t b -o m
    refuses 2 "must be a whole number" "$DADL" fit -m sddl --search atoms=3,0 -s a -t b -o m
    refuses 2 "given twice" "$DADL" fit -m sddl --set atoms=3 --search atoms=2,4 -s a -t b -o m
    refuses 2 "must be a whole number" "$DADL" fit -m nn --seed -1 -s a -t b -o m
    refuses 2 "after its own" "$DADL" fit -m nn --label-file y -s a -t b -o m
}

test_lost_output_is_a_failure() {
    small_model nn
    # shellcheck disable=SC2317
    to_full_disk() { "$DADL" "$@" >/dev/full; }
    refuses 1 "cannot write to standard output" to_full_disk --version
    refuses 1 "cannot write to standard output" to_full_disk predict m.mat test.csv
}

test_completion() {
    "$DADL" help --completion >completion
    offered() {
        bash -c '. ./completion; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
            _dadl dadl "${@: -1}" "${@: -2:1}"; echo "${COMPREPLY[*]}"' - dadl "$@"
    }
    test "$(offered pre)" = predict
    test "$(offered fit --tar)" = --target
    test "$(offered fit --method sdd)" = "sddl sddl-semi"
    test "$(offered fit --source sdd)" = ""
}

test_method_reference_is_current() {
    lua5.4 "$ROOT/src/reference.lua" "$DADL" | diff "$ROOT/docs/methods.md" - ||
        fail "run 'make manual'"
    "$DADL" methods sddl | grep -q atoms=auto
}

# The first block of commands under the heading.
test_readme_example_runs_as_written() {
    awk '/^#+ Your own data/ { section = 1 }
        section && /^```/ { if (inside) exit; inside = 1; next }
        inside' "$ROOT/README.md" >example.sh
    contains example.sh "dadl predict"
    cp -r "$ROOT/examples" .
    mkdir build
    ln -s "$DADL" build/dadl
    bash -euo pipefail example.sh >out 2>err
    contains out "Verdict: "
    contains out "label,confidence"
    sed -i '/the budget of .* was too short/d' err # which only says that the machine is busy
    lacks err warning
    awk '/^accuracy:/ { good = $2 >= 80 } END { exit !good }' out || fail "$(cat out)"
}

test_example_files_are_what_their_script_makes() {
    spectra lab 360 360 1 36 24 | cmp - "$ROOT/examples/lab.csv"
    spectra field 360 48 2 36 24 | cmp - "$ROOT/examples/field.csv"
    spectra field 100 100 3 36 24 | cmp - "$ROOT/examples/field-test.csv"
}
