# Vivado constraints for every clock crossing in the probe and its links. Source it after
# synthesis, once the clocks are defined, or add it to a project as a Tcl constraints file.
#
# The bits of a Gray code must arrive within a cycle of one another, and a word before its pointer.
# A path shorter than the fastest clock's period gives both. Do not also put the clocks in
# asynchronous groups: that would override these limits.
set ctfp_limit [lindex [lsort -real [get_property PERIOD [get_clocks]]] 0]

foreach ctfp_cell [get_cells -quiet -hierarchical -filter {NAME =~ *ctfp_crossed_reg*}] {
    set ctfp_input [get_pins -of_objects $ctfp_cell -filter {REF_PIN_NAME == D}]
    set ctfp_sources [all_fanin -quiet -flat -startpoints_only $ctfp_input]
    if {[llength $ctfp_sources]} {
        set_max_delay -datapath_only -from $ctfp_sources -to $ctfp_input $ctfp_limit
    }
}

# A memory in block RAM has no such path.
set ctfp_words [get_cells -quiet -hierarchical \
    -filter {NAME =~ *ctfp_crossing_words_reg* && IS_SEQUENTIAL && REF_NAME !~ RAMB*}]
if {[llength $ctfp_words]} {
    set_max_delay -datapath_only -from $ctfp_words $ctfp_limit
}
