# Prints a VCD file's events as "NANOSECONDS NAME VALUE...", one at each rise of a `fire`, and
# "lost" at each rise of that. For integers of up to 53 bits.
function number(code,    bits, i, n) {
    bits = value[code]
    for (i = 1; i <= length(bits); i++)
        n = n * 2 + substr(bits, i, 1)
    return kind[code] == "integer" && n >= 2 ^ (width[code] - 1) ? n - 2 ^ width[code] : n
}
function flush(    scope, line, i) {
    for (scope in risen) {
        line = sprintf("%.0f %s", now * tick, scope)
        for (i = 1; i <= count[scope]; i++)
            line = line sprintf(" %.0f", number(field[scope, i]))
        print line
    }
    split("", risen)
}
function change(code, bits) {
    if (name[code] == "fire" && bits == "1" && value[code] == "0")
        risen[owner[code]] = 1
    if (name[code] == "fire" && bits == "0" && owner[code] in risen)
        flush()
    if (name[code] == "lost" && bits == "1")
        print "lost"
    value[code] = bits
}
/100ps/ { tick = 0.1 }
/1ns/ { tick = 1 }
$1 == "$scope" { scope = $3 }
$1 == "$var" {
    kind[$4] = $2; width[$4] = $3; name[$4] = $5; owner[$4] = scope
    if ($5 !~ /^fire|_label$/)
        field[scope, ++count[scope]] = $4
}
/^#/ { flush(); now = substr($1, 2) }
/^b/ { change($2, substr($1, 2)) }
/^[01x]/ { change(substr($1, 2), substr($1, 1, 1)) }
END { flush() }
