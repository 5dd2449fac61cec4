#!/bin/bash
# The classifier example learns under mpirun what it learns as one process.
# shellcheck source=t/comm/common.sh
. "${top_srcdir:?}/t/comm/common.sh"

# Batches of 41 do not divide among the ranks, and leave a last one of 3, which some get none of.
classifier=("$top_builddir/examples/classifier" --epochs 3 --batch 41 --hidden 32 --rate 0.01)

# figures COMMAND...: each epoch's loss, then the accuracy.
figures() {
    "$@" | tee "$scratch/output" | sed -n 's/.*: loss \([0-9.]*\),.*/\1/p; s/^test accuracy: \([0-9.]*\).*/\1/p'
}

# matches DEVICE COUNT: the figures differ by no more than one in the last place printed. Ranks that
# share a GPU must seem to NCCL to be on different machines.
matches() {
    local alone together
    alone=$(figures "${classifier[@]}" --device "$1")
    # shellcheck disable=SC2016
    together=$(figures by_mpirun "$2" bash -c 'NCCL_HOSTID=process-$$ NCCL_IB_DISABLE=1 exec "$@"' - \
        "${classifier[@]}" --device "${1/%cuda/cuda0}")
    cat "$scratch/output"
    grep -q "^ranks: $2," "$scratch/output" &&
        paste <(echo "$alone") <(echo "$together") | awk '
            { print; if (NF != 2 || $1 - $2 > 0.00011 || $2 - $1 > 0.00011) wrong = 1 }
            END { exit wrong || NR != 4 || $1 < 90 }'
}

for device in $(test_devices); do
    # Each rank would compile every kernel.
    [[ $device == opencl* && $GPUARRAY_TEST_FULL != 1 ]] && continue
    can_join "$device" "$device: training" || continue
    for count in 2 4; do
        check_with by_mpirun "$device: $count ranks match one process" matches "$device" "$count"
    done
done

done_testing
