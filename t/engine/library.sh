# shellcheck shell=bash
# The shared library as the loader sees it, and the benchmarks as a check of results.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

library=$top_builddir/.libs/libgpuarray.so

exports_are_the_declarations() {
    diff <(nm -D --defined-only "$library" | awk '$2 != "A" { sub(/@.*/, "", $3); print $3 }' | sort) \
        <(cat "$top_srcdir"/{,lib/legacy/}include/gpuarray/*.h | grep -v '^#' | tr '\n' ' ' |
            grep -oE '(GPA_API|GPUARRAY_PUBLIC) [A-Za-z0-9_ *]*\(' | grep -oE '\w+\($' |
            tr -d '(' | sort)
}

# Before glibc 2.34, libdl and libpthread are parts of the C library with names of their own.
needs_only_the_c_library() {
    ! readelf -d "$library" | grep NEEDED | grep -vE '\[(lib(c|m|dl|pthread|[a-z]+san)\.so|ld-linux)'
}

if [[ -e $library ]]; then
    check "the library exports exactly what the headers declare" exports_are_the_declarations
    check "the library needs only libc and libm" needs_only_the_c_library
    check "the soname is libgpuarray.so.3" prints "[libgpuarray.so.3]" readelf -d "$library"
else
    skip "the shared library" "only the static library was built"
fi
check "every benchmark workload gives right results" \
    prints matmul env GPUARRAY_DEVICE=cpu "$top_builddir/bench/bench" --small

done_testing
