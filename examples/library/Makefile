programs = read seek live write

CFLAGS += -pthread $(shell pkg-config --cflags ctfprobe)
LDLIBS += $(shell pkg-config --libs ctfprobe) -Wl,-rpath,$(shell pkg-config --variable=libdir ctfprobe)

.PHONY: all clean

all: $(programs)

clean:
	rm -f $(programs)
