#!/bin/sh
# The vector paths agree: to the byte if both fuse multiply and add, and otherwise to rounding.
. tests/check.sh

PATHS=
for path in generic avx2 avx512; do
    ! BROOD_CPU=$path encseq --version >/dev/null 2>&1 || PATHS="$PATHS $path"
done

# train PATH COMMAND...
train() {
    path=$1
    shift
    BROOD_CPU=$path "$@" -o "$path.model" >"$path.report" 2>err || [ $? = 1 ] || die "$(cat err)"
}

each_command() {
    head -n 300 "$ROOT/problems/data/digits.csv" >table
    for command in 'encseq -N20' 'cmpseq -N6' 'cntseq -N5 -b0 -p70 -i2 -g40' 'cmpback -N6 -Q1' \
        'encback -N40' 'cntback -N5 -a sgd -z1 -g99' 'encback -N17 -a sgd -z1 -g99' \
        'cmpback -a rprop -g99' 'cntback -N7 -f0.2 -g50' 'tabback table -g5 -u1' \
        'tabback table -g3 -K relu' 'tabback table -g3 -K replicant' \
        'tabseq table -g2 -i2 -K replicant'; do
        echo "$command"
        # shellcheck disable=SC2086 # the options are separate words
        "$1" $command
    done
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
}

all_paths_score_a_network_alike() {
    each_command score_on_each_path
}

fused_paths_save_the_same_bytes() {
    each_command train_on_fused_paths
}

run all_paths_score_a_network_alike
case $PATHS in
*avx512)
    run fused_paths_save_the_same_bytes
    echo "# compared the scores of$PATHS, and the saved bytes of avx2 and avx512"
    ;;
*) echo "# compared the scores of$PATHS; saved bytes were not compared, which needs AVX-512" ;;
esac
