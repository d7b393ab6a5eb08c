/* The metadata for the probe's ROM, as Verilog. */
#include "wire/rom.h"

#include "gen/design.h"
#include "wire/protocol.h"

enum {
    LINE_BYTES = 32
};

struct ctfp_tsdl_file ctfp_gen_pack_rom(struct ctfp_design *design, const char *metadata,
                                        size_t size)
{
    /* Taken first, since the arena may jump out past a buffer. */
    uint8_t *bytes = ctfp_arena_alloc(&design->arena, CTFP_MOST_ROM_BYTES, 1);
    struct ctfp_buffer packed = {0};
    bool good = ctfp_rom_pack(metadata, size, &packed, design->error);
    struct ctfp_tsdl_file rom = {"ROM", bytes, packed.size};
    if (good)
        memcpy(bytes, packed.data, CTFP_MIN(rom.size, (size_t)CTFP_MOST_ROM_BYTES));
    ctfp_buffer_free(&packed);
    if (!good)
        longjmp(*design->arena.escape, 1);
    if (rom.size > CTFP_MOST_ROM_BYTES)
        ctfp_gen_fail(design, ctfp_whole_file(NULL), "leave the ROM out, and capture with -m",
                      "compressed, the metadata has %zu bytes, and a ROM holds %d", rom.size,
                      CTFP_MOST_ROM_BYTES);
    return rom;
}

void ctfp_gen_print_rom(struct ctfp_page *page, const struct ctfp_tsdl_file *rom)
{
    ctfp_print(page,
               "    // The metadata, compressed, for the host to read. Its first byte is lowest.\n"
               "    localparam ctfp_metadata_bytes = %zu;\n"
               "    localparam [%zu:0] ctfp_metadata = {",
               rom->size, 8 * rom->size - 1);
    for (size_t left = rom->size; left;) {
        size_t count = (left - 1) % LINE_BYTES + 1;
        ctfp_print(page, "\n        %zu'h", 8 * count);
        while (count--)
            ctfp_print(page, "%02x", rom->bytes[--left]);
        ctfp_print(page, "%s", left ? "," : "\n    };\n");
    }
}
