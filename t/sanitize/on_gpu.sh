#!/bin/bash
# on_gpu.sh TOOL PROGRAM...: runs a test under one of compute-sanitizer's tools.
tool=$1
shift

# Each test is the child of libtool's script, and some never open the driver. Each process of a
# parallel run takes a port.
options=(--tool "$tool" --error-exitcode 1 --target-processes all --require-cuda-init no
    --launch-timeout 0 --max-connections 256)

# The pool would hide an array's bounds, and which of its elements were never written.
case $tool in
memcheck)
    export GPUARRAY_POOL=0
    # Many tests make the driver return errors on purpose.
    options+=(--padding 256 --report-api-errors no)
    ;;
initcheck) export GPUARRAY_POOL=0 ;;
esac
exec compute-sanitizer "${options[@]}" "$@"
