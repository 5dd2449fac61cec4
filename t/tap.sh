# shellcheck shell=bash
# TAP output for shell tests. Source it, call `check` for each test, and end with `done_testing`.
# $scratch is an empty folder that is removed at exit.

: "${top_srcdir:?run this through make check}" "${top_builddir:?run this through make check}"

tap_count=0
scratch=$(mktemp -d)
trap 'chmod -R u+w "$scratch"; rm -rf "$scratch"' EXIT

# check NAME COMMAND...: passes if the command does. Its output is shown if it fails.
check() {
    local name=$1 output
    shift
    tap_count=$((tap_count + 1))
    if output=$("$@" 2>&1); then
        echo "ok $tap_count - $name"
    else
        echo "not ok $tap_count - $name"
        echo "# ${output//$'\n'/$'\n'# }"
    fi
}

# skip NAME REASON
skip() {
    tap_count=$((tap_count + 1))
    echo "ok $tap_count - $1 # SKIP $2"
}

# prints WORDS COMMAND...: the command succeeds, and its output contains the words.
prints() {
    local words=$1 output
    shift
    output=$("$@" 2>&1) && [[ $output == *"$words"* ]] && return
    printf 'expected success with "%s" in:\n%s\n' "$words" "$output"
    return 1
}

# fails_with WORDS COMMAND...: the command fails, not by a signal, and its output contains the words.
fails_with() {
    local words=$1 output status=0
    shift
    output=$("$@" 2>&1) || status=$?
    ((status > 0 && status < 126)) && [[ $output == *"$words"* ]] && return
    printf 'expected failure with "%s", but got status %d and:\n%s\n' "$words" "$status" "$output"
    return 1
}

done_testing() {
    echo "1..$tap_count"
}

# is_sanitized LIBRARY
is_sanitized() {
    nm -D "$1" | grep -q '__.san_init'
}

# with_mpi COMMAND...: Open MPI leaks, from code that is unloaded before LeakSanitizer can name it.
with_mpi() {
    LSAN_OPTIONS=detect_leaks=0 "$@"
}
