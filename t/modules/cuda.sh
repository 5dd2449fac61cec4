#!/bin/bash
# The CUDA modules on the stand-in driver, with the real NVRTC.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
need_module cuda

use_standins
driver=$standin/libcuda.so.1
major=$(configured GPI_CUDA_MAJOR)

# refuses NAME SETTING WORDS...: with the setting, opening "cuda" fails with all of the words.
refuses() {
    check "$1" says 1 "${@:3}" -- with "$2" use_device cuda
}

first_use_passes() {
    GPUARRAY_TEST_DEVICES=cuda "$top_builddir/t/faults/first_use.t" | grep '^ok 1'
}

check "a GPU is named as nvidia-smi names it" \
    says 0 "cuda1: Stand-in B, 0000:3c:00.0, GPU-01122334-4556-6778-899a-abbccddeef00" -- \
    with STANDIN_CUDA_GPUS=2 use_device cuda:1
check "an ordinal past the last lists the GPUs that exist" \
    says 1 "no device cuda2" "cuda0 (Stand-in A), cuda1 (Stand-in B)" -- \
    with STANDIN_CUDA_GPUS=2 use_device cuda2
check "info gives each GPU's identity, and the NVRTC built against and loaded" \
    says 0 "Default device: cuda0" "cuda1: Stand-in B" "PCI id         0000:3c:00.0" \
    "UUID           GPU-01122334-4556-6778-899a-abbccddeef00" "built against  CUDA $major." \
    "running with   NVRTC $major." /libnvrtc.so -- with STANDIN_CUDA_GPUS=2 gpuarray_with cuda -- info
check "info gives the reason and the fix for a driver that does not start" \
    says 0 "problem        $driver" "does not match" reboot -- \
    with STANDIN_CUDA_INIT=803 gpuarray_with cuda -- info
check "auto says why it passes over a GPU" \
    says 0 "using the CPU; cuda0 does not open" "exclusive mode" "Default device: cpu" -- \
    with STANDIN_CUDA_MODE=3 gpuarray_with cuda -- info
check "a lack of host memory does not hide a GPU from auto" \
    first_use_passes
check "selftest notices kernels that compute nothing" \
    says 1 "FAIL  cuda0      kernels      selftest: a fused sum gave a wrong result" -- \
    gpuarray_with cuda -- selftest

# The loader stops at a file that is no library, so this hides a real driver too.
mkdir "$scratch/none" && touch "$scratch/none/libcuda.so.1"
refuses "no driver" LD_LIBRARY_PATH="$scratch/none:$LD_LIBRARY_PATH" \
    "no NVIDIA driver could be loaded" libcuda.so.1 "Install it"
make_library "$scratch/other/libcuda.so.1" "int unrelated;"
refuses "a library that is not a driver" LD_LIBRARY_PATH="$scratch/other:$LD_LIBRARY_PATH" \
    "other/libcuda.so.1 lacks cu" Reinstall
refuses "the toolkit's stub" STANDIN_CUDA_INIT=34 "$driver" "link-time stub" LD_LIBRARY_PATH
refuses "a driver older than the toolkit" STANDIN_CUDA_VERSION=11080 \
    "$driver" "supports CUDA 11.8, which is older than the CUDA $major." "Upgrade the driver"
check "a driver of the toolkit's major version is new enough" \
    with STANDIN_CUDA_VERSION="${major}000" use_device cuda
refuses "a driver that does not match the kernel module" STANDIN_CUDA_INIT=803 \
    "$driver" "does not match the NVIDIA kernel module" reboot
refuses "a compatibility driver on a GPU without support" STANDIN_CUDA_INIT=804 \
    "$driver" forward-compatibility "Remove the cuda-compat package"
