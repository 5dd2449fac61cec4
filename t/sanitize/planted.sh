#!/bin/bash
# With our options and suppressions, each tool of compute-sanitizer still fails a faulty kernel.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

# finds TOOL MISTAKE WORDS
finds() {
    fails_with "$3" bash "$top_srcdir/t/sanitize/on_gpu.sh" "$1" "$top_builddir/t/sanitize/planted" "$2"
}

check "memcheck finds a write of one element too many" finds memcheck overrun "Invalid __global__ write"
check "initcheck finds a read of an empty array" finds initcheck unwritten "Uninitialized __global__"
check "racecheck finds a missing barrier" finds racecheck race "Race reported"
done_testing
