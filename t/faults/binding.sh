#!/bin/bash
# Runs binding_trials.py with libc.c in front of the C library.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

faults=$top_builddir/t/faults/.libs/libfaults.so

if [[ ! ${PYTHON-} || ! -e $faults ]] || is_sanitized "$faults" ||
    ! "$PYTHON" -c "import numpy" 2>/dev/null; then
    echo "1..0 # SKIP it needs the Python package with no sanitizer, and NumPy"
    exit
fi
export PYTHONPATH=$top_builddir/python PYTHONDONTWRITEBYTECODE=1
LD_PRELOAD=$faults "$PYTHON" "$top_srcdir/t/faults/binding_trials.py"
