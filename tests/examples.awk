# Turn the examples of a page, or of the README, into a script that stops at the first to fail.
# An example follows "$ ". It goes on after a backslash or a pipe, and through a here-document.

function unescape(text) {
    gsub(/\\&/, "", text)
    gsub(/\\-/, "-", text)
    gsub(/\\\(aq/, "'", text)
    gsub(/\\\(dq/, "\"", text)
    gsub(/\\\(ga/, "`", text)
    gsub(/\\\(ha/, "^", text)
    gsub(/\\\(ti/, "~", text)
    gsub(/\\e/, "\\", text)
    return text
}

function finish() {
    # A trainer's status 1 says that the budget ran out, which an example may mean to show.
    printf "ended $? %d %d\n", command ~ /^(mpirun .*)?[a-z.\/]+(seq|par|back)( [^|;&]*)?$/, start
    start = 0
}

BEGIN {
    print "ended() { [ \"$1\" -le \"$2\" ] || { echo \"line $3: status $1\"; exit 1; }; }"
}

{
    text = $0
    if (FILENAME ~ /README$/)
        sub(/^    /, "", text)
    else
        text = unescape(text)
    gsub("/usr/local/share/brood", examples, text)
}

!start && text !~ /^\$ / { next }

!start {
    start = FNR
    command = ""
    text = substr(text, 3)
}

{ print text }

terminator {
    if (text == terminator) {
        terminator = ""
        finish()
    }
    next
}

{ command = command text }

match(text, /<< *'?[A-Z]+/) {
    terminator = substr(text, RSTART, RLENGTH)
    gsub(/[<' ]/, "", terminator)
    next
}

text !~ /(\\|\||&&)$/ { finish() }
