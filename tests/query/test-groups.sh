#!/bin/bash
# stats --by: its text, values of every type, too many groups, and what it refuses.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need python3 jq

mkdir small
cat >small/metadata <<'END'
/* CTF 1.8 */
typealias integer { size = 8; } := u8;
trace { major = 1; minor = 8; byte_order = le; };
clock { name = clk; freq = 1000; };
stream { event.header := struct { u8 id; integer { size = 8; map = clock.clk.value; } timestamp; }; };
event { name = fsm; id = 0; fields := struct { enum : u8 { IDLE, BUSY } state; }; };
event { name = byte; id = 1; fields := struct { integer { size = 8; signed = true; } v; }; };
event { name = wide; id = 2; fields := struct { integer { size = 72; } v; }; };
event { name = note; id = 3; fields := struct { string v; }; };
event { name = real; id = 4; fields := struct { floating_point { exp_dig = 8; mant_dig = 24; } v; }; };
event { name = mode; id = 5; fields := struct { enum : u8 { state, v } kind; }; };
END
bytes 00 01 00  00 03 01  01 04 05  02 05 050000000000000000  01 06 ff  02 07 ffffffffffffffff00 \
    02 08 000000000000000001  03 09 1b5b324a00  03 0a 3500  04 0b 0000c03f  00 0d 00  00 0e 07 \
    05 14 00 >small/stream

exits 0 ctfprobe stats --by state --weight time small
sed -n '/^ *cycles/,/such field/p' out >table
cat >wanted <<'END'
       cycles   share        apart        count  state
           10   76.9%            0            1  BUSY
            3   23.1%            0            2  IDLE
            0    0.0%            6            1  7
apart: 6 cycles after 1 event at the end of the trace
9 other events have no such field
END
same table wanted
exits 0 ctfprobe stats --by state --weight time --end 4c small
has out '^apart: 1 cycle after 1 event'

# Equal numbers of two types are one group, and nothing else is.
exits 0 ctfprobe stats --by v small
sed -n '/^ *count  *share  v/,/such field/p' out >table
cat >wanted <<'END'
        count   share  v
            2   25.0%  5
            1   12.5%  -1
            1   12.5%  18446744073709551615
            1   12.5%  18446744073709551616
            1   12.5%  \x1b[2J
            1   12.5%  5
            1   12.5%  1.5
5 other events have no such field
END
same table wanted

# A range or a limit ends the last time. A state that --where hides still ends the one before it.
exits 0 ctfprobe stats -f json --by state --weight time --end 10c small
[[ $(jq -c '[.groups[] | [.key[0], .time, .time_apart]]' out) == '[["IDLE",2,0],["BUSY",0,7]]' ]] ||
    fail "with --end: $(cat out)"
exits 0 ctfprobe stats -f json --by state --weight time -w 'state != BUSY' small
[[ $(jq -c '.groups[0]' out) == '{"key":["IDLE"],"count":2,"time":3,"time_apart":0}' ]] ||
    fail "with --where: $(cat out)"

# Two traces have their own events, and clocks of two rates make the times nanoseconds.
cp -r small quick
sed -i 's/freq = 1000/freq = 2000/' quick/metadata
exits 0 ctfprobe stats -f json --by state --weight time small quick
[[ $(jq -c '[.unit, .groups[].time]' out) == '["ns",15000000,4500000,0]' ]] || fail "two clocks: $(cat out)"

# The first keys keep their exact counts, and the others are counted together.
python3 - <<'END'
import os, struct
os.mkdir("many")
open("many/metadata", "w").write("""/* CTF 1.8 */
typealias integer { size = 32; } := u32;
trace { major = 1; minor = 8; byte_order = le; packet.header := struct { u32 magic; }; };
stream { packet.context := struct { u32 packet_size; u32 content_size; }; };
event { name = e; fields := struct { u32 n; }; };""")
values = [*range(270000), *[7] * 600, *[269999] * 400]
with open("many/stream", "wb") as out:
    for at in range(0, len(values), 1000):
        out.write(struct.pack("<1003I", 0xC1FC1FC1, 32096, 32096, *values[at : at + 1000]))
END
exits 0 ctfprobe stats -j 1 --by n many
has out '^ +601 +0.2%  7$'
has out '^ +262044 .*\(262044 more, which -f json lists\)'
has out '^ +8256 .*\(others, which came when 262144 groups had taken all the room'
mv out one
exits 0 ctfprobe stats -j 3 --by n many
same out one

# Of 60,000 groups, the first 44,288 have room for a ninth latency, and so keep their percentiles.
python3 - <<'END'
import os, struct
os.mkdir("ticks")
open("ticks/metadata", "w").write("""/* CTF 1.8 */
trace { major = 1; minor = 8; byte_order = le; };
clock { name = clk; freq = 1000; };
stream { event.header := struct { integer { size = 32; map = clock.clk.value; } timestamp; }; };
event { name = tick; fields := struct { integer { size = 32; } n; }; };""")
now = 0
with open("ticks/stream", "wb") as out:
    for i in range(540001):
        out.write(struct.pack("<II", now, i % 60000))
        now += 1 + i // 60000
END
exits 0 ctfprobe stats -f json --by n --pair tick,tick ticks
has out '\[44287\], "count": 9, "min": 1, "max": 9, "mean": 5, "p50": 5, "p90": 9,'
has out '\[44288\], "count": 9, "min": 1, "max": 9, "mean": 5, "p50": null, "p90": null,'

# refuses PATTERN ARGUMENT...
refuses() {
    exits 1 ctfprobe stats "${@:2}"
    has err "$1"
}
refuses "^--by:1:7: error: no event has a field or a label 'stat'" --by state,stat small
refuses "no one event has all the fields" --by state --by kind small
refuses "up to 8 expressions" --by v,v,v,v,v,v,v,v,v small
refuses "no time to be weighed by" --by n --weight time many
refuses "cannot be weighed with --last" --by state --weight time --last 3 small
refuses "the key 'v' is neither" --pair real,real,v small
refuses "event 'fsm' lacks a field of this key" --pair '[bf]*,byte,v & 1' small
refuses "only two sides" --pair byte,wide,v=v=v small
exits 2 ctfprobe stats --weight time small
exits 2 ctfprobe stats --by v --link uart small
