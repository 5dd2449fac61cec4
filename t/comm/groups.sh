#!/bin/bash
# collectives.t as each rank of larger groups, and communicators in a program that uses MPI itself.
# shellcheck source=t/comm/common.sh
. "${top_srcdir:?}/t/comm/common.sh"

# all_pass WAY COUNT DEVICE
all_pass() {
    local output
    output=$(GPUARRAY_TEST_DEVICES=$3 "$1" "$2" "$top_builddir/t/comm/collectives.t" 2>&1) &&
        [[ $output != *"not ok"* && $(grep -c '^1\.\.' <<<"$output") == "$2" ]] && return
    grep -v '^ok' <<<"$output"
    return 1
}

for device in $(test_devices); do
    can_join "$device" "$device: collectives" || continue
    for group in by_mpirun:{1,2,4} by_id:{1,3}; do
        way=${group%:*} count=${group#*:}
        # OpenCL's arrays move as the CPU's do, once they are on the host.
        [[ $device == opencl* && $count != 2 && $GPUARRAY_TEST_FULL != 1 ]] && continue
        check_with "$way" "$device: $count ranks, started ${way/_/ }, give the serial answers" \
            all_pass "$way" "$count" "$device"
    done
done

own=$top_builddir/t/comm/own_mpi
check_with by_mpirun "a program's own MPI and communicators are used, and left to it" \
    says 0 "rank 3: the halves sum to 4, all to 6" "rank 0: the halves sum to 2" \
    "MPI has not been initialized" "is not the handle of an MPI intracommunicator" \
    "MPI was initialized for its main thread alone" "MPI has been finalized" -- by_mpirun 4 "$own"
check_with by_mpirun "another MPI's launcher is noticed" \
    says 1 "2 processes were launched, but MPI finds this one alone" -- \
    with PMI_SIZE=2 PMI_RANK=0 OMPI_MCA_ess_singleton_isolated=1 \
    with_mpi "$top_builddir/t/comm/mishaps" cpu none
check "a launched process without the module names its package" \
    says 1 "libgpuarray3-mpi" -- \
    with PMIX_RANK=0 GPUARRAY_MODULE_PATH="$scratch" "$top_builddir/t/comm/mishaps" cpu none

done_testing
