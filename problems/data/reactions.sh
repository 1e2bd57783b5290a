#!/bin/sh
# usage: sh reactions.sh tested|added [ISOTOPE...] > reactions.csv
# Nuclear reactions "target + in -> product + out" among isotopes such as C12, by default those of
# the CNO and hot CNO cycles. brood-paper(7) says which are tested and which added for training.

part=$1
case $part in
tested | added) shift ;;
*)
    echo "usage: sh reactions.sh tested|added [ISOTOPE...]" >&2
    exit 2
    ;;
esac

ISOTOPES=${*:-C12 C13 N13 N14 N15 O14 O15 O16 O17 O18 F17 F18 F19 Ne18 Ne19} awk -v part="$part" '
function refuse(cause) {
    print "reactions.sh: " cause | "cat >&2"
    exit 2
}

function define_particles(    word, count, i) {
    count = split("none 0 0  gamma 0 0  n 0 1  p 1 1  d 1 2  t 1 3  He3 2 3  alpha 2 4 " \
                  "e+ 1 0  e- -1 0", word)
    for (i = 1; i < count; i += 3) {
        charge[word[i]] = word[i + 1]
        nucleons[word[i]] = word[i + 2]
    }
    entering = split("none n p d t He3 alpha", enters)
    leaving = split("gamma n p d t He3 alpha e+ e-", leaves)
}

function define_isotopes(    element, protons, i, name, symbol) {
    split("H He Li Be B C N O F Ne Na Mg Al Si P S Cl Ar K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn",
          element)
    for (i in element)
        protons[element[i]] = i
    isotopes = split(ENVIRON["ISOTOPES"], isotope)
    for (i = 1; i <= isotopes; i++) {
        symbol = name = isotope[i]
        if (!sub(/[1-9][0-9]*$/, "", symbol) || !(symbol in protons))
            refuse(name ": expected an element from H to Zn and a mass number, such as C12")
        charge[name] = protons[symbol]
        nucleons[name] = substr(name, length(symbol) + 1)
        if ((charge[name], nucleons[name]) in nuclide)
            refuse(name " is listed twice")
        nuclide[charge[name], nucleons[name]] = name
    }
}

# The row of a reaction, or "" unless charge and nucleons leave another isotope of the list.
function reaction(target, entered, left,    z, a) {
    z = charge[target] + charge[entered] - charge[left]
    a = nucleons[target] + nucleons[entered] - nucleons[left]
    if (!((z, a) in nuclide) || nuclide[z, a] == target)
        return ""
    return target "," entered "," left "," nuclide[z, a]
}

# Keep the reactions of one channel, and bar them and their reverses from the added rows.
function test_channel(entered, left, back_in, back_out,    i, row, field) {
    for (i = 1; i <= isotopes; i++) {
        row = reaction(isotope[i], entered, left)
        # These two take energy, so the cycles do not run through them.
        if (row == "" || row == "O16,p,alpha,N13" || row == "F17,p,alpha,O14")
            continue
        tested[tests++] = row
        split(row, field, ",")
        barred[row] = barred[reaction(field[4], back_in, back_out)] = 1
    }
}

function list_others(    i, j, k, row) {
    for (i = 1; i <= isotopes; i++)
        for (j = 1; j <= entering; j++)
            for (k = 1; k <= leaving; k++) {
                row = reaction(isotope[i], enters[j], leaves[k])
                if (row != "" && !(row in barred))
                    other[others++] = row
            }
}

BEGIN {
    define_particles()
    define_isotopes()
    test_channel("p", "gamma", "none", "p")
    test_channel("p", "alpha", "alpha", "p")
    test_channel("none", "e+", "none", "e-")
    list_others()
    if (!tests)
        refuse("no (p, gamma), (p, alpha) or e+ reaction joins these isotopes")
    rows = part == "tested" ? tests : int(others / 2)
    print "target,in,out,product"
    for (n = 0; n < rows; n++)
        print (part == "tested" ? tested[n] : other[int(others * n / rows)])
}'
