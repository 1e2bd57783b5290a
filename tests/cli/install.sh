#!/bin/sh
# make install, uninstall and dist, and what they deliver.
. tests/check.sh
. tests/installed.sh

PROGRAMS='encseq encback cntseq cntback cmpseq cmpback tabseq tabback examseq
    broodfit broodrun broodplot brood2c'
MPI_PROGRAMS='encpar cntpar cmppar tabpar exampar'

destdir_is_honoured_and_never_recorded() {
    umask 077
    make_in "$ROOT" install DESTDIR="$PWD/a stage" PREFIX='/opt/my brood'
    same "$(ls 'a stage') $(ls 'a stage/opt')" 'opt my brood'
    for program in $PROGRAMS; do
        "a stage/opt/my brood/bin/$program" --version >out
        contains out "$program (brood)"
    done
    contains 'a stage/opt/my brood/lib/pkgconfig/brood-seq.pc' '=/opt/my brood/lib'
    same "$(grep -rlE 'a stage|/usr/local/share/brood' 'a stage/opt/my brood/share')" ''
    same "$(find 'a stage' ! -type l ! -perm -444)" ''
}

uninstall_removes_what_is_ours_and_no_more() {
    mkdir -p stage/usr/bin stage/usr/share/brood
    touch stage/usr/bin/other stage/usr/share/brood/notes
    make_in "$ROOT" install DESTDIR="$PWD/stage" PREFIX=/usr
    make_in "$ROOT" uninstall DESTDIR="$PWD/stage" PREFIX=/usr
    same "$(find stage ! -type d | sort | xargs)" 'stage/usr/bin/other stage/usr/share/brood/notes'
}

tilde_is_the_home_folder() {
    # shellcheck disable=SC2088 # as sh passes it on
    make_in "$ROOT" -n install HOME=/my/home PREFIX='~/my brood'
    contains make.log "'/my/home/my brood/bin'"
    same "$(grep -c '~' make.log)" 0
}

man_finds_every_program() {
    needs_command man man-db
    use_installed
    for program in $PROGRAMS $MPI_PROGRAMS; do
        grep -q "^\.Nm $program\( ,\)*\$" "$(man -w 1 "$program")" || die "no page for $program"
    done
    contains "$(man -w brood)" '.Dt BROOD 7'
}

# completes PROGRAM PREVIOUS WORD
completes() {
    # shellcheck disable=SC2016
    bash -c '. "$0"; complete -p "$1" >/dev/null && _brood "$1" "$3" "$2"; echo "${COMPREPLY[*]}"' \
        "$prefix/share/bash-completion/completions/$1" "$@"
}

bash_completes_options_and_their_values() {
    needs_command bash
    use_installed
    same "$(completes broodrun broodrun -)" '-p -u -I -h --help --version'
    same "$(completes encseq -d --v)" --version
    same "$(completes cntback -a r)" rprop
    same "$(completes tabseq -K '')" 'sigmoid relu replicant'
    same "$(completes encseq -N '')" ''
    same "$(completes encseq -o -)" ''
    same "$(ls)" "$(ls make.log 2>/dev/null)"
}

tarball_holds_the_whole_tree() {
    make_in "$ROOT" dist TARBALL="$PWD/brood.tar.gz"
    tar -xzf brood.tar.gz
    version=$(encseq --version | sed 's/.*(brood) \([^,]*\),.*/\1/')
    contains "brood-$version/CHANGELOG" "brood $version"
    for part in Makefile README LICENSE .ci backprop ga man par problems src tests; do
        diff -r "$ROOT/$part" "brood-$version/$part"
    done
    make_in "brood-$version" -n install
}

make_honours_the_usual_variables() {
    make_in "$ROOT" -nB all CC='true my-cc' CFLAGS=-my-cflags LDFLAGS=-my-ldflags MPICC='true my-mpicc'
    grep -e ' -o ' make.log >commands
    same "$(grep -vc -e 'true my-cc.* -my-cflags' commands)" 0
    same "$(grep -v -e ' -c ' commands | grep -vc -e -my-ldflags)" 0
    grep -q 'true my-mpicc .*/encpar ' commands
}

without_mpicc_make_builds_the_rest_and_says_so() {
    make_in "$ROOT" -nB all MPICC=no-such-mpicc
    contains make.log 'no-such-mpicc not found'
    same "$(grep -c -e ' -o [^ ]*par ' make.log)" 0
    grep -q -e ' -o [^ ]*/encseq ' make.log
}

demo_runs() {
    (cd "$ROOT" && sh tests/demo.sh) >out
    contains out 'The manual starts at'
}

run destdir_is_honoured_and_never_recorded uninstall_removes_what_is_ours_and_no_more \
    tilde_is_the_home_folder \
    man_finds_every_program bash_completes_options_and_their_values tarball_holds_the_whole_tree \
    make_honours_the_usual_variables without_mpicc_make_builds_the_rest_and_says_so demo_runs
