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

run outside_the_tree outside_the_tree_on_mpi inside_the_tree
