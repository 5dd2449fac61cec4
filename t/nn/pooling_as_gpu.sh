# shellcheck shell=bash
cd "${top_builddir:?run this through make check}/t/values" &&
    exec ./as_gpu ../nn/pooling.t max_pooling_agrees_with_loops average_pooling_agrees_with_loops
