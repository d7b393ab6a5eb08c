/* In place of libFuzzer: gives the target each named file, and a few spoiled copies of it. */
#include "blob.h"
#include "fuzz.h"

int main(int argc, char **argv)
{
    uint64_t random = 1;
    for (int i = 1; i < argc; i++) {
        struct blob input = blob_load(argv[i]);
        for (int copy = 0; copy < 20 && input.size; copy++) {
            LLVMFuzzerTestOneInput((const uint8_t *)input.data, input.size);
            input.data[input.size - 1 - random_below(&random, input.size / 3 + 1)] ^= 0x11;
        }
        blob_free(&input);
    }
    return argc > 1 ? 0 : 2;
}
