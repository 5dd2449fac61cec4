# shellcheck shell=bash
# Starting ranks on this machine alone, as any user and on any number of cores.

# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"

export GPUARRAY_THREADS=1 OPENBLAS_NUM_THREADS=1 GPUARRAY_COMM_INTERFACE=lo NCCL_SOCKET_IFNAME=lo
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_btl_vader_single_copy_mechanism=none
export OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_plm_rsh_agent=false OMPI_MCA_mpi_yield_when_idle=1
export HWLOC_COMPONENTS=-gl,-opencl

# A hang ends as a failure.
PATIENCE=300

# by_mpirun COUNT COMMAND...
by_mpirun() {
    with_mpi timeout "$PATIENCE" mpirun --oversubscribe --bind-to none -n "$@"
}

# by_id COUNT COMMAND...: for a program that calls become_ranks().
by_id() {
    RANKS=$1 timeout "$PATIENCE" "${@:2}"
}

# check_with WAY NAME COMMAND...: `check`, or a skip if ranks cannot be started in that way.
check_with() {
    if [[ $1 == by_id ]] || { has_module host-mpi && mpirun --version 2>&1 | grep -q 'Open'; }; then
        check "${@:2}"
    else
        skip "$2" "it needs the host-mpi module and Open MPI's mpirun"
    fi
}

# can_join DEVICE NAME: false, with a skip, if the device's transport was not built.
can_join() {
    [[ $1 != cuda* ]] || has_module cuda-nccl && return
    skip "$2" "the cuda-nccl module was not built"
    false
}
