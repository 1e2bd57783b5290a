#!/bin/sh
# Find each peer's best setting for each problem, in about 25 minutes, and print winners.txt.
# ONLY is a pattern of problems; the others keep their lines.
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

# narrow PROBLEM COUNT RESTART SECONDS: try the best again, with twice their best restart length.
narrow() {
    awk -v count="$2" -v most="$3" 'NR <= count { $2 = 2 * $2 < most ? 2 * $2 : most; print }' \
        ranking | cut -d' ' -f2- | rank "$1" "$4" >best
    sed "1,$2d" ranking >>best
    mv best ranking
}

# search PEER PROBLEM TRIES RESTART SECONDS: TRIES is "all" or how many of the last search's best.
# Each gets SECONDS; then the best ten get three times that, and the best three of them eight.
search() {
    echo "$2" | grep -qE -e "${ONLY:-.}" || { grep -F "$1 | $2 |" "$HERE/winners.txt" || :; return; }
    if [ "$3" = all ]; then
        "${1%-*}_settings"
    else
        head -n "$3" ranking | cut -d' ' -f3-
    fi | sed "s/^/$4 /" | rank "$2" "$5" >first
    mv first ranking
    narrow "$2" 10 "$4" "$(awk "BEGIN { print 3 * $5 }")"
    narrow "$2" 3 "$4" "$(awk "BEGIN { print 8 * $5 }")"
    head -n 4 ranking | sed "s/^/$2: /" >&2
    read -r best restart setting <ranking
    seconds=$(awk "BEGIN { print 0.3 + 4 * $5 + ($best < 0.2 ? 10 * $best : 0) }")
    # Half as long again, so that the timed run can still choose its restart length in hindsight.
    echo "$1 | $2 | $setting -u $((restart * 3 / 2)) -t $seconds"
}

echo '# peer | problem | its best setting, as found by make bench-search, and how long to time it'
search fann 'enc -N8' all 1000 0.02
search fann 'enc -N12 -M2' all 2000 0.04
search fann 'enc -N32' all 1000 0.04
search fann 'enc -N128' all 300 0.15
search fann 'enc -N512' 4 500 2
search fann 'cnt -N5' all 2000 0.05
search fann 'cnt -N6' all 1500 0.1
search fann 'cnt -N7 -O1' all 1500 0.1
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
search fann-families 'logic -F mux -N2 -M4' all 300 0.01
search fann-families 'logic -F mux -N3 -M8' all 60 0.04
search fann-families 'logic -F shift -N2 -M12' all 200 0.01
search fann-families 'logic -F shift -N3 -M40' all 80 0.1
search fann-families 'logic -F add -N3 -M6' all 400 0.02
search fann-families 'logic -F add -N4 -M10' all 200 0.03
search fann-families 'logic -F mul -N3 -M14' all 400 0.03
search fann-families 'logic -F mul -N4 -M64' all 100 0.06
search fann-families 'logic -F random -N6 -M8' all 400 0.015
search fann-families 'logic -F random -N8 -M20' all 300 0.05
search fann-families 'logic -F parity -N8 -K4 -M5' all 200 0.02
search fann-families 'logic -F parity -N10 -K6 -M8' all 150 0.1
search fann-families 'logic -F threshold -N9 -M2' all 100 0.01
search fann-families 'logic -F threshold -N13 -M3' all 15 0.02
search fann-families 'logic -F symmetry -N6 -M2' all 400 0.02
search fann-families 'logic -F symmetry -N10 -M4' all 100 0.05
search fann-families 'logic -F gray -N5 -M8' all 400 0.01
search fann-families 'logic -F gray -N8 -M14' all 100 0.02
search fann-families 'logic -F priority -N8 -M4' all 200 0.02
search fann-families 'logic -F priority -N12 -M6' all 50 0.06
search fann-families 'logic -F dnf -N10 -K5 -M6' all 60 0.03
search fann-families 'logic -F dnf -N12 -K8 -M10' all 25 0.05
search fann-families 'logic -F majority -N7 -M4' all 30 0.002
search fann-families 'logic -F majority -N11 -M3' all 10 0.002
search fann-unseen 'logic -F distance -N4 -M20' all 200 0.03
search fann-unseen 'logic -F max -N4 -M10' all 150 0.02
search fann-unseen 'logic -F divisible -N8 -K5 -M12' all 250 0.04
search fann-unseen 'logic -F prime -N8 -M12' all 300 0.04
search fann-unseen 'logic -F runs -N7 -M10' all 400 0.04
search fann-unseen 'logic -F increment -N7 -M10' all 400 0.04
search fann-unseen 'logic -F add -N5 -M24' all 40 0.02
search fann-unseen 'logic -F gray -N10 -M30' all 20 0.02
search fann-unseen 'logic -F dnf -N12 -K4 -M12' all 15 0.02
search evolution 'enc -N8' all 30000 0.2
search evolution 'enc -N16' 10 100000 1.5
search evolution 'cnt -N4 -O1' all 30000 0.3
search evolution 'cnt -N5' 8 200000 4
search evolution 'cmp -N4' all 20000 0.2
search evolution 'cmp -N6' 10 20000 1.5
search evolution 'cmp -N3 -Q1' all 50000 0.6
