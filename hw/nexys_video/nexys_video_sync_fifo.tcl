# Builds the bitstream with Vivado. Run it in the folder that hw/build.sh makes for this design,
# which has the metadata's ROM.
set design nexys_video_sync_fifo

read_verilog [glob hw/nexys_video/*.v hw/demo_board.v rtl/*.v rtl/link/*.v sim/demo/*.v]
read_xdc hw/nexys_video/$design.xdc
synth_design -top $design -part xc7a200tsbg484-1 -include_dirs {. sim/demo}
source hw/ctfp_crossings.tcl

opt_design
place_design
route_design
report_timing_summary -file timing.txt

foreach check {-setup -hold} {
    if {[get_property SLACK [get_timing_paths $check]] < 0} {
        error "timing is not met: see timing.txt"
    }
}
write_bitstream -force ../$design.bit
