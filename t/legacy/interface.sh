#!/bin/bash
# The headers of the 0.7 API, and whether the tests beside this one cover them.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

old=$top_srcdir/lib/legacy/include
read -ra cc <<<"$CC"
read -ra cxx <<<"$CXX"
strict=(-fsyntax-only -Wall -Wextra -Werror -I"$old" -I"$top_srcdir/include")
mapfile -t headers < <(cd "$old" && printf '%s\n' gpuarray/*.h | grep -vE 'ext_cuda|legacy')

declared() {
    (cd "$old" && cat "${headers[@]}") | grep -v '^#' | tr '\n' ' ' |
        grep -oE 'GPUARRAY_PUBLIC [A-Za-z0-9_ *]*\(' | grep -oE '\w+\($' | tr -d '(' | sort
}

tests_call_all_130() {
    local called
    called=$(find "$top_builddir/t/legacy" -name "*.o" -exec nm -u {} + | awk 'NF == 2 { print $2 }')
    [[ $(declared | wc -l) == 130 ]] && ! declared | grep -vxF "$called"
}

each_compiles_alone_as_c99() {
    local header
    for header in "${headers[@]}"; do
        printf '#include <%s>\nint x;\n' "$header" |
            "${cc[@]}" -std=c99 -Wpedantic "${strict[@]}" -x c - || return
    done
}

# together LANGUAGE COMPILER...
together() {
    printf '#include <%s>\n' "${headers[@]}" gpuarray.h | "${@:2}" "${strict[@]}" -x "$1" - &&
        printf '#include <%s>\n' gpuarray.h "${headers[@]}" | "${@:2}" "${strict[@]}" -x "$1" -
}

no_name_is_in_both() {
    ! (cd "$top_srcdir/include" && ls "${headers[@]}" 2>/dev/null) | grep .
}

check "the tests call all 130 functions" tests_call_all_130
check "each header compiles alone" each_compiles_alone_as_c99
check "no new header has the name of an old one" no_name_is_in_both
check "old and new headers go together in C" together c "${cc[@]}"
if command -v "${cxx[0]:-}" >/dev/null && [[ ${cxx[0]} != false ]]; then
    check "old and new headers go together in C++" together c++ "${cxx[@]}"
else
    skip "old and new headers in C++" "there is no C++ compiler"
fi
done_testing
