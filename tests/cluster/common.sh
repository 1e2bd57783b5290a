# shellcheck shell=sh
# What the tests of runs, checkpoints and MPI share.
# shellcheck source=tests/check.sh
. tests/check.sh

# untimed FILE: a report's or a trace's rows without their seconds.
untimed() {
    awk '/^#/ { next }
        !at { for (i = 1; i <= NF; i++) if ($i == "seconds") at = i }
        { $at = ""; print }' "$1"
}

# same_rows FILE FILE
same_rows() {
    untimed "$1" >first.rows
    untimed "$2" >second.rows
    [ "$(grep -c '' first.rows)" -gt 1 ] || die "$1 has no rows"
    cmp first.rows second.rows
}

# await FILE [TEXT]: until it has something in it, or that.
await() {
    for _ in $(seq 1200); do
        ! grep -qsF -- "${2-}" "$1" || return 0
        sleep 0.05
    done
    die "$1 never came${2+ to hold \"$2\"}"
}

# ends PID STATUS: of a job in the background.
ends() {
    status=0
    wait "$1" || status=$?
    same "$status" "$2"
}

# start_ranks COUNT COMMAND...: in the background, so that $! is mpirun itself.
start_ranks() {
    # shellcheck disable=SC2086
    mpirun $MPIRUN_OPTIONS -np "$@" &
}

# stood_at REPORT: the step at which a signal stopped the run.
stood_at() {
    awk '/stands at step/ { print $7 + 0 }' "$1"
}

# weights MODEL
weights() {
    grep -E '^(hidden|output|state|attractor) ' "$1"
}

# figures REPORT: those of a row that every release prints.
figures() {
    for name in seed steps restarts presentations error; do
        column $name "$1" | xargs
    done
}

# isolate SCRIPT: run the script again with a network, mounts, processes and a host name of its own.
# Whatever it starts ends with it, and so do the files that a killed MPI job leaves.
isolate() {
    if [ -n "$ISOLATED" ]; then
        mount -t tmpfs none /dev/shm
        export TMPDIR="$scratch"
        return
    fi
    if ! command -v ip >/dev/null || ! unshare --net --mount --uts --pid --fork true; then
        echo "skip all: needs root, unshare and ip (Debian: apt-get install iproute2)"
        exit 0
    fi
    ISOLATED=1 unshare --net --mount --uts --pid --fork --mount-proc --kill-child sh "$1"
    exit
}
