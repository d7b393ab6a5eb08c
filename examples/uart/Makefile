.PHONY: show clean

show: bench
	./bench
	ctfprobe decode -m probe/metadata --clock-cycles --no-delta tracer.ctf

bench: bench.v receiver.v probe/tracer.v
	iverilog -DCTFP_SINK -y probe -I probe -o $@ bench.v receiver.v

probe/tracer.v: events.tsdl
	ctfprobe gen --name tracer --clock-hz 1843200 --no-control -o probe $<

clean:
	rm -rf probe bench tracer.ctf
