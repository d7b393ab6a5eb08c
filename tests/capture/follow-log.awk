# Usage: awk -v from=start|anywhere -v to=end|anywhere -f follow-log.awk TRACE LOG
#
# TRACE is in the form of a bench's log, with `lost COUNT` for dropped events and `missing` for lost
# packets. It must be one stretch of LOG, with nothing left out but where it says so.
function refuse(why) {
    print why > "/dev/stderr"
    refused = 1
    exit 1
}

function take_losses() {
    for (; at <= count && trace[at] ~ /^(lost|missing)/; at++) {
        if (trace[at] == "missing")
            may_skip = 1
        else
            must_skip += substr(trace[at], 6)
    }
}

FILENAME == ARGV[1] { trace[++count] = $0; next }
FNR == 1 { at = 1; may_skip = from == "anywhere"; take_losses() }
must_skip { must_skip--; next }
at > count { if (to == "end" && !may_skip) refuse("the trace ends before: " $0); next }
$0 == trace[at] { at++; may_skip = 0; events++; take_losses(); next }
!may_skip { refuse("the trace has '" trace[at] "' where the log has '" $0 "'") }

END {
    if (refused)
        exit 1
    if (!events)
        refuse("the trace has none of the log's events")
    if (at <= count || must_skip)
        refuse("the trace goes on after the log, with '" trace[at] "' and " must_skip + 0 " drops")
}
