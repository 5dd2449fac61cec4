#!/bin/bash
# The example of a convolutional network.
# shellcheck source=t/tap.sh disable=SC2154
. "$top_srcdir/t/tap.sh"

export GPUARRAY_DEVICE=cpu LC_ALL=C
convnet=$top_builddir/examples/convnet
digits=$top_srcdir/examples/data/digits
cd "$scratch" || exit

# derive FILE EXPR: saves an expression of the digits x.
derive() {
    "$top_builddir/tools/gpuarray" eval "$2" "x=$digits-images.npy" -o "$1"
}

# reaches PERCENT ARGUMENT...: it is that accurate, and its peak of memory has stopped growing.
reaches() {
    local percent=$1
    shift
    "$convnet" "$@" | tee log | awk -v least="$percent" '
        /^epoch/ { before = peak; peak = $11 }
        /^test accuracy:/ { accuracy = $3 + 0 }
        END { exit !(accuracy >= least && peak > 0 && peak == before) }' || ! cat log
}

resuming_repeats_an_unbroken_run() {
    "$convnet" --epochs 2 --checkpoint whole.npz &&
        "$convnet" --epochs 1 --checkpoint half.npz && ! cmp -s whole.npz half.npz &&
        "$convnet" --epochs 2 --resume half.npz --checkpoint half.npz >log &&
        [[ $(grep -c '^epoch' log) == 1 ]] && cmp whole.npz half.npz
}

shows_progress_only_on_a_terminal() {
    script -qec "'$convnet' --epochs 1" /dev/null </dev/null | grep -E '\[#+ +\] +[0-9]+%' &&
        ! "$convnet" --epochs 1 | grep -F '['
}

takes_channels_and_odd_sides() {
    derive odd.npy 'x.reshape(-1, 2, 4, 8)[:, :, :, 1:]' &&
        reaches 90 --epochs 4 --batch 32 odd.npy "$digits-labels.npy" && grep 2x4x7 log
}

refuses_flat_samples() {
    derive flat.npy 'x.reshape(-1, 64)' &&
        fails_with 'must have the shape' "$convnet" flat.npy "$digits-labels.npy"
}

for device in $(tr , ' ' <<<"${GPUARRAY_TEST_DEVICES:-cpu}"); do
    if [[ $device == cpu || -n ${GPUARRAY_TEST_FULL-} ]]; then
        check "it learns the digits on $device" reaches 96 --device "$device"
    else
        skip "it learns the digits on $device" 'only in make check-full'
    fi
done
check 'resuming repeats an unbroken run' resuming_repeats_an_unbroken_run
check 'a checkpoint of another network is refused' \
    fails_with 'hidden.weights is of another network' "$convnet" --hidden 5 --resume whole.npz
check 'a missing checkpoint is named' fails_with absent.npz "$convnet" --resume absent.npz
check 'a checkpoint that cannot be saved is named' \
    fails_with absent/c.npz "$convnet" --epochs 1 --checkpoint absent/c.npz
if script -qec true /dev/null &>/dev/null </dev/null; then
    check 'it shows progress only on a terminal' shows_progress_only_on_a_terminal
else
    skip 'it shows progress only on a terminal' 'script cannot make a terminal'
fi
check 'it takes channels and odd sides' takes_channels_and_odd_sides
check 'it refuses flat samples' refuses_flat_samples
done_testing
