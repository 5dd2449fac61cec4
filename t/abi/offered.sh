#!/bin/bash
# What the last release offered is still there: the ABI, constants, options and variables.
# With --record, it rewrites the two records from this build instead.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

export LC_ALL=C
library=$top_builddir/.libs/libgpuarray.so
abi=$top_srcdir/t/abi/libgpuarray.abi names=$top_srcdir/t/abi/names.txt

# The ABI has no macros, nor the enums that only name bits.
list_constants() {
    cat "$top_srcdir"/include/gpuarray/*.h | sed -nE \
        -e 's/^#define (GPA_\w*[A-Z0-9]|gpa_\w*[a-z])\b.*/macro \1/p' \
        -e 's/^ +(GPA_\w+ = [^,/]*[^,/ ]).*/constant \1/p'
}

list_options() {
    local command tool=$top_builddir/tools/gpuarray
    for command in $("$tool" --help | sed -n 's/^  \([a-z]\+\) .*/\1/p'); do
        "$tool" "$command" --help | grep -oE '(^| |\[)--?[a-z][a-z-]*' | sed "s/^[ []*/tool $command /"
        echo "tool $command"
    done
    cat "$top_srcdir"/configure.ac "$top_srcdir"/m4/gpa_*.m4 >"$scratch/ours"
    "$top_srcdir/configure" --help | sed -nE 's/^  --(with|enable)-([a-z]+)\b.*/\1 \2/p' |
        while read -r kind name; do
            ! grep -qF "[$name]" "$scratch/ours" || echo "configure --$kind-$name"
        done
    grep -rhoE --include='*.c' --include='*.py' '"GPUARRAY_[A-Z_]+"' "$top_srcdir"/{lib,python,tools} |
        sed 's/"//g; s/^/variable /'
}

list_names() {
    { list_constants && list_options; } | sort -u
}

describe_abi() {
    abidw --no-corpus-path --no-comp-dir-path --no-show-locs --short-locs --no-parameter-names \
        --no-elf-needed --type-id-style hash --exported-interfaces-only --drop-private-types \
        --headers-dir "$top_srcdir/include" --headers-dir "$top_srcdir/lib/legacy/include" "$library"
}

abi_is_kept() {
    describe_abi >"$scratch/now.abi" &&
        abidiff --no-added-syms --suppressions "$top_srcdir/t/abi/private.abignore" "$abi" "$scratch/now.abi"
}

# differ COLUMNS ADVICE: fails if comm shows a name in the one column that is left.
differ() {
    ! list_names | comm "$1" "$names" - | grep . || { echo "$2" && false; }
}

if [[ ${1-} == --record ]]; then
    describe_abi >"$abi" && list_names >"$names"
    exit
fi
if command -v abidiff >/dev/null && [[ $(uname -m) == x86_64 ]] &&
    readelf -p .comment -S "$library" 2>/dev/null | tr -d '\n' | grep -v clang | grep -q debug_info; then
    check "the ABI has only gained" abi_is_kept
else
    skip "the ABI has only gained" "it takes abidiff, and a shared library from GCC with -g on x86-64"
fi
check "no constant, option or variable is gone" differ -23 "Users rely on these."
check "each new one is on record" differ -13 "Run: make record-interface"
done_testing
