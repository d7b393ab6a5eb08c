.PHONY: show clean

show: obj_dir/Vmemory
	obj_dir/Vmemory
	ctfprobe decode -m probe/metadata --clock-cycles --no-delta tracer.ctf

obj_dir/Vmemory: memory.v cpu.cpp probe/tracer.v
	+verilator --cc --exe --build -Wall -DCTFP_SINK -y probe memory.v cpu.cpp

probe/tracer.v: events.tsdl
	ctfprobe gen --name tracer --clock-hz 50000000 -o probe $<

clean:
	rm -rf probe obj_dir tracer.ctf
