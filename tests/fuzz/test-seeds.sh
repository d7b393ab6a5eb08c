#!/bin/bash
# The fuzz targets take their seeds, and some spoiled copies, without a crash.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"

need openssl xxd xz bzip2
"$root/tests/fuzz/make-seeds.sh" seeds
fuzz_tsdl seeds/tsdl/*
fuzz_ctf2 seeds/ctf2/*
fuzz_packets seeds/packets/*
fuzz_json seeds/json/*
