#!/bin/bash
# The installed Python package, as $PYTHON finds it. An empty PYTHON means that there is none.
# shellcheck source=t/install/common.sh disable=SC2154
. "$top_srcdir/t/install/common.sh"

if [[ ! ${PYTHON-} ]] || ! "$PYTHON" -c 'import numpy' 2>/dev/null; then
    echo "1..0 # SKIP PYTHON names no interpreter with NumPy"
    exit
fi
unset LD_LIBRARY_PATH

run_python() {
    "$PYTHON" -P -B -c "import gpuarray; $1"
}

has_every_file() {
    local site
    site=$(run_python 'print(gpuarray.__path__[0])')/.. && cd "$top_srcdir/python" || return
    find . -path ./backend -prune -o \( -name '*.py' -o -name '*.pyi' -o -name py.typed \) -print |
        (cd "$site" && xargs ls >/dev/null)
}

check 'the package has the version that pkg-config gives' \
    prints "$version" run_python 'print(gpuarray.__version__)'
check 'it finds the installed library without LD_LIBRARY_PATH' \
    prints "$(realpath "$libdir/libgpuarray.so.3")" run_python 'print(open("/proc/self/maps").read())'
check 'it has every source file and stub' has_every_file
check "it runs the README's example" "$top_srcdir/t/install/readme_example.sh" "$PYTHON"
done_testing
