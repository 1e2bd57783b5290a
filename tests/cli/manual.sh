#!/bin/sh
# The README and the pages say what the programs do.
. tests/check.sh
. tests/installed.sh

# examples_work FILE
examples_work() {
    use_installed
    awk -v examples="$prefix/share/brood" -f "$ROOT/tests/examples.awk" "$ROOT/$1" >../script
    ! grep -qE 'mpirun|mpicc|(enc|cnt|cmp|tab|exam)par' ../script || needs_mpi
    ! grep -q pkg-config ../script || needs_command pkg-config
    rm -f make.log
    cp "$ROOT/problems/data/digits.csv" .
    sh ../script
}

a_broken_example_is_noticed() {
    printf '%s\n' '$ cat >file <<EOF' '$ text\en' EOF '$ cntback \e' '-e0 -g1' 'output' \
        '$ grep -Fx \(aq$ text\en\(aq file' '$ grep other file' >page.1
    awk -f "$ROOT/tests/examples.awk" page.1 >script
    exits 1 sh script
    same "$(tail -n 1 out)" 'line 8: status 1'
}

# Both print lines of "-x ARGUMENT".
options_in_help() {
    "$1" -h | awk '/^  -[a-zA-Z] / { print $1 ($0 ~ /^  -. [^ ]/ ? " " $2 : "") }'
}

options_in_pages() {
    awk '$1 == ".It" && $2 == "Fl" && $3 ~ /^[a-zA-Z]$/ && $3 != "h" && !/ Ta | 0$/ {
        argument = ""
        for (i = 4; i <= NF; i++)
            if ($i == "Op" || $i == "Oo") argument = argument "["
            else if ($i !~ /^(Ar|Cm|Ns|Oc|Li)$/) argument = argument $i
        if (argument ~ /\[/) argument = argument "]"
        gsub(/\\&/, "", argument)
        print "-" $3 (argument ? " " argument : "")
    }' "$@"
}

names_of() {
    sed -n '/^\.Nd/q; s/^\.Nm \([^ ]*\).*/\1/p' "$1"
}

# The pages of shared options that a page refers to.
shared_pages() {
    awk -v man="$ROOT/man" '$1 == ".Xr" && $2 ~ /^brood-(options|algorithms|table)$/ {
        print man "/" $2 "." $3
    }' "$1" | sort -u
}

every_option_is_in_the_manual() {
    for page in "$ROOT"/man/*.1; do
        shared_pages "$page" | while read -r shared; do options_in_pages "$shared"; done >documented
        options_in_pages "$page" >>documented
        for program in $(names_of "$page"); do
            case $program in *par) (needs_mpi) >/dev/null || continue ;; esac
            options_in_help "$program" >help
            [ -s help ]
            grep -vxFf documented help | sed "s/^/the manual lacks: $program /" >>faults
        done
    done
    same "$(cat faults)" ''
}

every_option_in_the_manual_exists() {
    for page in "$ROOT"/man/*.1; do
        for program in $(names_of "$page"); do
            case $program in *par) continue ;; esac
            options_in_help "$program"
        done | tee -a all >help
        options_in_pages "$page" | grep -vxFf help | sed "s|^|${page##*/} has |" >>faults
    done
    for page in "$ROOT"/man/*.[57]; do
        ! grep -q '^.Sh SYNOPSIS' "$page" || continue # its options are a script's
        options_in_pages "$page" | grep -vxFf all | sed "s|^|${page##*/} has |" >>faults
    done
    same "$(cat faults)" ''
}

every_page_is_in_the_maps() {
    for page in "$ROOT"/man/*; do
        name=$(basename "${page%.*}") section=${page##*.}
        contains "$ROOT/README" "$name($section)"
        [ "$name" = brood ] || contains "$ROOT/man/brood.7" "Xr $name $section"
    done
}

references_lead_to_pages() {
    use_installed
    cat "$ROOT"/man/* | grep -oE 'Xr (brood[^ ]*|[a-z]+(seq|par|back)) [1-9]' | sort -u |
        while read -r _ name section; do
            [ -f "$prefix/share/man/man$section/$name.$section" ] || die "no $name($section)"
        done
}

run a_broken_example_is_noticed every_option_is_in_the_manual every_option_in_the_manual_exists \
    every_page_is_in_the_maps references_lead_to_pages
for file in README man/*; do
    grep -q '^ *\$ ' "$file" || continue
    name=examples_in_$(basename "$file" | tr .- __)
    eval "$name() { examples_work $file; }"
    run "$name"
done