refuses "a missing fabric manager" STANDIN_CUDA_INIT=802 "$driver" nvidia-fabricmanager
refuses "any other failure to start" STANDIN_CUDA_INIT=999 "$driver" "did not start" 999
refuses "no GPU" STANDIN_CUDA_GPUS=0 "$driver" "finds no GPU"
refuses "a hidden GPU" CUDA_VISIBLE_DEVICES=-1 'CUDA_VISIBLE_DEVICES="-1"' "this machine has"
refuses "a GPU that is busy in exclusive mode" STANDIN_CUDA_MODE=3 \
    "cuda0 (Stand-in A) is in exclusive mode" "nvidia-smi -c DEFAULT" "these devices: cuda0"
refuses "a GPU that prohibits computing" STANDIN_CUDA_MODE=2 "prohibit computing"
refuses "a GPU older than NVRTC" STANDIN_CUDA_CAPABILITY=30 \
    "compute capability 3.0" "NVRTC $major." "an older toolkit"
check "running out of memory names the GPU and its size" \
    says 1 "out of memory on cuda0" 67108864 -- \
    with STANDIN_CUDA_MEMORY=64 use_device cuda 10000000

check "a GPU that NVRTC knows gets a cubin" \
    says 0 "loading a cubin" -- with STANDIN_CUDA_TRACE=1 use_device cuda

# In PTX, .rn forbids the driver to fuse a product and a sum, and flushing would show as .ftz.
check "a GPU newer than NVRTC gets PTX, with IEEE arithmetic" \
    says 0 "loading PTX" mul.rn.f32 add.rn.f32 div.rn.f32 -- \
    with STANDIN_CUDA_TRACE=1 STANDIN_CUDA_CAPABILITY=990 use_device cuda

# fake_nvrtc FOLDER MAJOR: a library that, preloaded, is taken for NVRTC MAJOR.99.
fake_nvrtc() {
    make_library "$scratch/$1/libfake.so" "int nvrtcVersion(int *a, int *b) { *a = $2; *b = 99; return 0; }"
}
fake_nvrtc alone "$major"
refuses "NVRTC without its builtins" LD_PRELOAD="$scratch/alone/libfake.so" \
    alone/libfake.so "cannot compile without libnvrtc-builtins.so.$major.99"
fake_nvrtc whole "$major"
make_library "$scratch/whole/libnvrtc-builtins.so.$major.99" "int builtins;"
check "NVRTC's builtins are found beside it" \
    says 1 "finds no GPU" -- \
    with LD_PRELOAD="$scratch/whole/libfake.so" STANDIN_CUDA_GPUS=0 use_device cuda
mkdir "$scratch/linked" && ln -s ../alone/libfake.so "$scratch/linked"
cp "$scratch"/whole/libnvrtc-* "$scratch/linked"
check "or beside the link by which it was loaded" \
    says 1 "finds no GPU" -- \
    with LD_PRELOAD="$scratch/linked/libfake.so" STANDIN_CUDA_GPUS=0 use_device cuda
fake_nvrtc old 11
refuses "an NVRTC of another major version" LD_PRELOAD="$scratch/old/libfake.so" \
    "NVRTC 11.99" old/libfake.so "built with CUDA $major"

# passes PROGRAM [TEST...]: a C test, on two stand-in GPUs, runs some tests and fails none.
passes() {
    local output
    output=$(GPUARRAY_TEST_DEVICES=cuda STANDIN_CUDA_GPUS=2 "$top_builddir/t/modules/$1" "${@:2}" 2>&1) &&
        [[ $output == *"ok 1 "* && $output != *"not ok"* && $output != *"two CUDA GPUs"* ]]
    local status=$?
    echo "$output"
    return $status
}

check "copies, streams and contexts behave" passes backend.t
check "large copies are staged" says 0 "pinning memory" -- \
    with STANDIN_CUDA_TRACE=1 passes backend.t copies_of_any_size_arrive_whole
check "large copies arrive without pinned memory" \
    with STANDIN_CUDA_PINNING=0 passes backend.t copies_of_any_size_arrive_whole

if has_module cuda-blas; then
    check "matrix products reach cuBLAS in its own layout" passes blas.t
else
    skip "cuBLAS" "the cuda-blas module was not built"
fi

done_testing
