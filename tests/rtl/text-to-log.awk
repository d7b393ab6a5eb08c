# Rewrites babeltrace2's text as a bench's log: `CYCLE NAME FIELD=VALUE...`, with integers in
# decimal and enumerations as their labels. Only hexadecimal passes through awk's 53-bit numbers.
function decimal(hex,    value, i) {
    for (i = 3; i <= length(hex); i++)
        value = value * 16 + index("0123456789ABCDEF", substr(hex, i, 1)) - 1
    return sprintf("%.0f", value)
}

{
    gsub(/ : container = [^)]*\)/, "")
    gsub(/[][(){},":=]/, " ")
    sub(/^0+/, "", $1)
    line = ($1 == "" ? 0 : $1) " " $2
    for (i = 3; i < NF; i += 2)
        line = line " " $i "=" ($(i + 1) ~ /^0x/ ? decimal($(i + 1)) : $(i + 1))
    print line
}
