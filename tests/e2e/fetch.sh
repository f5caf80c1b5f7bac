#!/bin/bash
# data-fetch/fetch, against a server on the loopback address.

# Serves served/good.txt and served/wrong.txt at $URL.
serve() {
    mkdir served
    seq 1000 >served/good.txt
    seq 999 >served/wrong.txt
    cp "$ROOT/tests/support/serve.lua" served/
    (cd served && exec socat -d -d -lf ../socat.log TCP4-LISTEN:0,bind=127.0.0.1,fork EXEC:"lua5.4 serve.lua") &
    # shellcheck disable=SC2064 # the server's number is wanted now
    trap "kill $!" EXIT
    for _ in {1..200}; do grep -qs 'listening on' socat.log || sleep 0.05; done
    URL=http://127.0.0.1:$(sed -n '1s/.*listening on.*://p' socat.log)
    export no_proxy=127.0.0.1 DATA=$PWD/data DATA_MIRROR=
}

# manifest PATH...: one file, with these addresses.
manifest() {
    cp "$ROOT/data-fetch/fetch" .
    printf 'dataset toy\ncredit the tests\nterms none\nfile x.txt %s\n' \
        "$(sha256sum <served/good.txt | cut -d' ' -f1)" >manifest
    printf '  url %s\n' "${@/#/$URL}" >>manifest
}

nothing_was_left() { test -z "$(find data -mindepth 1 ! -name '*.lock')"; }

test_a_good_file_is_fetched_once_and_checked_each_time() {
    serve
    manifest /good.txt
    ./fetch toy
    ./fetch toy
    cmp data/toy/x.txt served/good.txt
    test "$(cat served/requests)" = /good.txt
    echo more >>data/toy/x.txt
    refuses 1 "x.txt is damaged" ./fetch toy
}

test_a_wrong_checksum_is_refused() {
    serve
    manifest /wrong.txt
    refuses 1 "wrong checksum" ./fetch toy
    contains refused.err DATA_MIRROR
    nothing_was_left
}

test_a_cut_transfer_is_tried_again_and_never_kept() {
    serve
    manifest /cut/good.txt
    refuses 1 "could not get toy/x.txt" ./fetch toy
    test "$(wc -l <served/requests)" = 3
    nothing_was_left
}

test_a_dropped_connection_is_tried_again() {
    serve
    manifest /drop/good.txt
    ./fetch toy
    cmp data/toy/x.txt served/good.txt
    test "$(wc -l <served/requests)" = 2
}

test_a_busy_server_is_given_the_time_that_it_asks_for() {
    serve
    manifest /busy/good.txt
    ./fetch toy
    cmp data/toy/x.txt served/good.txt
    test "$(wc -l <served/requests)" = 2
}

test_a_missing_page_leads_to_the_next_address() {
    serve
    manifest /absent.txt /good.txt
    ./fetch toy
    cmp data/toy/x.txt served/good.txt
    test "$(xargs <served/requests)" = "/absent.txt /good.txt"
}

test_the_mirror_comes_first_unless_it_is_wrong() {
    serve
    manifest /good.txt
    mkdir -p mirror/toy
    cp served/good.txt mirror/toy/x.txt
    DATA_MIRROR=mirror ./fetch toy
    test ! -e served/requests
    rm -r data/toy
    cp served/wrong.txt mirror/toy/x.txt
    DATA_MIRROR=mirror ./fetch toy
    cmp data/toy/x.txt served/good.txt
}
