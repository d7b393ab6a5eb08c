"""What a test must not overlook, on the example's FIFO. Run as a program, this runs the tests."""

import subprocess
import unittest

import cocotb
from bench import ROOT
from cocotb.clock import Clock
from cocotb.triggers import RisingEdge
from cocotb_tools.check_results import get_results
from cocotb_tools.runner import get_runner

import ctfprobe.cocotb

check = unittest.TestCase()


async def start(dut, resets=True):
    Clock(dut.clk, 10, "ns").start(start_high=False)
    dut.rst.value, dut.write.value, dut.read.value = resets, 0, 1
    trace = await ctfprobe.cocotb.attach(dut.probe, "probe/metadata")
    await RisingEdge(dut.clk)
    dut.rst.value = 0
    return trace


async def write(dut, *values, strobe=1):
    for value in values:
        dut.write.value, dut.write_data.value = strobe, value
        await RisingEdge(dut.clk)
    dut.write.value = 0


@cocotb.test()
async def a_probe_that_was_never_reset(dut):
    trace = await start(dut, resets=False)
    await write(dut, 1)
    with check.assertRaisesRegex(ctfprobe.Error, "until its rst has been high"):
        await trace.read()
    with check.assertRaisesRegex(ctfprobe.Error, "not a generated probe"):
        await ctfprobe.cocotb.attach(dut, "probe/metadata")


@cocotb.test()
async def each_event_is_read_once(dut):
    trace = await start(dut)
    assert await trace.read() == []
    for values in ([1], [], range(256), [], [2, 3]):
        await write(dut, *values)
        assert [event["data"] for event in await trace.read()] == list(values)
    await write(dut, 99)  # which the next test must not see


@cocotb.test()
async def unknown_bits_are_a_loss(dut):
    trace = await start(dut)
    await write(dut, 1, "X" * 8, 3)
    with check.assertRaises(ctfprobe.LossError):
        await trace.read()
    await write(dut, 4)
    assert [event["data"] for event in await trace.read()] == [4]


@cocotb.test()
async def so_is_an_unknown_strobe(dut):
    trace = await start(dut)
    await write(dut, 1, strobe="X")
    with check.assertRaisesRegex(ctfprobe.Error, "`fire` was x or z"):
        await trace.read()


@cocotb.test()
async def paced(dut):
    trace = await start(dut)
    await write(dut, 1)
    with check.assertRaisesRegex(ctfprobe.Error, "is paced"):
        await trace.read()


def run(defines, test_filter, count):
    runner = get_runner("icarus")
    runner.build(
        sources=[ROOT / "examples/cocotb/fifo.v"],
        hdl_toplevel="fifo",
        always=True,
        build_dir=".",
        defines=dict.fromkeys(["CTFP_SINK", "CTFP_SINK_COCOTB", *defines], 1),
        build_args=["-y", "probe"],
    )
    results = runner.test("cocotb_cases", "fifo", test_filter=test_filter)
    tests, failures = get_results(results)
    assert (tests - results.read_text().count("<skipped"), failures) == (count, 0)


if __name__ == "__main__":
    gen = "ctfprobe gen --name tracer --clock-hz 100M --no-control -o probe".split()
    subprocess.run([*gen, ROOT / "examples/cocotb/fifo.tsdl"], check=True, capture_output=True)
    run([], "^(?!.*paced)", 4)
    run(["CTFP_SINK_PACED"], "paced", 1)
