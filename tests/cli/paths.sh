#!/bin/sh
# The vector paths agree: to the byte if both fuse multiply and add, and otherwise to rounding.
# shellcheck source=tests/cluster/common.sh
. tests/cluster/common.sh

PATHS=
for path in generic avx2 avx512; do
    ! BROOD_CPU=$path encseq --version >/dev/null 2>&1 || PATHS="$PATHS $path"
done

# Neither their rows nor their inputs fill whole vectors.
write_tables() {
    head -n 101 "$ROOT/problems/data/digits.csv" | cut -d, -f19-37,65 >classes
    sh "$ROOT/problems/data/screening.sh" 43 >two
    sh "$ROOT/problems/data/throws.sh" 75 | awk 'NR % 7 == 3 { sub(/^[^,]*/, "") } 1' >numbers
}

# train PATH COMMAND...
train() {
    path=$1
    shift
    BROOD_CPU=$path "$@" -o "$path.model" >"$path.report" 2>err || [ $? = 1 ] || die "$(cat err)"
}

# each FUNCTION COMMAND...: each command is a string of words.
each() {
    function=$1
    shift
    for command; do
        echo "$command"
        # shellcheck disable=SC2086
        "$function" $command
    done
}

each_network() {
    write_tables
    each "$1" 'encseq -N20' 'cmpseq -N6' 'cntseq -N5 -b0 -p70 -i2 -g40' 'cmpback -N6 -Q1' \
        'encback -N40' 'cntback -N5 -a sgd -z1 -g99' 'encback -N17 -a sgd -z1 -g99' \
        'cmpback -a rprop -g99' 'cntback -N7 -f0.2 -g50' 'tabback classes -g5 -u1' \
        'tabback classes -g3 -K relu' 'tabback classes -g3 -K replicant' \
        'tabseq classes -g2 -i2 -K replicant' 'tabback numbers -g3'
}

score_on_each_path() {
    train "${PATHS##* }" "$@"
    cp "$path.model" model
    error=$(column error "$path.report")
    for other in $PATHS; do
        train "$other" "$@" -w model -g0
        holds "($(column error "$path.report") - $error) ^ 2 <= (1e-3 * $error + 1e-9) ^ 2"
    done
}

train_on_fused_paths() {
    train avx2 "$@"
    train avx512 "$@"
    cmp avx2.model avx512.model
    same_rows avx2.report avx512.report
}

all_paths_score_a_network_alike() {
    each_network score_on_each_path
}

fused_paths_train_alike() {
    each_network train_on_fused_paths
    each train_on_fused_paths 'cntback -N5 -M19 -a adam -z7 -g9' 'cmpback -a textbook -g9' \
        'cntback -N6 -M3 -a auto:start=random -g300' 'cntseq -a textbook -p37 -g9' \
        'cmpseq -N5 -x99 -g3' 'polseq -M17 -g9' 'polseq -a textbook -g3' 'tabseq two -g2 -i2'
}

fused_paths_fit_and_answer_alike() {
    write_tables
    for table in classes two numbers; do
        for kind in auto linear som:grid=7 forest:trees=9 boost:rounds=9 mlp:hidden=19 \
            deep:hidden=21:layers=3:effort=0.1 replicant:hidden=5 evolved:generations=2; do
            train_on_fused_paths broodfit -a $kind $table
            [ $table = numbers ] && option=-- || option=-p
            for path in avx2 avx512; do
                BROOD_CPU=$path broodrun "$option" avx2.model $table >$path.answers
            done
            cmp avx2.answers avx512.answers
        done
    done
}

run all_paths_score_a_network_alike
case $PATHS in
*avx512)
    run fused_paths_train_alike fused_paths_fit_and_answer_alike
    echo "# compared the scores of$PATHS, and the saved bytes of avx2 and avx512"
    ;;
*) echo "# compared the scores of$PATHS; for the saved bytes, run make check-avx512" ;;
esac
