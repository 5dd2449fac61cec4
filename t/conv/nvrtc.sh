# shellcheck shell=bash source=t/modules/standin/run.sh
. "${top_srcdir:?run this through make check}/t/modules/standin/run.sh"
STANDIN_CUDNN_DECLINES=1 on_standin t/conv/compiles
