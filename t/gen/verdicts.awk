# The verdicts of colcompare on two tables of g,x, the slow and obvious way. `stat` is mean or pN,
# and `sign` is -1 if lower is worse. The values of each group come in rising order.
function figure(s, g,    i, sum, at) {
    if (stat == "mean") {
        for (i = 0; i < n[s, g]; i++) sum += x[s, g, i]
        return sum / n[s, g]
    }
    at = (n[s, g] - 1) * substr(stat, 2) / 100
    return x[s, g, int(at)] + (x[s, g, int(at) + 1] - x[s, g, int(at)]) * (at - int(at))
}
function squares(s, g,    i, sum, mean) {
    mean = figure(s, g)
    for (i = 0; i < n[s, g]; i++) sum += (x[s, g, i] - mean) ^ 2
    return sum
}
function limit(s, g) { return figure(s, g) * (1 + sign / 10) }
function past(s, g, bound,    i, count) {
    for (i = 0; i < n[s, g]; i++) count += sign * x[s, g, i] > sign * bound
    return count
}
function log_choose(all, some,    i, sum) {
    for (i = 1; i <= some; i++) sum += log((all - some + i) / i)
    return sum
}
function fisher(a, N, b, M,    k, p) {
    for (k = b; k <= M && k <= a + b; k++)
        p += exp(log_choose(M, k) + log_choose(N, a + b - k) - log_choose(N + M, a + b))
    return p
}
function is_clear(s, t, g,    N, M, change, worst) {
    N = n[s, g]; M = n[t, g]
    if (N < 10 || M < 10) return 0
    if (fisher(past(s, g, limit(s, g)), N, past(t, g, limit(s, g)), M) <= 0.003) return ++ways["fisher"]
    change = sign * (figure(t, g) - figure(s, g))
    if (stat == "mean" && change >= 3 * sqrt(squares(s, g) / (N - 1) / N + squares(t, g) / (M - 1) / M) &&
        change >= 3 * sqrt((squares(s, g) + squares(t, g)) / (N + M - 2) * (1 / N + 1 / M))) return ++ways["errors"]
    worst = x[s, g, sign > 0 ? N - 1 : 0]
    if (worst <= 0 || N < M / 2 || sign * figure(t, g) <= sign * worst * 10 ^ sign) return 0
    return fisher(0, N, past(t, g, worst), M) <= 0.02 && ++ways["tenfold"]
}
BEGIN { FS = "," }
FNR == 1 { side++ }
{ x[side, $1, n[side, $1]++] = $2; groups[$1] }
END {
    for (g in groups) {
        if (sign * figure(2, g) > sign * limit(1, g)) print g "," (is_clear(1, 2, g) ? "worse" : "unsure")
        else if (sign * figure(1, g) > sign * limit(2, g)) print g "," (is_clear(2, 1, g) ? "better" : "unsure")
        else print g ",same"
    }
    for (way in ways) print way >>"ways"
}
