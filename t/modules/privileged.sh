#!/bin/bash
# A program with more rights than its caller takes no code from where the environment says.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

libs=$top_builddir/.libs
unset "${!OCL_ICD_@}" "${!OPENCL_@}" "${!POCL_@}"
read -ra cc <<<"$CC"
cd "$scratch" || exit
cat >report.c <<'END'
#include <gpuarray.h>
#include <stdio.h>
#include <sys/auxv.h>

int main(int argc, char **argv)
{
    char *cache;
    if (argc > 1 && !gpa_context_open(argv[1]))
        puts(gpa_error_message());
    if (gpa_cache_path(&cache) == GPA_OK)
        printf("secure: %lu, cache: %s\n", getauxval(AT_SECURE), cache ? cache : "none");
}
END

if [[ ! -e $libs/libgpuarray.so || ! -e $libs/gpuarray/opencl.so ]] ||
    is_sanitized "$libs/libgpuarray.so"; then
    echo "1..0 # SKIP it takes a shared library with OpenCL and no sanitizer"
    exit
fi
"${cc[@]}" -I"$top_srcdir/include" -I"$top_builddir/include" report.c -o plain \
    -L"$libs" -Wl,-rpath,"$libs" -lgpuarray || exit
cp plain privileged
if ! { chgrp 65534 privileged && chmod g+s privileged; } 2>/dev/null ||
    [[ $(./privileged) != "secure: 1"* ]]; then
    echo "1..0 # SKIP a setgid program cannot be made here"
    exit
fi

ignores_the_module_path() {
    export GPUARRAY_MODULE_PATH=$scratch/modules
    prints "no opencl.so in $scratch/modules" ./plain opencl &&
        [[ $(./privileged opencl) != *"$scratch/modules"* ]]
}

check "it ignores GPUARRAY_MODULE_PATH" ignores_the_module_path
check "it has no kernel cache" prints "cache: none" env GPUARRAY_CACHE_PATH="$scratch" ./privileged
check "it refuses OpenCL drivers that the environment names" \
    prints "OCL_ICD_VENDORS is set in a setuid" env OCL_ICD_VENDORS="$scratch" ./privileged opencl
done_testing
