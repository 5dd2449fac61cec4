#!/bin/bash
# Real processes that disagree, leave, die or are late. The last of three is at fault.
# shellcheck source=t/comm/common.sh
. "${top_srcdir:?}/t/comm/common.sh"

# Below the ranks' own time limit, which therefore cannot be what ends them.
PATIENCE=60
failed="call: another rank failed"

# ends NAME MISHAP STATUS WORDS...: all of the words are printed, and no call of rank 0 or 1 passes.
ends() {
    check_with "$way" "$device, ${way/_/ }: $1" says "$3" "rank 0 $failed" "rank 1 $failed" \
        "rank 0 next: another rank failed: barrier: the communicator is broken" \
        "rank 0 read: no error" "${@:4}" -- "$way" 3 "$top_builddir/t/comm/mishaps" "$device" "$2"
}

disagreements() {
    local sum="calls all_reduce (sum) of float32 (2, 3)"
    ends "another dtype is named" dtype 0 "$sum" "rank 2 calls all_reduce (sum) of int32 (2, 3)"
    ends "another shape of the same size" shape 0 "rank 2 calls all_reduce (sum) of float32 (3, 2)"
    ends "another reduction" reduction 0 "$sum" "rank 2 calls all_reduce (max)"
    ends "another root" root 0 "rank 2 calls broadcast of float32 (2, 3) with root 1"
    ends "another collective" operation 0 "$sum" "rank 2 calls barrier"
    ends "two sends to each other" senders 0 "rank 0 calls send" "rank 2 calls send"
    ends "a target that the message does not fit" target 0 "rank 2 calls send of float32 (3,)" \
        "rank 0 calls receive into float32 (2, 3)"
}

for device in $(test_devices); do
    # Ranks agree in the same way on every device, and starting them on one is slow.
    [[ $device == opencl* && $GPUARRAY_TEST_FULL != 1 ]] && continue
    can_join "$device" "$device: failures" || continue
    for way in by_id by_mpirun; do
        [[ $device/$way == cpu/by_id || $GPUARRAY_TEST_FULL == 1 ]] && disagreements
        ends "a send among collectives" message 0 "rank 2 calls send"
        ends "a rank that exits is missed at once" leaves 0 "rank 2 has left"
    done

    way=by_id
    ends "a rank that is killed is missed at once" dies 137 "rank 2 has left"
    ends "a late rank is named" late 0 "rank 2 did not answer within 0.5 s" "rank 2 $failed"
    ends "an abort ends a wait, and tells the others" aborted 0 "broken: it was aborted"

    # mpirun ends a job in which a rank dies, or leaves without finalizing MPI.
    way=by_mpirun
    ends "a late rank is named, and ends the job" late 1 "rank 2 did not answer within 0.5 s"
    check_with by_mpirun "$device, by mpirun: a rank that is killed ends the job" \
        says 137 "rank 2" -- by_mpirun 3 "$top_builddir/t/comm/mishaps" "$device" dies

    [[ $device == cuda* ]] || continue
    cancelled="rank 0 read: another rank failed: work of a communicator was cancelled"
    check "$device: work on the stream is cancelled when its peer dies" \
        says 137 "$cancelled" "rank 0 afterwards: no error" -- \
        by_id 2 "$top_builddir/t/comm/mishaps" "$device" dies_behind
    check "$device: and when it outlasts the limit" \
        says 0 "$cancelled" "within 0.5 s" "rank 0 afterwards: no error" -- \
        by_id 2 "$top_builddir/t/comm/mishaps" "$device" stays_behind
done

done_testing
