#!/bin/bash
# What the tests of the commands for people's own data share.

# spectra lab|field ROWS LABELLED SEED [BANDS]
spectra() {
    lua5.4 "$ROOT/examples/generate.lua" "$@"
}

# Small files: s.csv, t.csv (three labels a class) and test.csv.
small_files() {
    spectra lab 48 48 1 >s.csv
    spectra field 40 12 2 >t.csv
    spectra field 40 40 3 >test.csv
}

# Those files, and a model m.mat of this method.
small_model() {
    small_files
    "$DADL" fit -m "$1" -s s.csv -t t.csv -o m.mat
}

method_names() {
    "$DADL" methods | sed -n 's/^\([a-z][a-z-]*\)  *[A-Z-]\{5,\} .*/\1/p'
}

# same_answers A B: two outputs of predict or embed have the same header, the same labels and, but
# for rounding, the same numbers, which are all finite.
same_answers() {
    test -s "$1" || fail "$1 is empty"
    awk -F, '
        function finite(text) { return text ~ /^-?[0-9]+(\.[0-9]*)?(e[-+]?[0-9]+)?$/ }
        function refuse() { print "line " FNR ": " first[FNR] "\n    and " $0; exit bad = 1 }
        NR == FNR { first[count = FNR] = $0; next }
        FNR == 1 { if ($0 "" != first[1]) refuse(); labelled = $1 == "label"; next }
        {
            if (split(first[FNR], a) != NF || labelled && a[1] "" != $1) refuse()
            for (i = 1 + labelled; i <= NF; i++) {
                if (!finite(a[i]) || !finite($i) || (a[i] - $i) ^ 2 > 1e-11 * (1 + $i ^ 2)) refuse()
            }
        }
        END { exit bad || NR != 2 * count }' "$1" "$2" || fail "$1 and $2 differ"
}

# reaches PERCENT MODEL FILE...: evaluate reports at least this accuracy.
reaches() {
    "$DADL" evaluate "${@:2}" >evaluation
    awk -v least="$1" 'NR == 1 { exit !($2 >= least) }' evaluation || fail "$(cat evaluation)"
}

# works_installed PREFIX: fit, predict, a spec and the C example, in a folder of their own.
works_installed() {
    mkdir elsewhere
    cd elsewhere || return
    cp "$ROOT"/examples/*.csv "$ROOT/examples/adapt.c" .
    "$1/bin/dadl" fit --source lab.csv --target field.csv -o model.mat
    "$1/bin/dadl" predict model.mat field-test.csv >labels.csv
    test "$(wc -l <labels.csv)" = 101

    cp "$ROOT/examples/fruit.lua" .
    "$1/bin/dadl" run fruit.lua --trials 2 --out out
    contains out/fruit.csv "lab->field,sddl,2,"
    test -s out/fruit.svg

    local flags
    read -ra flags <<<"$(PKG_CONFIG_PATH=$1/lib/pkgconfig pkg-config --cflags --libs dadl)"
    cc -std=c99 -Wall -Wextra -Wpedantic -Werror ${SANITIZE:+-fsanitize=address,undefined} adapt.c \
        "${flags[@]}" -o adapt
    LD_LIBRARY_PATH=$1/lib ./adapt >adapt.out
    test "$(cut -d' ' -f1 adapt.out | xargs)" = "pear apple pear apple"
    printf '6.1,3.0\n' >one.csv
    "$1/bin/dadl" predict fruit.mat one.csv | grep -q ^pear,
    cd ..
}
