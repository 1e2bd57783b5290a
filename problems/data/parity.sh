#!/bin/sh
# usage: sh parity.sh [BITS] > parity.csv
# Every row of BITS bits (default 8), least significant first, and whether its ones are odd.

case ${1:-8}:$# in
[1-9]:[01] | 1[0-9]:1 | 2[0-4]:1) ;;
*)
    echo "parity.sh: expected a number of bits from 1 to 24" >&2
    exit 2
    ;;
esac

awk -v bits="${1:-8}" 'BEGIN {
    for (i = 1; i <= bits; i++)
        printf "bit%d,", i
    print "parity"
    for (k = 0; k < 2 ^ bits; k++) {
        row = ""
        ones = 0
        for (i = 0; i < bits; i++) {
            bit = int(k / 2 ^ i) % 2
            row = row bit ","
            ones += bit
        }
        print row (ones % 2 ? "odd" : "even")
    }
}'
