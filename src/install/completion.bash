# shellcheck shell=bash
# Bash completion for brood's programs. It asks the program itself, and so knows every option.

_brood() {
    local program=${1/#\~/$HOME} word=$2 previous=$3 help argument words=
    help=$("$program" -h 2>/dev/null </dev/null) || return
    argument=$(awk -v option="$previous" '/^  -[a-zA-Z] [^ ]/ && $1 == option { print $2 }' <<<"$help")
    if [[ $argument == FILE || $argument == MODEL && $previous == -o ]]; then
        return
    elif [[ $argument ]]; then
        # An option with a fixed set of values lists them when it refuses one; -h ends any other.
        compopt +o default 2>/dev/null
        words=$("$program" "$previous" '?' -h 2>&1 >/dev/null </dev/null |
            sed -n '/: expected a /d; s/,//g; s/ or / /; s/.*: expected //p')
        # A name that takes settings is read only later, but its help starts with the names.
        [[ $words ]] || words=$(grep -e "^  $previous " <<<"$help" |
            sed -n -E 's/^  -. [^ ]+ +(([a-z]+,? )+)or ([a-z]+), with .*/\1\3/; s/,//g; /^[a-z]/p')
    elif [[ $word == -* ]]; then
        words=$(awk '/^  -/ { for (i = 1; $i ~ /^-/; i++) print $i }' <<<"${help//,/}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}
