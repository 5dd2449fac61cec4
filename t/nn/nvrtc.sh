# shellcheck shell=bash source=t/modules/standin/run.sh
. "${top_srcdir:?run this through make check}/t/modules/standin/run.sh"
on_standin t/nn/compiles
