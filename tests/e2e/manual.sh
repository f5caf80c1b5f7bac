#!/bin/bash
# The manual's pages, as text.

# The anchors that GitHub gives a page's headings.
anchors() {
    sed -n '/^\x60\{3\}/,/^\x60\{3\}/d; s/^#\+ //p' "$1" | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\n-'
}

test_links_lead_somewhere() {
    local page link file checked=0
    for page in "$ROOT"/{README,CHANGELOG}.md "$ROOT"/docs/*.md; do
        while read -r link; do
            file=${link%%#*}
            file=$(dirname "$page")/${file:-$(basename "$page")}
            [ -e "$file" ] && { [[ $link != *#* ]] || grep -qxF -- "${link#*#}" <(anchors "$file"); } ||
                echo "$page: $link"
            checked=$((checked + 1))
        done < <(grep -oP '\]\(\K(?!https?:)[^) ]+(?=\))' "$page")
    done >broken
    [ ! -s broken ] || fail "broken links: $(cat broken)"
    [ "$checked" -gt 100 ]
}

test_pages_that_the_code_names_exist() {
    local page
    grep -rhoI 'docs/[a-z-]*\.md' "$ROOT"/{src,python/dadl,bench,configs,experiments,paper} >pages
    while read -r page; do
        [ -e "$ROOT/$page" ] || fail "the code names $page, which is not there"
    done <pages
}
