# shellcheck shell=sh
# For tests of the product as users get it. It goes with check.sh, and adds these.

# make_in FOLDER ARGUMENT...: it shares the objects, compiler and flags of the make that runs the
# tests, but not a BINDIR or the like, which could lead it out of the test's folder.
make_in() {
    MAKEFLAGS='' "${MAKE:-make}" -s BUILD="${BUILD:-build}" BIN="${BIN:-bin}" -C "$@" \
        >make.log 2>&1 || die "make -C $*: $(cat make.log)"
}

# wrap NAME COMMAND: put a NAME on PATH that runs COMMAND with its arguments.
wrap() {
    printf '#!/bin/sh\nexec %s "$@"\n' "$2" >"$prefix/bin/$1"
    chmod +x "$prefix/bin/$1"
}

# Install under $prefix, once for all tests of a file, and use that copy. cc and mpicc get the
# flags that the library was built with, and mpirun those of `ranks`.
use_installed() {
    prefix=$(dirname "$PWD")/prefix
    if ! [ -d "$prefix" ]; then
        make_in "$ROOT" install PREFIX="$prefix" DESTDIR=
        compiler=${CC:-cc}
        wrap cc "env PATH='$PATH' $compiler ${CFLAGS:-} ${LDFLAGS:-}"
        wrap mpicc "env PATH='$PATH' OMPI_CC='$compiler' ${MPICC:-mpicc} ${CFLAGS:-} ${LDFLAGS:-}"
        wrap mpirun "env PATH='$prefix/bin:$PATH' '$(command -v mpirun || :)' $MPIRUN_OPTIONS"
    fi
    PATH=$prefix/bin:$PATH
    export PKG_CONFIG_PATH="$prefix/lib/pkgconfig" MANPATH="$prefix/share/man"
}

needs_command() {
    command -v "$1" >/dev/null || skip "needs $1 (Debian: apt-get install ${2:-$1})"
}
