# shellcheck shell=bash
# Off the CPU, each_call.t takes only a few programs unless it is told otherwise.
[[ -z ${GPUARRAY_TEST_FULL:-} ]] || { echo "1..0 # SKIP each_call.t has run them all" && exit; }
GPUARRAY_TEST_FULL=1 exec "${top_builddir:?run this through make check}/t/faults/each_call.t"
