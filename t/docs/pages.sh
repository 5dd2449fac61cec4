#!/bin/bash
# The manual as a whole, and its one complete C program.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

every_c_sample_is_included() {
    local sample
    for sample in "$top_builddir"/t/docs/samples/*.inc; do
        grep -qF "samples/${sample##*/}" "$top_srcdir"/t/docs/*.c || ! echo "no test has $sample" || return
    done
}

the_readme_lists_every_page() {
    local page
    for page in "$top_srcdir"/docs/*.md; do
        grep -qF "(docs/${page##*/})" "$top_srcdir/README.md" || ! echo "it lacks $page" || return
    done
}

check "the tutorial's program finds the weights" \
    prints "1.000 -2.000 3.000" env GPUARRAY_DEVICE=cpu "$top_builddir/t/docs/tutorial"
check "every C sample is in a test" every_c_sample_is_included
check "the README lists every page" the_readme_lists_every_page
done_testing
