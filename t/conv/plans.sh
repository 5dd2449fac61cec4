# shellcheck shell=bash source=t/modules/standin/run.sh
. "${top_srcdir:?run this through make check}/t/modules/standin/run.sh"
if [[ ! -e ${top_builddir:?}/t/modules/standin/.libs/libcudnn.so.9 ]]; then
    echo "1..0 # SKIP the cuda-dnn module was not built"
    exit 0
fi
on_standin t/conv/plans
