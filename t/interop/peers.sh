#!/bin/bash
# DLPack tensors and .npz archives, exchanged with whichever of NumPy, PyTorch and CuPy are there.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

library=$top_builddir/.libs/libgpuarray.so

if [[ ! -e $library ]] || is_sanitized "$library"; then
    echo "1..0 # SKIP Python needs a shared library that has no sanitizer"
elif ! python3 -c 'import numpy, sys; sys.exit(numpy.lib.NumpyVersion(numpy.__version__) < "2.1.0")' \
    2>/dev/null; then
    echo "1..0 # SKIP there is no NumPy 2.1 or later"
else
    python3 "$top_srcdir/t/interop/exchange.py" "$library"
fi
