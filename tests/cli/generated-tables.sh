#!/bin/sh
# The tables that problems/data generates.
# shellcheck source=tests/check.sh
. tests/check.sh

reactions() {
    sh "$ROOT/problems/data/reactions.sh" "$@"
}

targets() {
    awk -F, -v channel="$1" '$2 "," $3 == channel { printf "%s ", $1 }' tested.csv
}

# The rows that lose or gain charge or nucleons.
unbalanced() {
    sed 's/none/0:0/; s/gamma/0:0/; s/alpha/2:4/g; s/He3/2:3/g; s/e+/1:0/; s/e-/-1:0/
         s/Ne/10:/g; s/Na/11:/g; s/Mg/12:/g; s/Al/13:/g; s/C/6:/g; s/N/7:/g; s/O/8:/g; s/F/9:/g
         s/n/0:1/g; s/p/1:1/g; s/d/1:2/g; s/t/1:3/g; 1d' "$1" |
        awk -F'[,:]' 'NF != 8 || $1 + $3 != $5 + $7 || $2 + $4 != $6 + $8'
}

# The added rows that are a tested row, read forwards or backwards.
leaked() {
    awk -F, 'NR > 1 { print
        print $4 "," ($3 == "alpha" ? $3 : "none") "," ($3 == "e+" ? "e-" : $2) "," $1
    }' tested.csv | grep -Fxf - added.csv
}

parity_lists_every_row_once() {
    sh "$ROOT/problems/data/parity.sh" 2 >two.csv
    same "$(tr '\n' ' ' <two.csv)" "bit1,bit2,parity 0,0,even 1,0,odd 0,1,odd 1,1,even "
    sh "$ROOT/problems/data/parity.sh" | sed 1d >eight.csv
    same "$(sort -u eight.csv | grep -c '')" 256
    same "$(awk '(gsub(/1/, "") % 2 == 1) != /odd/' eight.csv)" ""
    refuses "from 1 to 24" sh "$ROOT/problems/data/parity.sh" 25
}

tested_reactions_are_the_cno_cycles() {
    reactions tested >tested.csv
    same "$(grep -c '' tested.csv)" 23
    same "$(targets p,gamma)" "C12 C13 N13 N14 N15 O16 O17 O18 F17 F18 "
    same "$(targets p,alpha)" "N15 O17 O18 F18 F19 "
    same "$(targets none,e+)" "N13 O14 O15 F17 F18 Ne18 Ne19 "
    same "$(unbalanced tested.csv)" ""
}

added_reactions_balance_and_leak_nothing() {
    reactions tested >tested.csv
    reactions added >added.csv
    same "$(sed 1d added.csv | sort -u | grep -c '')" 187
    same "$(sed -n 2p added.csv)" C12,n,gamma,C13
    same "$(unbalanced added.csv)$(leaked)" ""
}

other_isotopes_follow_the_same_rules() {
    set -- Ne20 Ne21 Ne22 Na21 Na22 Na23 Mg22 Mg23 Mg24 Mg25 Mg26 Al25 Al26 Al27
    reactions tested "$@" >tested.csv
    reactions added "$@" >added.csv
    contains tested.csv Na23,p,alpha,Ne20
    holds "$(grep -c '' added.csv) > 100"
    same "$(unbalanced tested.csv)$(unbalanced added.csv)$(leaked)" ""
    refuses "Xx12: expected an element" reactions tested C12 Xx12
    refuses "listed twice" reactions tested C12 N13 C12
    refuses "joins these isotopes" reactions added C12 Fe56
}

run parity_lists_every_row_once tested_reactions_are_the_cno_cycles \
    added_reactions_balance_and_leak_nothing other_isotopes_follow_the_same_rules
