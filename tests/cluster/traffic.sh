#!/bin/sh
# What ranks send, counted by Open MPI's monitoring, and the model of efficiency that follows.
# shellcheck source=tests/check.sh
. tests/check.sh
cd "$scratch" || exit
cp "$ROOT/problems/data/digits.csv" .
MPIRUN_OPTIONS=$(echo "$MPIRUN_OPTIONS" | sed 's/pml ob1/pml ob1,monitoring/')

# spelled LETTER REPORT: an option's value, from the first comment.
spelled() {
    sed -n "1s/.* -$1 \([0-9]*\).*/\1/p" "$2"
}

# sent RANKS STEPS PROBLEM OPTION...: the bytes and messages of the mean rank.
sent() {
    count=$1 steps=$2 problem=$3
    shift 3
    rm -f ./*.prof
    ranks "$count" --mca odls_base_sigkill_timeout 0 --mca pml_monitoring_enable 2 \
        --mca pml_monitoring_enable_output 3 --mca pml_monitoring_filename sent \
        "${problem}par" "$@" -e0 -y8 -i "$count" -g "$steps" -j report || [ $? = 1 ] || exit
    awk -v count="$count" '/^[EI]\t/ { bytes += $4; messages += $6 }
        END { print bytes / count, messages / count }' ./*.prof
}

# The difference of two budgets leaves out the start and the end.
traffic() {
    for count in 2 4 16; do
        echo "$(sent $count 8 "$@") $(sent $count 168 "$@")" | awk -v count=$count -v work="$1 $2" '
            { printf "%-24s %6d %8.1f %9.2f\n", work, count, ($3 - $1) / 160, ($4 - $2) / 160 }'
    done
}

# One island's intervals stand for those of all, with the defaults of a job of 1024 islands.
model() {
    problem=$1
    shift
    "${problem}seq" "$@" -i1024 -g0 >wide 2>/dev/null
    interval=$(spelled y wide)
    label="$problem $*"
    set -- "${problem}seq" "$@" -i1 -y "$interval" -g $((40 * interval)) -t 1.5 -r2 -j report
    (
        "$@" 2>/dev/null
        times >spent # processor time, so that a busy machine does not flatter the model
    )
    "$@" -l trace -j traced 2>/dev/null
    column step trace >steps
    column presentations trace | paste steps - |
        awk -v work="$label" -v interval="$interval" \
            -v seconds="$(awk -F '[ms]' 'NR == 2 { print 60 * $1 + $2 }' spent)" \
            -v presentations="$(column presentations report | awk '{ n += $1 } END { print n }')" \
            -v weights="$(sed -n '2s/.* \([0-9]*\) weights.*/\1/p' wide)" \
            -f "$ROOT/tests/cluster/model.awk"
}

echo "# measured: what the mean rank sends in a generation, with one island a rank and -y8"
printf '%-24s %6s %8s %9s\n' work ranks bytes messages
traffic cnt -N5
traffic enc -N32
echo "# a model: percent efficiency at 16, 128 and 1024 ranks, on a fast network and on Ethernet"
printf '%-24s %6s %8s %10s %8s %8s %8s %8s %8s %8s\n' work -y weights interval_ms \
    fast16 fast128 fast1024 eth16 eth128 eth1024
model cnt -N5 -b0 -e0
model cnt -N10 -b0
model cnt -N5 -e0
model cnt -N12 -e0 -y2
model cmp -N10 -Q1 -y2
model enc -N16 -M2 -e0 -y2
model tab digits.csv
