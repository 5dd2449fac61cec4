#!/bin/bash
# The route that solvers take when modules are not installed.
# shellcheck source=t/modules/common.sh
. "${top_srcdir:?}/t/modules/common.sh"

# passes_with MODULE...
passes_with() {
    local output
    output=$(with_modules "$@" -- "$top_builddir/t/linalg/routes.t" \
        a_detour_is_logged_once_and_a_missing_module_is_named 2>&1)
    echo "$output"
    grep -q '^1\.\.' <<<"$output" && ! grep -q '^not ok' <<<"$output"
}

check "every GPU goes through the host when only LAPACK is there" passes_with cuda opencl host-solver
check "the package is named when no solver is there" passes_with cuda opencl
done_testing
