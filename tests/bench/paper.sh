#!/bin/sh
# usage: sh tests/bench/paper.sh FOLDER
# Print the table of the replicant's paper, and leave reports and maps in FOLDER.
set -eu

out=$1
PATH=$(cd "${BIN:-bin}" && pwd):$PATH
PAPER_MODELS=replicant:dim=2,forest,mlp,boost,som
: "${SEED:=1}" "${SPLITS:=10}" "${MODELS:=$PAPER_MODELS}"
FORMAT='%-15s %-9s %-15s %7s %7s %6s %9s %7s %7s\n'

# DATA is the table of mice, or a folder that holds it.
find_mice() {
    for path in "$DATA" "$DATA/mice.csv" "$DATA/paper/mice.csv"; do
        [ -f "$path" ] && echo "$path" && return
    done
    echo "paper.sh: DATA=$DATA: expected the table of mice, or a folder with mice.csv" >&2
    exit 2
}

# exam PROBLEM OPTION... FILE
exam() {
    problem=$1
    shift
    stem=$out/$problem
    examseq -u -m accuracy -a "$MODELS" -r "$SPLITS" -s "$SEED" -j "$stem.txt" -o "$stem.html" \
        -l "$stem.log" "$@"
    rows=$(awk -F, -v splits="$SPLITS" 'NR == 2 { model = $4 } $4 == model { count[$3]++ }
        END { printf "%.0f/%.0f", count["train"] / splits, count["test"] / splits }' "$stem.log")
    awk -v format="$FORMAT" -v problem="$problem" -v rows="$rows" '
        /^#/ || !NF { next }
        !named++ { for (i = 1; i <= NF; i++) at[$i] = i; next }
        { printf format, problem, rows, $at["model"], $at["train"], $at["test"], $at["sd"],
              $at["precision"], $at["recall"], $at["params"] }' "$stem.txt"
}

# maps PROBLEM FILE OPTION...: of models that have learned from every row.
maps() {
    problem=$1 file=$2
    shift 2
    for model in replicant:dim=2 som; do
        stem=$out/$problem-${model%:*}
        broodfit -G 0 -a $model -s "$SEED" -o "$stem.model" "$@" "$file" >/dev/null
        broodplot "$stem.model" "$file" >"$stem.svg"
    done
}

mice=
[ -z "${DATA:-}" ] || mice=$(find_mice)
mkdir -p "$out"
sh problems/data/parity.sh 8 >"$out/parity.csv"
sh problems/data/reactions.sh tested >"$out/tested.csv"
sh problems/data/reactions.sh added >"$out/added.csv"
sed 1d "$out/added.csv" | cat "$out/tested.csv" - >"$out/reactions.csv"

echo "# Percent, the mean of $SPLITS splits from seed $SEED. rows: for training/for the test."
# shellcheck disable=SC2059
printf "$FORMAT" problem rows model train test sd precision recall params

exam parity -G 0 -f51 "$out/parity.csv"
maps parity "$out/parity.csv"
if [ -n "$mice" ]; then
    spoilers=Genotype,Treatment,Behavior
    exam mice -G 0 -f216 -X MouseID,$spoilers "$mice"
    exam mice-by-mouse -f0.2 -X $spoilers -G MouseID:_ "$mice"
    maps mice "$mice" -X MouseID,$spoilers
fi
exam nucleosynthesis -G 0 -f5 -A "$out/added.csv" "$out/tested.csv"
maps nucleosynthesis "$out/reactions.csv"
exam digits -G 0 -f410 problems/data/digits.csv
maps digits problems/data/digits.csv

[ -n "$mice" ] || echo "# Mice join in with DATA=mice.csv: see brood-paper(7)."
echo "# Reports and maps: $out"
