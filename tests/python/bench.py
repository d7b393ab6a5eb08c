"""Simulates the module `top` under Icarus, for the cases beside this file."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

import ctfprobe

ROOT = Path(__file__).resolve().parents[2]

# It has no reset. `fast_clk` has three edges in each cycle of `clk`.
BENCH = """
module bench;
    reg clk = 0, fast_clk = 0;
    always #6 clk = !clk;
    always #2 fast_clk = !fast_clk;
    top dut (.clk(clk), %s);
    initial #(12 * %d) $finish;
endmodule
"""


class Case(unittest.TestCase):
    def setUp(self):
        self.folder = self.enterContext(tempfile.TemporaryDirectory())
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)

    def refuses(self, words):
        return self.assertRaisesRegex(ctfprobe.Error, words)


def icarus(*arguments):
    """Any warning fails, as one about a port's width must."""
    built = subprocess.run(["iverilog", "-g2012", "-o", "bench", *arguments], capture_output=True)
    assert (built.returncode, built.stderr) == (0, b""), built.stderr.decode()
    return subprocess.check_output(["./bench"], text=True)


def simulate(verilog, ports, cycles, *arguments):
    Path("top.v").write_text(verilog + BENCH % (ports, cycles))
    return icarus("-y", "build/tracer", *arguments, "top.v")


def opened(**options):
    return ctfprobe.open("tracer.ctf", metadata="build/tracer/metadata", **options)


def events(**filters):
    return list(opened(strict=True).read(**filters))
