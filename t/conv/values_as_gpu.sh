# shellcheck shell=bash
# A GPU shares out the sums of small groups' weights differently, and has kernels for first layers.
tests=(grouped_layers_match_the_plain_loop first_layers_in_16_bits_match_the_plain_loop)
[[ -z ${GPUARRAY_TEST_FULL:-} ]] || tests=()
cd "${top_builddir:?run this through make check}/t/values" && exec ./as_gpu ../conv/values.t "${tests[@]}"
