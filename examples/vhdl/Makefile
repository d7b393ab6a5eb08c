.PHONY: show clean

show: work-obj93.cf
	ghdl --elab-run bench
	ctfprobe decode -m probe/metadata --clock-cycles --no-delta tracer.ctf

work-obj93.cf: probe/tracer_pkg.vhd detector.vhd bench.vhd
	ghdl -a probe/tracer_sim.vhd $^

probe/tracer_pkg.vhd: events.tsdl
	ctfprobe gen --name tracer --clock-hz 100M --no-control --language vhdl -o probe $<

clean:
	rm -rf probe work-obj93.cf *.o bench bench.log tracer.ctf
