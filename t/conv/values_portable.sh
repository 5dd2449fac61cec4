#!/bin/bash
# The tests of convolutions on CUDA without cuDNN.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?run this through make check}/t/modules/common.sh"

need_module cuda-blas
need_cuda
GPUARRAY_TEST_DEVICES=cuda with_modules cuda cuda-blas -- "$top_builddir/t/conv/values.t"
