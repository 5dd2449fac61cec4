#!/bin/bash
# Usage: readme_example.sh PYTHON
#
# Runs the README's first Python example, on the gpuarray that the interpreter finds.
set -euo pipefail

# shellcheck disable=SC2016 # The backquotes are Markdown's.
example=$(sed -n '/^```python$/,$ { /^```$/q; /^```/!p; }' "$(dirname "$0")/../../README.md")
"$1" -P -B -c "${example:?the README has no Python example}"
