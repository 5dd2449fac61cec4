#!/bin/bash
# The gpuarray tool.
# shellcheck source=t/tap.sh disable=SC2154
. "$top_srcdir/t/tap.sh"

export GPUARRAY_DEVICE=cpu LC_ALL=C
gpuarray=$top_builddir/tools/gpuarray
cd "$scratch" || exit
cp "$top_srcdir/examples/data/digits-labels.npy" labels.npy
cp "$top_srcdir/examples/data/digits-images.npy" images.npy

# exits STATUS WORDS ARGUMENT...: the tool says the words on stderr, and exits with the status.
exits() {
    local expected=$1 words=$2 status=0
    shift 2
    "$gpuarray" "$@" 2>stderr || status=$?
    cat stderr
    ((status == expected)) && grep -qF -- "$words" stderr
}

# gives TEXT ARGUMENT...: eval prints exactly the text.
gives() {
    local text=$1
    shift
    diff <(echo "$text") <("$gpuarray" eval "$@")
}

saves_what_numpy_saved() {
    [[ -z $("$gpuarray" eval 'x + 0' x=images.npy "$@") ]] && cmp images.npy out.npy && rm out.npy
}

works_in_a_pipeline() {
    "$gpuarray" eval 'x[:3] * 2' x=labels.npy -o /dev/stdout | gives '[1 3 5]' 'x + 1' x=/dev/stdin
}

failure_keeps_the_output_file() {
    cp labels.npy kept.npy
    exits 1 'do not broadcast' eval 'x + y' x=labels.npy y=images.npy -o kept.npy &&
        cmp labels.npy kept.npy
}

to_full_disk() {
    "$gpuarray" "$@" >/dev/full
}

info_lists_everything_when_the_default_fails() {
    GPUARRAY_DEVICE=abacus exits 1 abacus info >stdout &&
        grep -x 'Default device: none' stdout && grep '^  cpu: ' stdout
}

info_says_why_a_module_is_unusable() {
    GPUARRAY_MODULE_PATH=$scratch/modules "$gpuarray" info >stdout &&
        grep -A3 -x '  host-blas: unusable' stdout | grep '^    problem  *[^ ]'
}

# The odd path has to survive in a string.
json_parses() {
    local folder=$scratch/$'a"b\\c\td'

    mkdir "$folder" && echo broken >"$folder/host-blas.so"
    GPUARRAY_MODULE_PATH=$folder "$gpuarray" info --json | python3 -c '
import json, sys
info = json.load(sys.stdin)
assert info["default_device"] == "cpu"
cpu = info["devices"][-1]
assert cpu["name"] == "cpu" and cpu["float64"] is True and cpu["gpu"] is False
assert cpu["memory"] > 0 and cpu["uuid"] is None
blas = next(module for module in info["modules"] if module["name"] == "host-blas")
assert blas["path"] == sys.argv[1] + "/host-blas.so" and blas["problem"], blas' "$folder"
}

# with_modules FOLDER ARGUMENT...: the tool, on every device that the modules in the folder give.
with_modules() {
    GPUARRAY_DEVICE='' GPUARRAY_MODULE_PATH=$scratch/$1 "$gpuarray" "${@:2}"
}

absent_modules_name_their_packages() {
    local pair
    with_modules none selftest >stdout && grep '^ok  *cpu  *kernels' stdout || return
    for pair in cuda:cuda cuda-blas:cuda cuda-dnn:cudnn cuda-nccl:nccl opencl:opencl \
        opencl-blas:opencl host-blas:host host-mpi:mpi; do
        grep "^skip  *-  *${pair%:*} .*the package libgpuarray3-${pair#*:}," stdout || return
    done
}

cache() {
    GPUARRAY_CACHE_PATH=$scratch/cache "$gpuarray" cache "$@"
}

clearing_leaves_other_files() {
    prints 'Kernels: 0' cache --clear && [[ $(ls cache) == notes ]]
}

