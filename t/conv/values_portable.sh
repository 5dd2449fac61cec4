#!/bin/bash
# The tests of convolutions on CUDA without cuDNN, which warn of that once.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?run this through make check}/t/modules/common.sh"

need_module cuda-blas
need_cuda
set -o pipefail
GPUARRAY_TEST_DEVICES=cuda with_modules cuda cuda-blas -- "$top_builddir/t/conv/values.t" 2>&1 |
    tee "$scratch/output" || exit
warnings=$(grep -c "does without cuDNN" "$scratch/output")
((warnings == 1)) || echo "Bail out! $warnings warnings of the missing cuDNN"
