# shellcheck shell=bash
# What the tests of modules and of configure share.

# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

# has_module NAME
has_module() {
    [[ -e $top_builddir/modules/.libs/$1.so ]]
}

# need_module NAME: skips the whole script unless the module was built.
need_module() {
    has_module "$1" && return
    echo "1..0 # SKIP the $1 module was not built"
    exit 0
}

# The devices under test, of which each back end gives its first unless some are named.
test_devices() {
    local device
    if [[ -n $GPUARRAY_TEST_DEVICES ]]; then
        echo "${GPUARRAY_TEST_DEVICES//,/ }"
        return
    fi
    for device in cpu opencl cuda; do
        GPUARRAY_DEVICE=$device "$top_builddir/examples/hello" &>/dev/null && echo $device
    done
}

# need_cuda: skips the whole script unless a CUDA device is under test.
need_cuda() {
    [[ $(test_devices) == *cuda* ]] && return
    echo "1..0 # SKIP no CUDA device is under test"
    exit 0
}

# configured MACRO: prints its value in config.h, without quotes.
configured() {
    sed -n "s/^#define $1 //p" "$top_builddir/config.h" | tr -d '"'
}

# use_standins: puts the stand-ins, in the folder $standin, before NVIDIA's libraries.
use_standins() {
    standin=$(realpath "$top_builddir/t/modules/standin/.libs")
    unset CUDA_VISIBLE_DEVICES
    export LD_LIBRARY_PATH=$standin${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

# make_library FILE SOURCE [FLAG...]: builds a shared library whose soname is the file's name.
make_library() {
    mkdir -p "${1%/*}"
    $CC -shared -fPIC -w -Wl,-soname,"${1##*/}" -o "$1" -x c - -x none "${@:3}" <<<"$2"
}

# with [NAME=VALUE...] COMMAND...: env(1) for shell functions.
with() (
    while [[ $1 == *=* ]]; do
        export "${1?}"
        shift
    done
    "$@"
)

# use_device DEVICE [LENGTH]: always compiles its kernel.
use_device() {
    GPUARRAY_CACHE_PATH=$(mktemp -d -p "$scratch") "$top_builddir/t/modules/use_device" "$@"
}

# with_modules MODULE... -- COMMAND...: with only those modules installed, of the ones that were built.
with_modules() {
    local folder
    folder=$(mktemp -d -p "$scratch")
    while [[ $1 != -- ]]; do
        ! has_module "$1" || ln -s "$top_builddir/modules/.libs/$1.so" "$folder"
        shift
    done
    GPUARRAY_MODULE_PATH=$folder "${@:2}"
}

# gpuarray_with MODULE... -- ARGUMENT...: the same for the tool.
gpuarray_with() {
    local modules=()
    while [[ $1 != -- ]]; do
        modules+=("$1")
        shift
    done
    with_modules "${modules[@]}" -- "$top_builddir/tools/gpuarray" "${@:2}"
}

# says STATUS WORDS... -- COMMAND...: the command exits with the status, and prints all of the words.
says() {
    local expected=$1 all_words=() words output status=0
    shift
    while [[ $1 != -- ]]; do
        all_words+=("$1")
        shift
    done
    output=$("${@:2}" 2>&1) || status=$?
    for words in "${all_words[@]}"; do
        ((status == expected)) && [[ $output == *"$words"* ]] && continue
        printf 'expected status %d and "%s", but got %d and:\n%s\n' \
            "$expected" "$words" "$status" "$output"
        return 1
    done
}
