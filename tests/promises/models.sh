#!/bin/bash
# The models that earlier releases wrote still open, whole, and give the answers that they gave
# then.  tests/models/ has those of format 1, and its format2/ the next; format2/make says what the
# files are.  None of them may be changed to make a test pass.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"
MODELS=$ROOT/tests/models

# gives EXPECTED COMMAND...: those answers, if any were kept.
gives() {
    test -e "$1" || return 0
    "$DADL" "${@:2}" >answers
    same_answers answers "$1"
}

# keeps_its_answers FOLDER PREDICT-OPTION...
keeps_its_answers() {
    local file name rows sources
    for file in "$1"/*.mat*; do
        name=${file%.mat*} rows=$1/rows.csv sources=1
        echo "$name"
        case $name in
        *.mixed) rows=$1/mixed.rows.csv ;;
        *.sparse) rows=$1/sparse.rows.svm ;;
        *.sources) sources=2 ;;
        esac
        gzip -dcf "$file" >m.mat
        test -s "$name.csv"
        gives "$name.csv" predict m.mat "$rows" "${@:2}"
        gives "$name.embed.csv" embed m.mat "$rows"
        gives "$name.source.csv" embed m.mat "$rows" --as-source $sources
    done
}

test_models_of_format_1_give_their_answers() {
    keeps_its_answers "$MODELS" --scores
    "$DADL" evaluate "$MODELS/bridge.mat" "$ROOT/tests/promises/given/test.csv" >evaluation
    contains evaluation "accuracy: 93.3 % (56 of 60 right; 95 % interval 84.1 to 97.4)"
    "$DADL" inspect "$MODELS/bridge.mat" >inspection
    contains inspection "'apple', 'pear', 'plum', 'quince'"
}

test_models_of_format_2_give_their_answers() {
    keeps_its_answers "$MODELS/format2" --scores --probabilities --novelty
}

# Each member that inspect gave, and each parameter but those that the method no longer has.
test_models_of_format_2_are_described_as_they_were() {
    for file in "$MODELS"/format2/*.mat*; do
        gzip -dcf "$file" >m.mat
        "$DADL" inspect m.mat --json | tr -d ' \n' >described
        while read -r member; do
            [[ $member != '"'*'":"'* || $member = '"method"'* ]] || grep -qF "${member%%:*}:" described || continue
            grep -qF -- "${member%,}" described || fail "$file: inspect no longer says $member"
        done < <(tr -d ' ' <"${file%.mat*}.inspect" | grep -v '^[][{},]*$')
    done
}

test_same_answers_refuses_what_differs() {
    printf 'label,p\n7,0.5\n' >a
    same_answers a <(printf 'label,p\n7,0.5000001\n')
    for other in 'label,q\n7,0.5' 'label,p\n07,0.5' 'label,p\n7,0.501' 'label,p\n7,nan' 'label,p\n7,' \
        'label,p\n7,0.5,1' 'label,p' 'label,p\n7,0.5\n7,0.5'; do
        if (same_answers a <(printf '%b\n' "$other")); then fail "accepted $other"; fi
    done
    printf 'label,p\n7,-nan\n' >a
    if (same_answers a a); then fail "accepted NaN"; fi
}
