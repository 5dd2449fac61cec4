#!/bin/bash
# Usage: run.sh FILE
#
# Runs a pytest file on the package in the build tree, and prints TAP. `make check` calls it.
if [[ ! ${PYTHON-} ]]; then
    echo "1..0 # SKIP configure did not build the Python package"
    exit
fi
export PYTHONPATH=${top_builddir:?}/python${PYTHONPATH:+:$PYTHONPATH} PYTHONDONTWRITEBYTECODE=1
export HYPOTHESIS_STORAGE_DIRECTORY=$top_builddir/t/cache/hypothesis
# The interpreter has no sanitizer of its own, and does not free everything at exit.
if [[ ${PYTHON_PRELOAD-} ]]; then
    export LD_PRELOAD=$PYTHON_PRELOAD PYTHONMALLOC=malloc ASAN_OPTIONS=$ASAN_OPTIONS:detect_leaks=0
fi
exec "$PYTHON" "${top_srcdir:?}/t/python/run_as_tap.py" "$@"
