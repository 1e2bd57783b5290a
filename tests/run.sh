#!/bin/sh
# Run the test programs and scripts named, from the top of the tree, and count their results.

for file in "$@"; do
    case $file in
    *.sh) output=$(sh "$file" 2>&1) ;;
    *) output=$(${EMULATOR:+"$EMULATOR"} "$file" 2>&1) ;;
    esac || output="$output
FAIL ended with status $?"
    printf '%s\n' "${output:-FAIL ran no test}" | sed "s|^|$(basename "$file") |"
done | awk '
    $2 == "ok" { passed++; next }
    $2 == "FAIL" { failed++ }
    $2 == "skip" { skipped++ }
    { print }
    END {
        printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
        exit failed || !passed
    }'
