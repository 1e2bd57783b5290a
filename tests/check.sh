# shellcheck shell=sh
# The command-line tests' harness. A test is a function, named to `run`; it runs under `set -e` in
# an empty folder, with the programs on PATH and the source tree at $ROOT.

ROOT=$(pwd)
export ROOT
PATH=$(cd "${BIN:-bin}" && pwd):$PATH
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
SKIPPED=77

run() {
    for test in "$@"; do
        mkdir "$scratch/$test"
        (
            set -e
            cd "$scratch/$test"
            "$test"
        ) >"$scratch/$test.log" 2>&1 </dev/null
        case $? in
        0) echo "ok $test" ;;
        "$SKIPPED") echo "skip $test: $(tail -n 1 "$scratch/$test.log")" ;;
        *)
            tail -n 20 "$scratch/$test.log" | sed 's/^/# /'
            echo "FAIL $test"
            ;;
        esac
    done
}

die() {
    echo "$*" >&2
    exit 1
}

skip() {
    echo "$*"
    exit "$SKIPPED"
}

# same ACTUAL EXPECTED
same() {
    [ "$1" = "$2" ] || die "got \"$1\", expected \"$2\""
}

# holds AWK-CONDITION, such as "$score >= 96"
holds() {
    awk "BEGIN { exit !($1) }" || die "not true: $1"
}

# contains FILE TEXT
contains() {
    grep -qF -- "$2" "$1" || die "$1 lacks \"$2\": $(head -c 2000 "$1")"
}

# exits STATUS COMMAND...: leaves the files out and err.
exits() {
    expected=$1
    shift
    status=0
    "$@" >out 2>err || status=$?
    [ "$status" = "$expected" ] || die "$*: status $status, expected $expected: $(cat err)"
}

# refuses CAUSE COMMAND...: status 2, and one line that holds CAUSE.
refuses() {
    cause=$1
    shift
    exits 2 "$@"
    contains err "$cause"
    same "$(grep -c '' err)" 1
}

# column NAME [FILE]: that column of a report.
column() {
    awk -v name="$1" '/^#/ || !NF { next }
        !at { for (i = 1; i <= NF; i++) if ($i == name) at = i; if (!at) exit 1; next }
        { print $at }' "${2:--}"
}

needs_mpi() {
    if ! command -v mpirun >/dev/null || ! [ -x "${PATH%%:*}/encpar" ]; then
        skip "needs Open MPI (Debian: apt-get install libopenmpi-dev openmpi-bin)"
    fi
}

# Options for a job on this machine alone.
MPIRUN_OPTIONS='--allow-run-as-root --oversubscribe --mca pml ob1 --mca btl self,vader'
case $(mpirun --version 2>/dev/null) in
*") "[1-4].*) MPIRUN_OPTIONS="$MPIRUN_OPTIONS -q --mca oob_tcp_if_include lo" ;;
esac

# ranks COUNT COMMAND...: without the remarks between dashes, which Open MPI 5 always makes.
ranks() {
    ended=0
    # shellcheck disable=SC2086 # the options are separate words
    mpirun $MPIRUN_OPTIONS -np "$@" 2>"$scratch/remarks" || ended=$?
    tr -d '\000' <"$scratch/remarks" | awk '/^-----*$/ { within = !within; next } !within && NF' >&2
    return $ended
}
