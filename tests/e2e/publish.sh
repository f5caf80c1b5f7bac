#!/bin/bash
# Whether a report that was just built counts as the committed one.

# check_pages COMMITTED BUILT [COMMITTED-SUPPLEMENT]
check_pages() {
    mkdir -p build/report reports src
    ln -sfn "$ROOT/paper" paper
    ln -sfn "$ROOT/src/lab" src/lab
    printf '<!-- headline -->\n%s\n<!-- /headline -->\n' "$1" >README.md
    printf '%s\n' "$1" | tee reports/bridge.md >reports/README.md
    printf '%s\n' "${3:-$1}" >reports/supplement.md
    printf '%s\n' "$2" | tee build/report/{page,bridge,supplement}.md >build/report/headline.md
    lua5.4 paper/lua/publish.lua check
}

# The second text has the escapes and the rules of pandoc 2.9.
test_escapes_and_rounding_are_no_change() {
    local committed='|:---|:-:| leave_out | -0.6 | +9.3 | A-\>B | \<0.001 | 1. gains!'
    check_pages "$committed" '| :- | :-: | leave\_out | \-0.7 | \+9.3 | A-\>B | 0.001 | 1\. gains\!'
    refuses 1 "out of date" check_pages "$committed" "${committed/-0.6/\\-2.6}"
    refuses 1 "out of date" check_pages "$committed" "${committed/+9.3/\\-9.3}"
    refuses 1 "out of date" check_pages "$committed" "${committed/+9.3/−9.3}"
    refuses 1 "out of date" check_pages "$committed" "${committed/gains/loses}"
    refuses 1 "out of date" check_pages "$committed" "$committed" "${committed/gains/loses}"
}
