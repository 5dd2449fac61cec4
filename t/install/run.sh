#!/bin/bash
# Tests the gpuarray that pkg-config, the loader and PATH find, and fails if any test does. It needs
# no build tree, so it serves both `make installcheck` and installed packages.
set -uo pipefail

top_srcdir=$(realpath "$(dirname "$0")/../..")
export top_srcdir top_builddir=/nonexistent

status=0
for name in files downstream python; do
    echo "# t/install/$name.sh"
    bash "$top_srcdir/t/install/$name.sh" |
        awk '{ print } /^not ok/ { failed = 1 } /^1\.\./ { ended = 1 } END { exit failed || !ended }' ||
        status=1
done
exit "$status"
