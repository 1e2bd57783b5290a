# The model of brood-cluster(7). Input: the step and presentations of each row of one island's
# trace. Variables: work, interval, weights, and the seconds and presentations of all its runs.

$1 == 1 { before = 0 }
$1 % interval == 0 {
    length_of[++intervals] = ($2 - before) * seconds / presentations
    mean += (length_of[intervals] - mean) / intervals
    before = $2
}

function max(a, b) { return a > b ? a : b }
function min(a, b) { return a < b ? a : b }

# A rank posts interval k once it has run it and has read the merge of interval k - 1.
function efficiency(ranks, latency, bandwidth, overhead,
                    hops, k, r, lived, posted, last_post, last_lived, merged, spent, took) {
    hops = 2 * log(ranks) / log(2)
    for (k = 1; k <= ROUNDS; k++) {
        last_post = last_lived = 0
        for (r = 1; r <= ranks; r++) {
            posted = max(lived[r], merged) + (hops + 2) * overhead
            spent += took = length_of[int(rand() * intervals) + 1]
            lived[r] = posted + took
            last_post = max(last_post, posted)
            last_lived = max(last_lived, lived[r])
        }
        merged = min(last_post + hops * POLL, last_lived) + hops * latency
        merged = max(merged, last_post + 3 * latency + 4 * weights / bandwidth)
    }
    return 100 * spent / ranks / last_lived
}

END {
    if (!intervals) {
        print work ": no run lasted for a whole interval"
        exit 1
    }
    ROUNDS = 300
    POLL = 1e-4
    srand(1)
    printf "%-24s %6d %8d %10.2f", work, interval, weights, 1000 * mean
    for (ranks = 16; ranks <= 1024; ranks *= 8)
        printf " %8.1f", efficiency(ranks, 2e-6, 1e10, 1e-6)
    for (ranks = 16; ranks <= 1024; ranks *= 8)
        printf " %8.1f", efficiency(ranks, 5e-5, 1e9, 5e-6)
    print ""
}
