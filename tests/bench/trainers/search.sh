#!/bin/sh
# Find each peer's best setting for each problem, in about a quarter of an hour, and print winners.txt.
# shellcheck source=tests/bench/trainers/common.sh
. "$(dirname "$0")/common.sh"

fann_settings() {
    for coding in plain hidden inputs symmetric; do
        for range in 0.1 1 3; do
            for method in rprop quickprop 'online -l 0.7' 'online -l 0.3' 'online -l 0.1' \
                'online -l 0.1 -m 0.9'; do
                echo "-c $coding -w $range -a $method"
            done
        done
    done
}

evolution_settings() {
    for coding in plain inputs; do
        for method in 'galib-simple -l 0.05' 'galib-steady -l 0.1' 'pagmo-ga -l 0.02' \
            'pagmo-de -l 0.9' 'pagmo-de -l 0.2'; do
            echo "-c $coding -w 10 -a $method -p 20"
            echo "-c $coding -w 30 -a $method -p 50"
        done
        for range in 1 5; do
            echo "-c $coding -w $range -a pagmo-cmaes -p 16"
            echo "-c $coding -w $range -a pagmo-cmaes -p 50"
        done
    done
}

# rank PROBLEM SECONDS: try each "RESTART SETTING" on standard input, and print the best first.
rank() {
    while read -r restart setting; do
        # shellcheck disable=SC2086
        run peer "$1" -t "$2" -u "$restart" -s 1000 $setting |
            awk -v setting="$setting" 'NR == 2 { print $5, $4, setting }'
    done >tried
    sort -s -g -k1,1 tried
}

# search PEER PROBLEM TRIES RESTART SECONDS: TRIES is "all" or how many of the last search's best.
# Each gets SECONDS; then the best three get twice that, with twice their best restart length.
search() {
    if [ "$3" = all ]; then
        "$1_settings"
    else
        head -n "$3" ranking | cut -d' ' -f3-
    fi | sed "s/^/$4 /" | rank "$2" "$5" >first
    awk -v most="$4" 'NR <= 3 { $2 = 2 * $2 < most ? 2 * $2 : most; print }' first | cut -d' ' -f2- |
        rank "$2" "$(awk "BEGIN { print 2 * $5 }")" >ranking
    sed 1,3d first >>ranking
    head -n 4 ranking | sed "s/^/$2: /" >&2
    read -r _ restart setting <ranking
    # Half as long again, so that the timed run can still choose its restart length in hindsight.
    echo "$1 | $2 | $setting -u $((restart * 3 / 2)) -t $(awk "BEGIN { print 0.3 + 4 * $5 }")"
}

echo '# peer | problem | its best setting, as found by make bench-search, and how long to time it'
search fann 'enc -N8' all 1000 0.02
search fann 'enc -N12 -M2' all 2000 0.04
search fann 'enc -N32' all 1000 0.04
search fann 'enc -N128' all 300 0.15
search fann 'enc -N512' 4 500 2
search fann 'cnt -N5' all 2000 0.05
search fann 'cnt -N7' all 3000 0.6
search fann 'cnt -N8' 3 3000 2
search fann 'cnt -N8 -O1' all 2000 0.5
search fann 'cnt -N9 -O1' 4 2000 4
search fann 'cnt -N10 -O1' 3 2000 2
search fann 'cmp -N4' all 500 0.03
search fann 'cmp -N6' all 200 0.1
search fann 'cmp -N8' 16 100 0.4
search fann 'cmp -N10' 3 200 4
search fann 'cmp -N6 -Q1' all 100 0.8
search evolution 'enc -N8' all 30000 0.2
search evolution 'enc -N16' 10 100000 1.5
search evolution 'cnt -N4 -O1' all 30000 0.3
search evolution 'cnt -N5' 8 200000 4
search evolution 'cmp -N4' all 20000 0.2
search evolution 'cmp -N6' 10 20000 1.5
search evolution 'cmp -N3 -Q1' all 50000 0.6