check '--version names the release' prints 'gpuarray 1.' "$gpuarray" --version
check '--help lists the commands' prints '  eval ' "$gpuarray" --help
check 'a command has its own help' prints 'Usage: gpuarray eval EXPR' "$gpuarray" eval --help
check 'no command is a usage error' exits 2 'no command'
check 'an unknown command is a usage error' exits 2 "unknown command 'evil'" evil

check 'info names the default device' prints 'Default device: cpu' "$gpuarray" info
check 'info lists everything when the default fails' info_lists_everything_when_the_default_fails
mkdir modules && echo broken >modules/host-blas.so
check 'info says why a module is unusable' info_says_why_a_module_is_unusable
check 'info refuses other arguments' exits 2 "unknown argument '--xml'" info --xml
if command -v python3 >/dev/null; then
    check 'info --json parses' json_parses
else
    skip 'info --json parses' 'no python3'
fi

check 'selftest passes on the CPU' prints ' 0 failed' with_mpi "$gpuarray" selftest
check 'selftest skips absent modules, and names their packages' absent_modules_name_their_packages
check 'selftest fails on a broken module' fails_with 'FAIL  -          host-blas' with_modules modules selftest
check 'selftest fails if the named device does not open' fails_with 'cannot open cuda' \
    env GPUARRAY_DEVICE=cuda GPUARRAY_MODULE_PATH=none "$gpuarray" selftest
mkdir other && echo broken >other/opencl.so
check 'selftest of one device ignores the modules of others' prints '1 passed, 0 failed, 5 skipped' \
    env GPUARRAY_MODULE_PATH=other "$gpuarray" selftest

check 'cache takes a missing folder as empty' prints 'Kernels: 0' cache
check 'cache does not make the folder' test ! -e cache
mkdir -m 700 cache && touch cache/{notes,0000000000000000.kernel}
head -c 1572864 /dev/zero >cache/0123456789abcdef.kernel
check 'cache counts the kernels' prints $'Kernels: 2\nSize:    1.5 MiB of 256 MiB' cache
chmod 777 cache
check 'cache refuses a folder that others can write to' fails_with 'another user' cache --clear
chmod 700 cache
check 'cache --clear leaves other files' clearing_leaves_other_files
mkdir cache/0123456789abcdef.kernel
check 'cache --clear reports what it cannot remove' fails_with "$scratch/cache: Is a dir" cache --clear
check 'cache says when it is off' prints 'is off' env GPUARRAY_CACHE_PATH= "$gpuarray" cache
check 'cache refuses other arguments' exits 2 "unknown argument 'clean'" cache clean

check 'eval prints the result' gives '[294 313 344]' 'sum(x, (1, 2))[:3]' x=images.npy
check 'eval binds numbers of each kind' gives '(-4.5+2j)' 'a * b + c * d' a=-3 b=1.5 c=2j d=True
check 'eval keeps a number weak' gives '[255   0]' 'x[:2] + k' x=labels.npy k=255
check 'eval takes an expression that starts with a minus' gives '-2' -x x=2
check 'eval takes anything after --' gives '2' -- --x x=2
check 'eval -o saves and prints nothing' saves_what_numpy_saved -o out.npy
check 'eval --output= is the same' saves_what_numpy_saved --output=out.npy
check 'eval works in a pipeline' works_in_a_pipeline
check 'eval opens the device it is given' exits 1 abacus eval 1 --device abacus
check 'eval reports a missing file' exits 1 'absent.npy: No such file' eval x x=absent.npy
check 'eval reports a syntax error' exits 1 'column 4' eval 'x +' x=1
check 'eval keeps the output file when it fails' failure_keeps_the_output_file
check 'eval needs an expression' exits 2 'no expression' eval
check 'eval refuses a file without a name' exits 2 'is not NAME=FILE' eval x labels.npy
check 'eval refuses an unknown option' exits 2 "unknown option '--fast'" eval 1 --fast
check 'eval refuses an option without its value' exits 2 '-o needs a value' eval 1 -o

if [[ -c /dev/full ]]; then
    check 'a write error on stdout is a failure' fails_with 'No space left' to_full_disk eval 1
else
    skip 'a write error on stdout is a failure' 'no /dev/full'
fi
done_testing
