# Draw the table of study.sh as SVG: expected time on a log scale, above the success rate.
# The environment gives TITLE, and may replace the words of XLABEL, YLABEL and BARS.

function x_of(size, a,    slot) {
    slot = 600 / sizes
    return 80 + slot * (place[size] - 0.5) + min(9, 0.7 * slot / arms) * (a - (arms + 1) / 2)
}
function y_of_time(t) { return top + 280 - 280 * (decades(t) - least) / (most - least) }
function y_of_rate(percent) { return top + 440 - 1.1 * percent }
function decades(t) { return log(t > 0 ? t : 5e-7) / log(10) } # reports round to microseconds
function min(a, b) { return a < b ? a : b }
function max(a, b) { return a > b ? a : b }
function floor_of(v) { return int(v + 100) - 100 }
function colour(a) { return colours[1 + (a - 1) % 7] }
function words_of(name, usual) { return name in ENVIRON ? ENVIRON[name] : usual }

function text(x, y, anchor, words, more) {
    if (length(words) > 70)
        more = more " textLength='590' lengthAdjust='spacingAndGlyphs'"
    gsub(/&/, "\\&amp;", words)
    gsub(/</, "\\&lt;", words)
    gsub(/>/, "\\&gt;", words)
    printf "<text x='%g' y='%g' text-anchor='%s'%s>%s</text>\n", x, y, anchor, more, words
}

function line(x1, y1, x2, y2, stroke, width, more) {
    printf "<path d='M%g %gL%g %g' stroke='%s' stroke-width='%g'%s/>\n", x1, y1, x2, y2, stroke,
        width, more
}

function mark(x, y, a, filled) {
    printf "<path d='M%g %g%sz' fill='%s' stroke='%s' stroke-width='1.5'/>\n", x, y,
        shapes[1 + (a - 1) % 4], filled ? colour(a) : "white", colour(a)
}

function axes(    d, percent, size, turned) {
    for (d = least; d <= most; d++) {
        line(80, y_of_time(10 ^ d), 680, y_of_time(10 ^ d), "#ddd", 1)
        text(72, y_of_time(10 ^ d) + 4, "end", d < -4 ? "1e" d : sprintf("%." max(-d, 0) "f", 10 ^ d))
    }
    for (percent = 0; percent <= 100; percent += 50) {
        line(80, y_of_rate(percent), 680, y_of_rate(percent), "#ddd", 1)
        text(72, y_of_rate(percent) + 4, "end", percent)
    }
    for (size in place) {
        text(x_of(size, (arms + 1) / 2), top + 300, "middle", size)
        text(x_of(size, (arms + 1) / 2), top + 462, "middle", size)
    }
    turned = " transform='rotate(-90)'"
    text(380, top + 484, "middle", words_of("XLABEL", "size N"))
    text(-top - 140, 16, "middle", words_of("YLABEL", "expected seconds to a solution"), turned)
    text(-top - 385, 16, "middle", "solved, %", turned)
}

function series(a,    i, x, y, before, last_x) {
    for (i = 1; i <= rows; i++) {
        if (arm[i] != a)
            continue
        x = x_of(size_of[i], a)
        y = y_of_time(time[i])
        if (before)
            line(last_x, y_of_rate(rate[before]), x, y_of_rate(rate[i]), colour(a), 2)
        if (before && solved[before] && solved[i])
            line(last_x, y_of_time(time[before]), x, y, colour(a), 2)
        if (bounded[i])
            line(x, y_of_time(low[i]), x, y_of_time(high[i]), colour(a), 1)
        else
            line(x, y_of_time(low[i]), x, top - 8, colour(a), 1, " stroke-dasharray='2 3'")
        mark(x, y, a, solved[i])
        mark(x, y_of_rate(rate[i]), a, 1)
        before = i
        last_x = x
    }
    mark(86, 28 + 18 * a, a, 1)
    text(98, 32 + 18 * a, "start", command[a])
}

BEGIN {
    split("#0072b2 #d55e00 #009e73 #56b4e9 #e69f00 #cc79a7 #000000", colours)
    split("m-4-4h8v8h-8,m0-5l5 5l-5 5l-5-5,m0-5l5 9h-10,m0 5l5-9h-10", shapes, ",")
    least = 99
    most = -99
}

!/^#/ && headed++ {
    name = substr($0, index($0, "\"") + 1)
    sub(/"$/, "", name)
    if (!($1 in place))
        place[$1] = ++sizes
    if (!(name in number))
        command[number[name] = ++arms] = name
    size_of[++rows] = $1
    arm[rows] = number[name]
    solved[rows] = $4 + 0
    rate[rows] = $5
    time[rows] = ($4 ? $6 : $7) + 0
    low[rows] = $7 + 0
    bounded[rows] = $8 != "inf"
    high[rows] = bounded[rows] ? $8 + 0 : time[rows]
    least = min(least, floor_of(decades(low[rows])))
    most = max(most, floor_of(decades(high[rows])) + 1)
}

END {
    top = 78 + 18 * arms
    printf "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 %d' width='700' height='%d'\n",
        top + 500, top + 500
    print " font-family='sans-serif' font-size='13'><rect width='100%' height='100%' fill='white'/>"
    text(80, 24, "start", ENVIRON["TITLE"], " font-size='16' font-weight='bold'")
    text(680, top - 20, "end", words_of("BARS", "bars: 95% interval; hollow: never solved, a lower bound"),
        " font-size='11'")
    axes()
    for (a = 1; a <= arms; a++)
        series(a)
    print "</svg>"
}
