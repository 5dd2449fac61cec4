# Writes the Nth C sample of each PAGE.md to `folder`/PAGE-N.inc.
FNR == 1 {
    page = FILENAME
    sub(/.*\//, "", page)
    sub(/\.md$/, "", page)
    count = 0
}
/^```/ {
    if (file)
        close(file)
    file = $0 == "```c" ? folder "/" page "-" ++count ".inc" : ""
    next
}
file { print >file }
