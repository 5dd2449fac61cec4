#!/bin/bash
# Usage: run.sh TARGET OPTION...
#
# Runs a fuzzer with libFuzzer's options, from the top of a build that has them. Its corpus grows in
# t/fuzz/work/TARGET, and an input that fails is left beside that.
set -euo pipefail
programs=$PWD/t/fuzz
mkdir -p t/fuzz/work
cd t/fuzz/work
"$programs/seeds"
mkdir -p "$1.scratch"
cd "$1.scratch"
if "$programs/$1" -timeout=20 -artifact_prefix="../$1-" "${@:2}" "../$1" &>"../$1.log"; then
    echo "fuzz: $1: $(grep '^Done' "../$1.log")"
else
    tail -n 60 "../$1.log"
    echo "fuzz: $1 failed; the rest is in $programs/work/$1.log" >&2
    exit 1
fi
