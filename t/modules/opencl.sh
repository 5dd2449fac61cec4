#!/bin/bash
# The reasons for having no OpenCL device, and how a real one treats the process.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"
need_module opencl

# refuses NAME FOLDER WORDS...: with the vendor files in the folder, opening "opencl" fails with all
# of the words.
refuses() {
    check "$1" says 1 "${@:3}" -- with OCL_ICD_FILENAMES= OCL_ICD_VENDORS="$scratch/$2" use_device opencl
}

# vendor FOLDER LIBRARY
vendor() {
    mkdir -p "$scratch/$1"
    echo "$2" >"$scratch/$1/vendor.icd"
}

# The dynamic loader stops at a file that is no library, so this hides the real one.
mkdir "$scratch/lib" && touch "$scratch/lib/libOpenCL.so.1"
check "no ICD loader" says 1 libOpenCL.so.1 "ICD loader" -- \
    with LD_LIBRARY_PATH="$scratch/lib" use_device opencl

mkdir "$scratch/empty"
refuses "no vendor file" empty "no vendor file in $scratch/empty" libOpenCL.so pocl-opencl-icd

vendor missing libgone.so.1
refuses "a vendor library that does not load" missing \
    "registered but does not load" "missing/vendor.icd: libgone.so.1" Reinstall

make_library "$scratch/libother.so" "int unrelated;"
vendor other "$scratch/libother.so"
refuses "a vendor library that is no driver" other "other/vendor.icd" "not an OpenCL driver"

make_library "$scratch/libidle.so" "void *clGetExtensionFunctionAddress(const char *name) { return 0; }"
vendor idle "$scratch/libidle.so"
refuses "a driver without a device" idle "drivers in $scratch/idle load, but offer no device"

# A loader that treats the list as CUDA's does. It shows what a child would inherit.
make_library "$scratch/libsplitting.so" '
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
static char *list;
int clGetPlatformIDs(void)
{
    list = getenv("OCL_ICD_FILENAMES");
    for (strtok(list, ":"); strtok(NULL, ":");) {}
    return -1001;
}
__attribute__((destructor)) static void show(void) { if (list) printf("left [%s]\n", list); }'
check "a child process inherits the whole list of drivers" says 1 "left [a.so:b.so:c.so]" -- \
    with OCL_ICD_FILENAMES=a.so:b.so:c.so LD_PRELOAD="$scratch/libsplitting.so" use_device opencl

if [[ $(use_device opencl 2>/dev/null) == opencl* ]]; then
    check "an ordinal past the last lists the devices that exist" \
        says 1 "no device opencl9:9" "devices are: opencl" -- use_device opencl9:9

    # An empty cache makes PoCL compile.
    prints_no_errors() {
        local errors
        errors=$(POCL_CACHE_DIR=$scratch/pocl use_device opencl 2>&1 >/dev/null) && [[ -z $errors ]]
    }
    check "compiling a kernel prints nothing" prints_no_errors

    # Exiting under PoCL's compiler crashes only now and then. But the machine code reaches PoCL's
    # cache only if the exit waited.
    exit_waits() {
        POCL_CACHE_DIR=$scratch/exit "$top_builddir/t/modules/exit_early" opencl &&
            [[ -n $(find "$scratch/exit" -name gpa_kernel.so) ]]
    }
    if [[ -n $(find "$scratch/pocl" -name gpa_kernel.so 2>/dev/null) ]]; then
        check "exit waits for a kernel that PoCL is still compiling" exit_waits
    else
        skip "exit waits for a kernel that PoCL is still compiling" "the device is not PoCL's"
    fi
else
    skip "tests on a device" "there is no OpenCL device"
fi

done_testing
