# shellcheck shell=bash
# The CPU back end at other thread counts, and with each of its instruction sets.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

same_bits_with() {
    local one many
    one=$(GPUARRAY_THREADS=1 "$top_builddir/t/engine/digest") &&
        many=$(GPUARRAY_THREADS=$1 "$top_builddir/t/engine/digest") &&
        diff <(echo "$one") <(echo "$many")
}

# passes_with ISA TEST
passes_with() {
    local output
    output=$(GPUARRAY_CPU_ISA=$1 GPUARRAY_TEST_DEVICES=cpu "$top_builddir/t/values/$2.t") || return
    echo "$output"
    [[ $output == *"ok 1 "* && $output != *"not ok"* ]]
}

for threads in 2 7; do
    check "sums have the same bits on $threads threads as on one" same_bits_with "$threads"
done
check "a bad thread count is reported" \
    prints 'GPUARRAY_THREADS is "0"' env GPUARRAY_THREADS=0 "$top_builddir/t/engine/digest"

for isa in baseline avx2; do
    for test in ops_real ops_integer ops_complex casts reduce_dtypes reduce_special; do
        check "$test passes with at most $isa" passes_with "$isa" "$test"
    done
done

done_testing
