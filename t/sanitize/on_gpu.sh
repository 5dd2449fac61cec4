#!/bin/bash
# on_gpu.sh TOOL PROGRAM...: runs a test under one of compute-sanitizer's tools.
here=${0%/*} tool=$1
shift

# Each test is the child of libtool's script, and some never open the driver. Each process of a
# parallel run takes a port.
options=(--tool "$tool" --error-exitcode 1 --target-processes all --require-cuda-init no
    --launch-timeout 600 --max-connections 256)

# The pool would hide an array's bounds, and which of its elements were never written.
case $tool in
memcheck)
    export GPUARRAY_POOL=0
    # Many tests make the driver return errors on purpose.
    options+=(--padding 256 --report-api-errors no)
    ;;
initcheck)
    export GPUARRAY_POOL=0
    options+=(--suppressions "$here/unwritten.xml")
    ;;
racecheck)
    # A race in shared memory is within one kernel, and NVIDIA's would take most of the time.
    options+=(--kernel-name kernel_substring=gpa_)
    ;;
esac

GPUARRAY_TEST_SKIP+=$(awk -v tool="$tool" '!/^#/ && index($1, tool) { printf " %s", $2 }' \
    "$here/left_out.txt")
export GPUARRAY_TEST_SKIP

# The tool itself crashes at some starts. It then leaves the test waiting for it and holding our
# output open, so each start has a process group to end. A test's own crash gives status 11.
set -m
trap 'kill -KILL -- "-$!" 2>/dev/null' EXIT
for _ in 1 2 3 4 5; do
    compute-sanitizer "${options[@]}" "$@" </dev/null &
    wait $!
    status=$?
    ((status == 128 + 11)) || break
    kill -KILL -- "-$!" 2>/dev/null
done
exit "$status"
