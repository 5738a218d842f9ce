# Draws `groups` groups of `count` values from the numbers on standard input, each times `factor`.
{ pool[size++] = $1 }
END {
    print "g,x"
    for (g = 0; g < groups; g++)
        for (i = 0; i < count; i++)
            printf "%d,%.0f\n", g, pool[(seed = seed * 16807 % 2147483647) % size] * (factor ? factor : 1)
}
