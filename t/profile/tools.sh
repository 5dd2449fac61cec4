#!/bin/bash
# An unmodified program under GPUARRAY_PROFILE and under an NVTX tool. CUDA has the stand-in driver.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"

kernel="map over (16,), 1 read, 3 written: multiply add divide"

# leaves_a_trace DEVICE
leaves_a_trace() {
    with GPUARRAY_PROFILE="$scratch/$1-%p.json" use_device "$1" &&
        grep -F '"cat":"fused"' "$scratch/$1"-[0-9]*.json | grep -F ' multiply add divide"'
}

check "GPUARRAY_PROFILE leaves a trace" leaves_a_trace cpu
check "a trace that cannot be written is a warning" \
    says 0 "GPUARRAY_PROFILE" /dev/null/trace -- with GPUARRAY_PROFILE=/dev/null/trace use_device cpu

if has_module cuda; then
    use_standins
    check "GPUARRAY_PROFILE leaves a trace on CUDA" leaves_a_trace cuda
else
    skip "GPUARRAY_PROFILE on CUDA" "the cuda module was not built"
fi

if [[ $(configured HAVE_NVTX) ]]; then
    # shellcheck disable=SC2046 # The flags are several words.
    make_library "$scratch/tool.so" "$(<"$top_srcdir/t/profile/injection.c")" \
        $(sed -n 's/^CUDA_CFLAGS = //p' "$top_builddir/Makefile")
    check "an NVTX range names each kernel" says 0 "[gpuarray: $kernel :gpuarray]" \
        "[gpuarray: compiling :gpuarray]" -- \
        with NVTX_INJECTION64_PATH="$scratch/tool.so" use_device cuda
else
    skip "NVTX ranges" "the toolkit has no NVTX"
fi

done_testing
