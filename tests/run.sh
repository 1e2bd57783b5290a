#!/bin/sh
# Run the test programs and scripts named, from the top of the tree, and count their results.
# JOBS of them run at a time. They are started by xargs, as a shell's & would make them ignore SIGINT.

logs=$(mktemp -d) || exit
trap 'rm -rf "$logs"' EXIT

# shellcheck disable=SC2016 # the inner shell expands them
printf '%s\n' "$@" | awk '{ print NR, $0 }' | xargs -n 2 -P "${JOBS:-1}" sh -c '
    case $2 in
    *.sh) sh "$2" ;;
    *) ${EMULATOR:+"$EMULATOR"} "$2" ;;
    esac >"$0/$1" 2>&1 || printf "\nFAIL ended with status %s\n" $? >>"$0/$1"' "$logs"

number=0
for file; do
    number=$((number + 1))
    { grep -a . "$logs/$number" || echo 'FAIL ran no test'; } | sed "s|^|$(basename "$file") |"
done | awk '
    $2 == "ok" { passed++; next }
    $2 == "FAIL" { failed++ }
    $2 == "skip" { skipped++ }
    { print }
    END {
        printf "%d passed, %d failed, %d skipped\n", passed, failed, skipped
        exit failed || !passed
    }'
