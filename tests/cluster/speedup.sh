#!/bin/sh
# Two ranks beside one process on the same work: the best of TRIES, each of about LENGTH seconds.
# shellcheck source=tests/check.sh
. tests/check.sh
cd "$scratch" || exit
cp "$ROOT/problems/data/digits.csv" .

# timed FILE COMMAND...: append the seconds that the whole command takes.
timed() {
    file=$1 start=$(date +%s.%N)
    shift
    "$@" >/dev/null 2>err || [ $? = 1 ] || die "$(cat err)"
    echo "$start $(date +%s.%N)" | awk '{ print $2 - $1 }' >>"$file"
}

twice_at_once() {
    "$@" &
    "$@"
    wait $!
}

least() {
    sort -g "$1" | head -n 1
}

# Without this, mpirun lingers for seconds after any status but 0.
two_ranks() {
    ranks 2 --bind-to core --mca odls_base_sigkill_timeout 0 "$@"
}

# compare LABEL NAME OPTION...
compare() {
    label=$1 name=$2
    shift 2
    rm -f one two twins
    for _ in $(seq "${TRIES:-2}"); do
        timed one "${name}seq" "$@"
        timed two two_ranks "${name}par" "$@"
    done
    timed twins twice_at_once "${name}seq" "$@"
    echo "$(least one) $(least two) $(least launch) $(least twins)" | awk -v label="$label" '{
        printf "%-40s %7.2f %7.2f %7.2f %7.2f %7.2f\n", label, $1, $2, $1 / $2, $1 / ($2 - $3),
            2 * $1 / $4 }'
}

# evolve KIND NAME OPTION...: as many generations as seq manages in LENGTH seconds.
evolve() {
    kind=$1 name=$2
    shift 2
    steps=$("${name}seq" "$@" -e0 -t 1 | column steps)
    compare "$kind: $name $*" "$name" "$@" -e0 -g $((steps * ${LENGTH:-8}))
}

for _ in 1 2 3; do
    timed launch two_ranks encpar
done
echo "# seq, par: seconds of the whole process. net: the ratio without $(least launch) s of MPI's"
echo "# start and end. ceiling: what two seq at once get out of this machine."
printf '%-40s %7s %7s %7s %7s %7s\n' work seq par ratio net ceiling
evolve pure cnt -N5 -b0
evolve pure cmp -N7 -b0 -x0
evolve combined cnt -N5
evolve combined cmp -N8
evolve combined tab digits.csv
compare "uneven runs: cnt -N9 -O1 -b0 -r1000" cnt -N9 -O1 -b0 -r1000
compare "exam: digits.csv -r30" exam digits.csv -r30
