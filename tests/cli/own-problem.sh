#!/bin/sh
# A user's problem gives three trainers, inside the tree and outside it.
. tests/check.sh
. tests/installed.sh

# build COMPILER DRIVER
build() {
    # shellcheck disable=SC2046
    "$1" -o "spirals$2" "$prefix/share/brood/spirals.c" $(pkg-config --cflags --libs "brood-$2")
}

# solves PROGRAM: and broodrun agrees, pattern by pattern.
solves() {
    "$1" -o model >report
    same "$(column problem report) $(column solved report)" 'spirals 1'
    "$1" -d | broodrun -I 3 model >answers
    same "$(awk -F, 'NR > 1 && ($1 - $2) ^ 2 < 0.16' answers | grep -c '')" 64
}

outside_the_tree() {
    needs_command pkg-config
    use_installed
    for driver in seq back; do
        build cc $driver
        solves ./spirals$driver
    done
}

outside_the_tree_on_mpi() {
    needs_mpi
    needs_command pkg-config
    use_installed
    build cc seq
    build mpicc par
    ./spiralsseq -o seq.model >/dev/null
    mpirun -np 2 ./spiralspar -o par.model >/dev/null
    cmp seq.model par.model
}

# The example of brood-problem(3), as a new user would copy it.
controller_from_the_manual() {
    needs_command pkg-config
    use_installed
    sed -n '/cat >pend.c/,/^EOF/p' "$ROOT/man/brood-problem.3" | sed '1d; $d' >pend.c
    holds "$(grep -c '' pend.c) <= 40"
    sed '/->goal/d' pend.c >aimless.c
    sed 's/hidden = 4/hidden = 0/' pend.c >empty.c
    for program in pend:seq pend:back aimless:seq empty:seq; do
        # shellcheck disable=SC2046
        cc -w -o "${program%:*}${program#*:}" "${program%:*}.c" \
            $(pkg-config --cflags --libs "brood-${program#*:}")
    done
    ./pendseq -o whole -l trace >report
    holds "$(column fitness report) >= 0.6 && $(column solved report) == 1"
    same "$(column presentations report)" "$(($(column evaluations report) * 200))"
    same "$(column fitness trace | tail -n 1)" "$(column fitness report)"
    exits 1 ./pendseq -g1 -k checkpoint
    ./pendseq -k checkpoint -o resumed >again
    cmp whole resumed
    same "$(column evaluations again)" "$(column evaluations report)"
    same "$(./aimlessseq -g2 | column solved)" -
    refuses pendseq ./pendback
    refuses "no patterns" ./pendseq -f 0.5
    refuses "no patterns" ./pendseq -d
    refuses "3-0-1" ./emptyseq
}

# The copy keeps its times and takes the objects along, so that only the new file is compiled.
inside_the_tree() {
    mkdir -p tree/build
    objects=$(cd "$ROOT" && cd "${BUILD:-build}" && pwd)
    for part in Makefile backprop ga par problems src; do
        cp -pR "$ROOT/$part" tree
        [ ! -d "$objects/$part" ] || cp -pR "$objects/$part" tree/build
    done
    cp tree/problems/examples/spirals.c tree/problems
    make_in tree BUILD=build BIN=bin
    solves tree/bin/spiralsseq
    solves tree/bin/spiralsback
    [ ! -x tree/bin/encpar ] || [ -x tree/bin/spiralspar ]
}

run outside_the_tree outside_the_tree_on_mpi controller_from_the_manual inside_the_tree
