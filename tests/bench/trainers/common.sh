# shellcheck shell=sh
# What the trainers' benchmarks share. The Makefile sets BIN, PEER_BUILD and PYTHON.
set -eu

HERE=$(cd "$(dirname "$0")" && pwd)
ROOT=$(pwd)
PATH=$(cd "$BIN" && pwd):$(cd "$PEER_BUILD" 2>/dev/null && pwd):$PATH
export HERE ROOT LC_ALL=C
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
trap 'exit 1' INT TERM
cd "$scratch"

# run SUFFIX PROBLEM OPTION...: `run seq 'enc -N8' -r9` is `encseq -N8 -r9`. Unsolved is no error.
run() {
    program=${2%% *}$1 sizes=${2#* }
    shift 2
    # shellcheck disable=SC2086
    "$program" $sizes "$@" 2>errors </dev/null || [ $? = 1 ] || { cat errors >&2 && exit 2; }
}

# totals COLUMN...: the number of rows of the report on standard input, and each column's sum.
totals() {
    awk -v names="$*" '/^#/ { next }
        !seen++ { for (i = 1; i <= NF; i++) at[$i] = i; count = split(names, name); next }
        { rows++; for (i = 1; i <= count; i++) sum[i] += $at[name[i]] }
        END {
            if (!rows) exit 1
            printf "%d", rows
            for (i = 1; i <= count; i++) printf " %.9g", sum[i]
            print ""
        }'
}

heading() {
    printf '\n# %s\n' "$@" | sed '1!{/^$/d;}'
}
