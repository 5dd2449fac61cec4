#!/bin/bash
# The tests of sorting on CUDA without the cuda-sort module, which otherwise takes each long vector.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?run this through make check}/t/modules/common.sh"

need_module cuda-sort
need_cuda
GPUARRAY_TEST_DEVICES=cuda with_modules cuda -- "$top_builddir/t/sort/sort.t"
