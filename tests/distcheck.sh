#!/bin/bash
# `make distcheck`: the last commit builds, installs and works with its sources gone.
# shellcheck source=tests/support/own-data.sh
. "$ROOT/tests/support/own-data.sh"

install_and_use() {
    make -C "$1" -j"$(nproc)" install PREFIX="$PWD/prefix"
    rm -rf "$1"
    works_installed "$PWD/prefix"
}

test_from_the_archive() {
    tar -xzf "$ARCHIVE"
    install_and_use "$(basename "$ARCHIVE" .tar.gz)"
}

test_from_a_clone() {
    git clone -q "file://$ROOT" clone
    install_and_use clone
}
