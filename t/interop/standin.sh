#!/bin/bash
# Interop on the stand-in CUDA driver, which copies memory but runs no kernel.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
need_module cuda

unset CUDA_VISIBLE_DEVICES
standin=$(realpath "$top_builddir/t/modules/standin/.libs")
export LD_LIBRARY_PATH=$standin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
export GPUARRAY_TEST_DEVICES=cuda STANDIN_CUDA_GPUS=2

# passes PROGRAM [TEST...]: it runs to its end and skips nothing, and only those tests may fail,
# which look at a kernel's result.
passes() {
    local output
    output=$("$top_builddir/t/interop/$1" 2>&1)
    echo "$output"
    [[ $output == *$'\n1..'* && $output != *"# SKIP"* ]] &&
        ! grep '^not ok' <<<"$output" | grep -qvFf <(printf '%s\n' "${@:2}" "no test")
}

check "events" passes event.t only_a_timed_event_starts_pending_arrays
check "pinned memory" passes pinned.t the_devices_side_may_be_any_view \
    earlier_readers_keep_the_old_values a_bad_index_does_not_reach_the_host
check "wrapped memory" passes wrap.t strides_of_either_sign_reach_the_owners_elements \
    an_address_needs_only_its_elements_alignment results_do_not_see_the_owners_later_writes \
    overlap_between_storages_gives_the_eager_result
check "DLPack" passes dlpack.t pending_empty_and_zero_dimensional_arrays_go_round \
    a_copy_is_marked_and_is_the_consumers_own
check "the driver's own context" passes native.t
check "memory shared between processes" passes ipc.t
check "a refusal to pin names the size" says 0 "empty_pinned: CUDA cannot pin 16 bytes" -- \
    with STANDIN_CUDA_PINNING=0 "$top_builddir/t/interop/pinned.t" views_of_one_pinned_array_may_overlap

done_testing
