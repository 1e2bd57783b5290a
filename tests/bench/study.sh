#!/bin/sh
# study.sh FOLDER: the experiments of brood-study(7), each as NAME.txt and NAME.svg in the folder.
# ONLY is a pattern of names, RUNS the seeds of a cell, and RANKS the numbers of ranks to try.
# MPIRUN replaces the launcher.
set -eu

examples=$(pwd)/par/examples
PATH=$(cd "$BIN" && pwd):$PATH
export LC_ALL=C
mkdir -p "$1"
cd "$1"

wanted() {
    echo "$1" | grep -qE -e "${ONLY:-.}"
}

# digest TABLE: a line for each command, with its expected milliseconds at each size.
digest() {
    awk -F '"' '!/^#/ && headed++ {
            split($1, cell, " ")
            if (!($2 in line)) order[++arms] = $2
            if (!seen[cell[1]]++) sizes = sizes sprintf(" %7s", "N=" cell[1])
            ms = cell[4] ? sprintf(cell[6] < 0.01 ? "%.2g" : "%.0f", 1000 * cell[6]) : "-"
            line[$2] = line[$2] sprintf(" %7s", ms (cell[4] && cell[4] < cell[3] ? "*" : " "))
        }
        END {
            printf "%-31s%s\n", "command", sizes
            for (i = 1; i <= arms; i++) printf "%-32s%s\n", order[i], line[order[i]]
        }' "$1" | sed 's/ *$//'
}

# experiment NAME SECONDS ARGUMENT...
experiment() {
    name=$1 seconds=$2
    shift 2
    wanted "$name" || return 0
    sh "$examples/study.sh" -r "${RUNS:-10}" -t "$seconds" -o "$name.svg" "$@" >"$name.txt"
    printf '\n# %s\n' "$name"
    digest "$name.txt"
}

# algorithms PROBLEM N...: genetic, combined and backpropagation; default, then textbook.
algorithms() {
    experiment "$1" 0.2 -a 'seq -b0' -a seq -a back -a 'seq -a textbook' \
        -a 'seq -a textbook -b10' -a 'back -a textbook' "$@"
}

# launch RANKS PROGRAM OPTION...: a line of "solved seconds" for each of three equal jobs.
launch() {
    for _ in 1 2 3; do
        # shellcheck disable=SC2086 # the launcher is several words
        ${MPIRUN:-mpirun --allow-run-as-root --oversubscribe} -np "$@" -t 15 -j report </dev/null || [ $? = 1 ]
        awk '/^#/ { next } !named++ { for (i = 1; i <= NF; i++) at[$i] = i; next }
            { print $at["solved"], $at["seconds"] }' report
        rm report
    done
}

# by_ranks COMMAND: rows like those of study.sh, with the median, least and greatest time.
by_ranks() {
    for count in ${RANKS:-1 2}; do
        # shellcheck disable=SC2086 # the command is several words
        launch "$count" $1 >seconds
        sort -g -k2,2 seconds | awk -v count="$count" '{ solved += $1; time[NR] = $2 }
            END { print count, NR, solved, 100 * solved / NR, time[2], time[1], time[3] }'
    done >rows
    awk -v command="$1" 'NR == 1 { first = $5 }
        { printf "%5d %7.2f %4d %6d %7.1f %9s %9s %9s \"%s\"\n", $1, first / $5, $2, $3, $4, $5, $6, $7,
            command }' rows
    rm rows seconds
}

speed_up() {
    {
        echo '# One run to its solution, three times; speedup: over the first number of ranks'
        echo 'ranks speedup runs solved percent    median     least  greatest command'
        by_ranks 'cmppar -N13'
        by_ranks 'cntpar -N8 -b0'
    } >ranks.txt
    TITLE='One run, shared by ranks' XLABEL=ranks YLABEL='seconds to the solution' \
        BARS='bars: the least and greatest of three' awk -f "$examples/study.awk" ranks.txt >ranks.svg
    printf '\n# ranks\n'
    cat ranks.txt
}

echo '# Expected milliseconds to a solution. *: some runs failed; -: all did.'
algorithms enc 4 8 16 32
algorithms cnt 3 4 5 6
algorithms cmp 2 3 4 6
experiment starts 0.2 -a 'seq -b0 -a auto:start=random' -a 'seq -a auto:start=random' \
    -a 'back -a auto:start=random' cnt 3 4 5 6
experiment online 0.2 -a 'back -a textbook -z1' -a 'back -a textbook -z32' \
    -a 'back -a textbook -z0' cmp 2 3 4 5 6
experiment estimation 0.3 -a 'seq -b0' -a 'seq -b0 -x0' -a seq -a 'seq -x0' cmp 4 5 6 7 8
if ! command -v cmppar >/dev/null; then
    echo '# ranks: left out, since the par programs are not built'
elif wanted ranks; then
    speed_up
fi
printf '\n# The tables and pictures are in %s\n' "$PWD"
