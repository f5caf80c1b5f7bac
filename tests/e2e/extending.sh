#!/bin/bash
# The method that docs/extending.md shows is compiled as the page says, and used.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

test_the_example_method_builds_and_learns() {
    local built libraries objects
    built=$(dirname "$DADL")
    mkdir methods
    awk '/^```c$/ && !seen { seen = inside = 1; next } /^```$/ { inside = 0 } inside' \
        "$ROOT/docs/extending.md" >centroid.c
    { cat "$ROOT/src/methods/registry.def" && echo 'METHOD(centroid)'; } >methods/registry.def
    cp "$ROOT/src/methods/registry.c" methods
    read -ra libraries <<<"$LIBS"
    read -ra objects <<<"$CLI_OBJECTS"
    # This registry comes before the archive's, and takes its place.
    cc -std=c11 -D_GNU_SOURCE -fopenmp -Wall -Wextra -Wno-missing-field-initializers -Werror \
        ${SANITIZE:+-fsanitize=address,undefined} -I. -I"$ROOT/src" centroid.c methods/registry.c \
        "${objects[@]/#/$ROOT/}" "$built/generated.o" "$built/internal.a" "${libraries[@]}" -o dadl

    DADL=$PWD/dadl
    # The target lies so far off that the source's means, unmoved, give all its rows one class.
    awk 'BEGIN { print "x,y,label"; for (i = 0; i < 40; i++) print i % 2 * 4 + i % 5 / 5 "," i % 3 "," i % 2 }' >s.csv
    awk -F, -v OFS=, 'NR > 1 { $1 += 6 } 1' s.csv >test.csv
    cut -d, -f1,2 test.csv >t.csv
    "$DADL" fit -m centroid -s s.csv -t t.csv -o m.mat
    reaches 100 m.mat test.csv
    "$DADL" fit -m centroid --set step=0 -s s.csv -t t.csv -o m.mat
    "$DADL" evaluate m.mat test.csv >out
    contains out "accuracy: 50.0"
    refuses 2 step "$DADL" fit -m centroid --set step=2 -s s.csv -t t.csv -o m.mat
}
