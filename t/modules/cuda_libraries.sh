#!/bin/bash
# selftest through cuBLAS, cuDNN and NCCL, and the copies of them that a process may already have.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
need_module cuda

use_standins
major=$(configured GPI_CUDA_MAJOR)

# reports NAME MODULE SETTING WORDS...: with the setting, selftest's line for the module has all of
# the words.
reports() {
    if has_module "$2"; then
        check "$1" says 0 "${@:4}" -- with "$3" line_for "$2"
    else
        skip "$1" "the $2 module was not built"
    fi
}

# The exit status says nothing here, since the stand-in driver runs no kernel.
line_for() {
    GPUARRAY_DEVICE=cuda gpuarray_with cuda "$1" -- selftest | grep "^[^ ]*  *[^ ]*  *$1 "
}

ok="ok    cuda0" failed="FAIL  cuda0" unusable="FAIL  -"

reports "another cuBLAS of our major version multiplies" cuda-blas STANDIN_CUBLAS_MAJOR="$major" \
    "$ok" "cuBLAS $major.0.0 ($standin/libcublas.so"
reports "a cuBLAS of another major version is named beside ours" cuda-blas STANDIN_CUBLAS_MAJOR=11 \
    "$unusable" "cuBLAS 11.0.0 ($standin/libcublas.so" "built with cuBLAS $major." \
    "($(configured GPI_CUBLAS_FILE))"
reports "the portable kernel does not cover for a cuBLAS that declines" cuda-blas \
    STANDIN_CUBLAS_DECLINES=1 "$failed" "cuBLAS has no such matrix product"

reports "cuDNN convolves" cuda-dnn STANDIN_CUDNN_AHEAD=0 "$ok" "for CUDA $major ($standin/libcudnn.so.9"
reports "so does a later cuDNN 9" cuda-dnn STANDIN_CUDNN_AHEAD=1 "$ok"
reports "and an earlier one" cuda-dnn STANDIN_CUDNN_AHEAD=-1 "$ok"
reports "a cuDNN for another CUDA is named beside ours" cuda-dnn STANDIN_CUDNN_CUDA=11080 \
    "$unusable" "for CUDA 11 ($standin/libcudnn.so.9" "built with cuDNN 9." \
    "($(configured GPI_CUDNN_FILE)) and CUDA $major."
reports "matrix products do not cover for a cuDNN that declines" cuda-dnn STANDIN_CUDNN_DECLINES=1 \
    "$failed" "cuDNN has no algorithm"
reports "a cuDNN that does not start gives its reason" cuda-dnn STANDIN_CUDNN_STARTS=0 \
    "$failed" "cuDNN failed while starting" "the stand-in refuses"

make_library "$scratch/libcudnn.so.8" "long cudnnGetVersion(void) { return 8907; }" -Wl,--default-symver
reports "a cuDNN 8 in the process is left alone" cuda-dnn LD_PRELOAD="$scratch/libcudnn.so.8" \
    "$ok" "($standin/libcudnn.so.9"

# The loader stops at a file that is no library, so this hides the real one.
mkdir "$scratch/parts" && touch "$scratch/parts/libcudnn_ops.so.9"
reports "a cuDNN without its parts is refused before it can abort" cuda-dnn \
    LD_LIBRARY_PATH="$scratch/parts:$LD_LIBRARY_PATH" "$unusable" "cannot run without libcudnn_ops.so.9"

reports "the oldest NCCL that we accept sums" cuda-nccl STANDIN_NCCL_VERSION=21602 \
    "$ok" "NCCL 2.16.2 ($standin/libnccl.so.2"
reports "an older NCCL is named beside ours" cuda-nccl STANDIN_NCCL_VERSION=2708 \
    "$unusable" "NCCL 2.7.8 ($standin/libnccl.so.2" "($(configured GPI_NCCL_FILE))"
reports "a sum that misses one element is noticed" cuda-nccl STANDIN_NCCL_DROPS=1 \
    "$failed" "wrong result: element 1072 is 0"

done_testing
