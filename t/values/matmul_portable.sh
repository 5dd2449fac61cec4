#!/bin/bash
# The tests of matrix products, with the back ends' modules installed but none of the BLAS ones.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?run this through make check}/t/modules/common.sh"

with_modules cuda opencl -- "$top_builddir/t/values/matmul.t"
