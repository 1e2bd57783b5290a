# Draw the table of study.sh as SVG: expected time on a log scale, above the success rate.

function x_of(size, a) { return 80 + 600 * (place[size] - 0.5) / sizes + 7 * (a - 2) }
function y_of_time(t) { return clamp(330 - 260 * (decades(t) - least) / (most - least), 70, 330) }
function y_of_rate(percent) { return 490 - 1.1 * percent }
function decades(t) { return log(t > 1e-6 ? t : 1e-6) / log(10) }
function clamp(v, low, high) { return v < low ? low : v > high ? high : v }
function floor_of(v) { return int(v + 100) - 100 }

function text(x, y, anchor, words, more) {
    gsub(/&/, "\\&amp;", words)
    gsub(/</, "\\&lt;", words)
    printf "<text x='%g' y='%g' text-anchor='%s'%s>%s</text>\n", x, y, anchor, more, words
}

function line(x1, y1, x2, y2, stroke, width) {
    printf "<path d='M%g %gL%g %g' stroke='%s' stroke-width='%g'/>\n", x1, y1, x2, y2, stroke, width
}

function mark(x, y, a, filled) {
    printf "<path d='M%g %g%sz' fill='%s' stroke='%s' stroke-width='1.5'/>\n", x, y, shape[a],
        filled ? colour[a] : "white", colour[a]
}

function axes(    d, percent, size) {
    for (d = least; d <= most; d++) {
        line(80, y_of_time(10 ^ d), 680, y_of_time(10 ^ d), "#ddd", 1)
        text(72, y_of_time(10 ^ d) + 4, "end", sprintf("%." (d < 0 ? -d : 0) "f", 10 ^ d))
    }
    for (percent = 0; percent <= 100; percent += 50) {
        line(80, y_of_rate(percent), 680, y_of_rate(percent), "#ddd", 1)
        text(72, y_of_rate(percent) + 4, "end", percent)
    }
    for (size in place) {
        text(x_of(size, 2), 350, "middle", size)
        text(x_of(size, 2), 512, "middle", size)
    }
    text(380, 534, "middle", "size N")
    text(-200, 16, "middle", "expected seconds to a solution", " transform='rotate(-90)'")
    text(-435, 16, "middle", "solved, %", " transform='rotate(-90)'")
}

function series(a,    i, x, y, before) {
    for (i = 1; i <= rows; i++) {
        if (algorithm[i] != a)
            continue
        x = x_of(size_of[i], a)
        y = y_of_time(time[i])
        if (before)
            line(x_of(size_of[before], a), y_of_rate(rate[before]), x, y_of_rate(rate[i]), colour[a], 2)
        if (before && solved[before] && solved[i])
            line(x_of(size_of[before], a), y_of_time(time[before]), x, y, colour[a], 2)
        if (solved[i])
            line(x, y_of_time(low[i]), x, y_of_time(high[i]), colour[a], 1)
        mark(x, y, a, solved[i])
        mark(x, y_of_rate(rate[i]), a, 1)
        before = i
    }
    mark(100 * a - 14, 46, a, 1)
    text(100 * a - 4, 50, "start", name[a])
}

BEGIN {
    split("#0072b2 #d55e00 #009e73", colour)
    split("m-4-4h8v8h-8,m0-5l5 5l-5 5l-5-5,m0-5l5 9h-10", shape, ",")
    least = 99
    most = -99
}

NR > 1 {
    if (!($1 in place))
        place[$1] = ++sizes
    if (!($2 in number))
        name[number[$2] = ++algorithms] = $2
    size_of[++rows] = $1
    algorithm[rows] = number[$2]
    solved[rows] = $4 + 0
    rate[rows] = $5
    time[rows] = ($4 ? $6 : $7) + 0
    low[rows] = $7 + 0
    high[rows] = $8 + 0
    least = clamp(floor_of(decades(time[rows])), -99, least)
    most = clamp(floor_of(decades(time[rows])) + 1, most, 99)
}

END {
    print "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 700 550' width='700' height='550'"
    print " font-family='sans-serif' font-size='13'><rect width='700' height='550' fill='white'/>"
    text(80, 24, "start", ENVIRON["TITLE"], " font-size='16' font-weight='bold'")
    text(680, 50, "end", "bars: 95% interval; hollow: unsolved, a lower bound", " font-size='11'")
    axes()
    for (a = 1; a <= algorithms; a++)
        series(a)
    print "</svg>"
}
