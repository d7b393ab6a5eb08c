#include <stdio.h>

#include "options.h"

void options_print_help(void)
{
    puts("Usage: ctfprobe sim --board LINK [OPTION]... -- COMMAND...\n"
         "       ctfprobe sim --tell ACTION|report\n"
         "\n"
         "Runs COMMAND with an emulated board attached, on which the demo design, the probe and a\n"
         "link are simulated.");
    for (const struct link *link = links; link->name; link++)
        printf("%s%s", link == links ? "LINK is " : link[1].name ? ", " : " or ", link->name);
    puts(".\n"
         "\n"
         "  --scenario NAME     one of those below (default: demo)\n"
         "  --seed N            for the design's data (default: 1)\n"
         "  --log FILE          write what the design did, as seen without the probe\n"
         "  --uptime TIME       the board has run this long when COMMAND starts\n"
         "  --canned FILE       no FPGA: send these bytes as fast as the host reads\n"
         "  --chip NAME         ft232h, ft2232h or ft2232d; or ft601, ft601-usb2 or ft600\n"
         "  --channel A|B       the channel that the FPGA is wired to\n"
         "  --baud N            the rate of the FPGA's UART (default: 12000000)\n"
         "  --fpga NAME         with JTAG: xc7, zynqmp, cyclone, ecp5, gw1n or pins\n"
         "  --tck HZ            with JTAG: its clock, against the design's 100M (default: 30M)\n"
         "  --phy NAME          with Ethernet: gmii (the default), mii or rmii\n"
         "  --serial TEXT       the serial number; an empty one is none\n"
         "  --manufacturer TEXT the name of its maker (default: FTDI)\n"
         "  --neighbour KIND    one more device: plain, twin, locked or mute\n"
         "  --fault NAME        something is wrong from the start\n"
         "  --at MOMENT:ACTION  something happens after so many bytes to the host, or after a\n"
         "                      time; start+MOMENT counts from the host's start command\n"
         "  --report FILE       write the chip's state when COMMAND has ended\n"
         "  --tell ACTION       within COMMAND: make it happen now\n"
         "  -h, --help          print this\n"
         "\n"
         "Scenarios:");
    for (const struct scenario *scenario = scenarios; scenario->name; scenario++)
        printf("  %-9s %s\n", scenario->name, scenario->summary);
    puts("\n"
         "Faults:\n"
         "  no-permission, busy, other-busy, no-driver, wrong-eeprom, blank-eeprom, no-clock,\n"
         "  transmit-only, stubborn, no-rom, no-flow-control, stuck-low=LINE, stuck-high=LINE,\n"
         "  swap=LINE,LINE\n"
         "\n"
         "Actions:\n"
         "  stall[=TIME], resume, corrupt[=BYTES], lose[=BYTES], unplug, reset, trigger, hang,\n"
         "  reorder[=DATAGRAMS], scenario=NAME, signal=INT|TERM|HUP|KILL\n"
         "\n"
         "Examples:\n"
         "  ctfprobe sim --board uart -- ctfprobe capture --duration 3s -f text -o trace\n"
         "  ctfprobe sim --board sync-fifo --at start+1s:unplug -- ctfprobe capture -o trace2");
}
