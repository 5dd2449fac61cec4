#!/bin/bash
# Convolutions where cuDNN, or BLAS, is not installed.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"

# warns_once WORDS PROGRAM DEVICE MODULE...: with only those modules, the tests pass and warn once.
warns_once() {
    local output
    output=$(GPUARRAY_TEST_DEVICES=$3 with_modules "${@:4}" -- "$top_builddir/t/conv/$2" 2>&1)
    echo "$output"
    grep -q '^ok' <<<"$output" && ! grep -q '^not ok' <<<"$output" && (($(grep -c "$1" <<<"$output") == 1))
}

check "the CPU does without BLAS" warns_once "uses a portable kernel" values.t cpu
check "and keeps to its limit on memory" warns_once "uses a portable kernel" memory.t cpu

if has_module cuda-blas; then
    use_standins
    check "the warning names the package" \
        warns_once "does without cuDNN.*libgpuarray3-cudnn" compiles cuda cuda cuda-blas
else
    skip "the warning names the package" "the cuda-blas module was not built"
fi
done_testing
