#!/bin/sh
# Fit a small model of each kind to a made-up table with every type of column, in a new folder.
# A release with a new format keeps one such folder: PATH=bin:$PATH tests/models/make.sh DIRECTORY
set -e
mkdir "$1"

# Its own generator gives the same rows in every awk.
awk 'function draw() { seed = (seed * 16807) % 2147483647; return seed / 2147483647 }
BEGIN {
    seed = 20270102
    split("apple pear plum", fruits)
    split("green rouge doré", colours)
    print "id,mass,width,colour,shop,ripe,bruised,picked,cost,fruit,price"
    for (row = 1; row <= 120; row++) {
        shop = int(20 * draw())
        k = draw() < 0.8 ? shop % 3 : int(3 * draw())
        mass = sprintf("%.2f", exp(k + 7 * draw()))
        width = row % 7 == 0 ? -999 : row % 11 == 0 ? "" : sprintf("%.1f", 8 - k + 2 * draw())
        colour = row % 13 == 0 ? "" : colours[1 + int(k + 1.5 * draw()) % 3]
        day = sprintf("%02d/%02d/2024", 1 + 28 * draw(), 6 + k + 3 * draw())
        cost = 1 + k + 4 * draw()
        printf "f%d,%s,%s,%s,shop%c,%s,%s,%s,R$ %.2f,%s,%.2f\n", row, mass, width, colour,
            65 + shop, draw() < 0.3 + 0.2 * k ? "yes" : "no", draw() < 0.3 ? "x" : "", day, cost,
            fruits[k + 1], 2 * cost + k + draw()
    }
}' >"$1/rows.csv"

for spec in linear forest:trees=3 boost:rounds=4 mlp deep replicant evolved som auto; do
    name=$1/${spec%%:*}
    broodfit -a "$spec" -C fruit -X id,price -o "$name.model" "$1/rows.csv" >/dev/null
    broodfit -a "$spec" -C price -X id -o "$name-price.model" "$1/rows.csv" >/dev/null
done
broodfit -a boost:rounds=4:leaf=vector -b -C fruit -X id,price -o "$1/balanced.model" "$1/rows.csv" >/dev/null
tabback -M3 -C fruit -X id,price -o "$1/network.model" "$1/rows.csv" >/dev/null
for model in "$1"/*.model; do
    broodrun -p "$model" "$1/rows.csv" 2>/dev/null >"${model%.model}.answers"
done
