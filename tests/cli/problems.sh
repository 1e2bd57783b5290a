#!/bin/sh
# The three Boolean problems, against truth tables worked out on strings of digits.
# shellcheck source=tests/check.sh
. tests/check.sh

# truth INPUTS OUTPUTS AWK-STATEMENTS: count in binary in x[1..n], and let the statements set y[1..o].
truth() {
    awk -v n="$1" -v o="$2" "function rule(    i) { $3 }"'
    BEGIN {
        for (i = 1; i <= n; i++) printf "i%d,", i
        for (i = 1; i <= o; i++) printf "o%d%s", i, i < o ? "," : "\n"
        while (!x[n + 1]) {
            split("", y)
            rule()
            for (i = 1; i <= n; i++) printf "%d,", x[i]
            for (i = 1; i <= o; i++) printf "%d%s", y[i], i < o ? "," : "\n"
            for (i = 1; x[i]; i++) x[i] = 0
            x[i] = 1
        }
    }'
}

encoder_copies_unit_vectors() {
    same "$(encback -d | tr '\n' ' ')" "i1,i2,i3,o1,o2,o3 1,0,0,1,0,0 0,1,0,0,1,0 0,0,1,0,0,1 "
    same "$(encseq -N1 -d | tr '\n' ' ')" "i1,o1 1,1 "
}

counter_counts_ones() {
    for size in 1:1 2:1 3:2 4:2 4:3 5:3 8:3 9:1 11:6; do
        truth "${size%:*}" "${size#*:}" \
            'for (i = 1; i <= n; i++) if (x[i]) { for (j = 1; y[j]; j++) y[j] = 0; y[j] = 1 }' >table
        cntback -N "${size%:*}" -O "${size#*:}" -d | cmp - table
    done
}

comparator_compares_halves() {
    for n in 1 2 3 5; do
        truth $((2 * n)) 1 'y[1] = 1
            for (i = 1; i <= n / 2; i++) if (x[i] + 0 != x[n / 2 + i] + 0) y[1] = x[n / 2 + i]' >table
        cmpback -N $n -d | cmp - table
        truth $((2 * n)) 1 'y[1] = 1
            for (i = 1; i <= n / 2; i++) if (x[i] + 0 != x[n / 2 + i] + 0) y[1] = 0' >table
        cmpseq -N $n -Q1 -d | cmp - table
        cmpseq -N $n -Q -7 -d | cmp - table
    done
}

# has_shape N-M-O COMMAND...
has_shape() {
    shape=$1
    shift
    exits 1 "$@" -g0 -e0
    same "$(column n out)-$(column m out)-$(column o out)" "$shape"
}

sizes_have_their_defaults() {
    has_shape 3-2-3 encback
    has_shape 1-1-1 encback -N1
    has_shape 8-3-8 encback -N8
    has_shape 9-4-9 encback -N9
    has_shape 3-3-2 cntback
    has_shape 1-1-1 cntback -N1
    has_shape 2-2-1 cntback -N2
    has_shape 8-8-3 cntback -N8
    has_shape 6-2-1 cmpback
    has_shape 4-1-1 cmpback -N2
    has_shape 12-3-1 cmpback -N6
}

sizes_have_limits() {
    refuses "from 1 to 65536" encseq -N 65537
    refuses "from 1 to 30" cntseq -N31
    refuses "from 1 to 15" cmpback -N16
    refuses "from 1 to" cmpback -M0
    refuses "past the limits" encback -N 8192 -M 8192
    same "$(cmpback -N15 -d | head -n 2 | tail -n 1 | tr -d ,0)" 1
}

run encoder_copies_unit_vectors counter_counts_ones comparator_compares_halves \
    sizes_have_their_defaults sizes_have_limits
