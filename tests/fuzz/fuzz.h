/* libFuzzer's entry point. replay.c calls it too, so that the seeds are ordinary tests. */
#ifndef TESTS_FUZZ_H
#define TESTS_FUZZ_H

#include <stddef.h>
#include <stdint.h>

static const uint8_t fuzz_key[16] = {1}; /* as in make-seeds.sh */

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#endif
