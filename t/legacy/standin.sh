#!/bin/bash
# The 0.7 API on the stand-in CUDA driver, where NVRTC compiles each kernel and nothing runs it.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
need_module cuda

unset CUDA_VISIBLE_DEVICES
standin=$(realpath "$top_builddir/t/modules/standin/.libs")
export LD_LIBRARY_PATH=$standin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export GPUARRAY_TEST_DEVICES=cuda STANDIN_CUDA_BLOCKING=1

# calls_succeed PROGRAM: it runs to its end, and each call returns the code that it should.
calls_succeed() {
    local output
    output=$("$top_builddir/t/legacy/$1" 2>&1)
    echo "$output"
    [[ $output == *$'\n1..'* && $output != *" returned "* && $output != *"# SKIP"* ]]
}

# passes PROGRAM [TEST...]
passes() {
    ! "$top_builddir/t/legacy/$1" "${@:2}" 2>&1 | grep -vE '^(ok [^#]*|1\.\.[0-9]+)$'
}

check "whole kernels compile" calls_succeed kernels.t
check "elementwise kernels compile" calls_succeed elemwise.t
check "contexts open" calls_succeed contexts.t
check "the extensions work" passes cuda.t entering_nests_and_leaving_restores \
    a_context_and_a_buffer_are_made_from_the_callers_own another_process_opens_a_buffer
done_testing
