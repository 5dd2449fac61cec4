#!/bin/bash
# Module files that cannot be used, each of which has a reason and a fix of its own.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"

export GPUARRAY_MODULE_PATH=$scratch
module=$scratch/cuda.so
abi=$(sed -n 's/^#define GPI_MODULE_ABI //p' "$top_srcdir/lib/core/module_abi.h")

# refuses NAME WORDS...
refuses() {
    check "$1" says 1 "${@:2}" -- use_device cuda
}

refuses "a module that is not installed" "no cuda.so in $scratch" libgpuarray3-cuda --with-cuda

make_library "$scratch/libnode.so" '#include <fcntl.h>
    #include <string.h>
    #include <unistd.h>
    int access(const char *path, int mode)
    {
        return strcmp(path, "/dev/nvidiactl") == 0 ? 0 : faccessat(AT_FDCWD, path, mode, 0);
    }'
check "auto sees a GPU without its module, and names the package" \
    says 0 "using the CPU; an NVIDIA GPU is present, but" libgpuarray3-cuda -- \
    with LD_PRELOAD="$scratch/libnode.so" use_device auto

make_library "$module" "int gpuarray_module = $((abi + 1));"
refuses "a module of another release" "$module has module ABI $((abi + 1)), but this library has $abi"

make_library "$module" "struct { int abi; char *name; } gpuarray_module = {$abi, \"opencl\"};"
refuses "another module under its name" "$module is not gpuarray's cuda module" libgpuarray3-cuda

vendor=$scratch/libvendor.so.1
# make_vendor VERSION: its symbols have that version.
make_vendor() {
    echo "$1 { *; };" >"$scratch/versions"
    make_library "$vendor" "int vendor;" -Wl,--version-script="$scratch/versions"
}
make_vendor VENDOR_2
make_library "$module" "extern int vendor; int *used = &vendor;" "$vendor" -Wl,-rpath,"$scratch"
make_vendor VENDOR_1
refuses "a dependency that is too old" "$module does not load" "$vendor" VENDOR_2 LD_PRELOAD

# The module gets past its dependency only with the chosen copy, and is then found to be no module.
chosen=$scratch/chosen/libvendor.so.1
make_library "$chosen" "int vendor;" -Wl,--version-script=<(echo "VENDOR_2 { *; };")
check "a preloaded library comes before the RUNPATH" \
    says 1 "is not gpuarray's cuda module" -- use_device cuda 1 cuda "$chosen"
check "another module's library is not loaded" \
    says 1 VENDOR_2 -- use_device cuda 1 cuda-blas "$chosen"
check "a library that is already loaded is not loaded again" says 1 "is not gpuarray's cuda module" -- \
    with LD_PRELOAD="$chosen" use_device cuda 1 cuda "$scratch/absent/libvendor.so.1"
check "a preloaded library that is missing is named" \
    says 1 "$scratch/absent.so, which was chosen" -- use_device cuda 1 cuda "$scratch/absent.so"
check "only known modules take a library" \
    says 1 'there is no module "cuba"' -- use_device cuda 1 cuba "$chosen"

rm "$vendor"
refuses "a dependency that is missing" "$module does not load" libvendor.so.1 "install the CUDA toolkit"

done_testing
