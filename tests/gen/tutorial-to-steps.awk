# Splits docs/tutorial.md into files that sort in its order. A console block gives NNN.sh and
# NNN.expected for each "$ command" and the lines below it. Any other block starts with a comment
# that names its file, and gives NNN.block.
/^```/ {
    kind = kind == "" ? substr($0, 4) : ""
    if (kind != "" && kind != "console") output = sprintf("steps/%03d.block", ++steps)
    next
}

kind == "console" && /^\$ / {
    print substr($0, 3) >sprintf("steps/%03d.sh", ++steps)
    output = sprintf("steps/%03d.expected", steps)
    printf "" >output
    next
}

kind != "" { print >output }
