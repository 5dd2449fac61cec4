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
exec "$PYTHON" "${top_srcdir:?}/t/python/run_as_tap.py" "$@"
