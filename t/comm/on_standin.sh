#!/bin/bash
# NCCL work that never finishes, and copies between GPUs, on the stand-ins.
# shellcheck source=t/comm/common.sh
. "${top_srcdir:?}/t/comm/common.sh"
need_module cuda-nccl

use_standins
PATIENCE=60
cancelled="another rank failed: work of a communicator was cancelled, and its results are undefined"

# stalled HOW RANKS MISHAP
stalled() {
    STANDIN_NCCL_STALLS=$1 by_id "$2" "$top_builddir/t/comm/mishaps" cuda "$3"
}

check "work that finishes is left alone" \
    says 0 "rank 0 "{call,read,wait,next,afterwards}": no error" -- stalled 0 2 stalls
check "work that outlasts the limit fails every wait, until the communicator is released" \
    says 0 "call: no error" {read,wait}": $cancelled" "within 0.5 s" "the communicator is broken" \
    "afterwards: no error" -- stalled 1 1 stalls
check "a release does not hide a failure that nobody has heard of" \
    says 0 "read: $cancelled" "afterwards: no error" -- stalled 1 1 unread
check "an error that NCCL finds later cancels the work at once" \
    says 0 "read: $cancelled: NCCL failed while moving data" -- stalled 2 1 none
check "so does the death of a peer, which NCCL may never notice" \
    says 137 "rank 0 read: $cancelled: rank 1 has left" -- stalled 1 2 dies_after_agreeing
check_with by_mpirun "a rank on CUDA and one on the CPU are told that they do not mix" \
    says 1 "rank 0 calls join without CUDA" "rank 1 calls join on CUDA" -- \
    by_mpirun 1 "$top_builddir/t/comm/mishaps" cpu none : -n 1 "$top_builddir/t/comm/mishaps" cuda none

copies_pass() {
    STANDIN_CUDA_GPUS=2 GPUARRAY_TEST_DEVICES=cuda "$top_builddir/t/comm/contexts.t" \
        copies_reach_every_other_device | grep '^ok 1'
}
check "arrays are copied between two GPUs" copies_pass

done_testing
