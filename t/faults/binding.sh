#!/bin/bash
# Runs binding_trials.py with libc.c in front of the C library.
faults=${top_builddir:?run this through make check}/t/faults/.libs/libfaults.so

if [[ ! ${PYTHON-} || ! -e $faults ]] || nm -D "$faults" | grep -q '__.san_init' ||
    ! "$PYTHON" -c "import numpy" 2>/dev/null; then
    echo "1..0 # SKIP it needs the Python package with no sanitizer, and NumPy"
    exit
fi
export PYTHONPATH=$top_builddir/python PYTHONDONTWRITEBYTECODE=1
LD_PRELOAD=$faults exec "$PYTHON" "${top_srcdir:?}/t/faults/binding_trials.py"
