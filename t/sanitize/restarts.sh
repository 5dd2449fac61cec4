#!/bin/bash
# How on_gpu.sh treats a compute-sanitizer that crashes or fails, here a stand-in.
# shellcheck source=t/tap.sh
. "${top_srcdir:?}/t/tap.sh"

cat >"$scratch/compute-sanitizer" <<'END'
#!/bin/bash
echo >>"$STARTS"
(($(wc -l <"$STARTS") > CRASHES)) && exit "$STATUS"
(sleep 20 && echo "left behind") &
ulimit -c 0
kill -SEGV $$
END
chmod +x "$scratch/compute-sanitizer"

# ends CRASHES STATUS EXPECTED: the tool crashes that often, and then exits with the status.
ends() {
    local output
    export CRASHES=$1 STATUS=$2 STARTS=$scratch/starts PATH=$scratch:$PATH
    rm -f "$STARTS"
    output=$(bash "$top_srcdir/t/sanitize/on_gpu.sh" memcheck true)
    output+="status $? after $(wc -l <"$STARTS")"
    echo "$output"
    [[ $output == "$3" ]]
}

check "a crash is followed by another start, and leaves no process" ends 2 0 "status 0 after 3"
check "a tool that always crashes fails the test" ends 99 0 "status 139 after 5"
check "a finding is not tried again" ends 0 1 "status 1 after 1"
check "nor is a crash of the test" ends 0 11 "status 11 after 1"
done_testing
