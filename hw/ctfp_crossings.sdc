# Quartus constraints for every clock crossing in the probe and its links. List it after the file
# that defines the clocks.
#
# The bits of a Gray code must arrive within a cycle of one another, and a word before its pointer.
# A path shorter than the faster clock's period gives both. Setup and hold mean nothing on these
# paths, so they are set far off.
proc ctfp_limit {from to} {
    set_max_delay -from $from -to $to 100
    set_min_delay -from $from -to $to -100
    set_net_delay -from $from -to $to -max \
        -get_value_from_clock_period min_clock_period -value_multiplier 0.8
}

ctfp_limit [get_registers *] [get_registers {*|ctfp_crossed*}]

# A memory in block RAM has no such path.
set ctfp_words [get_registers -nowarn {*|ctfp_crossing_words*}]
if {[get_collection_size $ctfp_words] > 0} {
    ctfp_limit $ctfp_words [get_registers *]
}
