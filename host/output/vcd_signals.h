/*
 * The signals of a VCD file: declaring them, and giving them values.
 *
 * Only what IEEE 1364 defines is used, and names are plain identifiers, since viewers differ on
 * all the rest. So text is a vector of characters, as it is in Verilog.
 */
#ifndef CTFP_OUTPUT_VCD_SIGNALS_H
#define CTFP_OUTPUT_VCD_SIGNALS_H

#include "base/map.h"
#include "output/format.h"

struct ctfp_signal {
    char code[8];
    unsigned code_length;
    unsigned bits; /* 0 for a real */
};

/* What declaring keeps track of. */
struct ctfp_signals {
    struct ctfp_print *print;
    struct ctfp_map names;
    const void *scope; /* names are unique within it */
    size_t count;
};

void ctfp_vcd_open_scope(struct ctfp_signals *signals, const char *name);
void ctfp_vcd_close_scope(struct ctfp_signals *signals);

/* `type` is wire, integer or real. */
struct ctfp_signal ctfp_vcd_declare(struct ctfp_signals *signals, const char *type, unsigned bits,
                                    const char *name);

void ctfp_vcd_set_bits(struct ctfp_out *out, const struct ctfp_signal *signal,
                       const uint64_t *words);
void ctfp_vcd_set_text(struct ctfp_out *out, const struct ctfp_signal *signal,
                       struct ctfp_text text);
void ctfp_vcd_out_text(struct ctfp_out *out, struct ctfp_text text,
                       unsigned bits); /* with no code */
void ctfp_vcd_set_real(struct ctfp_out *out, const struct ctfp_signal *signal, double value);
void ctfp_vcd_set_unknown(struct ctfp_out *out, const struct ctfp_signal *signal);

CTFP_INLINE char *ctfp_vcd_put_code(char *at, const struct ctfp_signal *signal)
{
    *at = ' ';
    at = memcpy(at + (signal->bits != 1), signal->code, sizeof signal->code);
    return CTFP_PUT(at + signal->code_length, "\n");
}

/* For up to 64 bits, which ctfp_vcd_set_bits() is not for. */
CTFP_INLINE void ctfp_vcd_set(struct ctfp_out *out, const struct ctfp_signal *signal,
                              uint64_t value)
{
    char *at = ctfp_out_room(out);
    *at = 'b';
    at = ctfp_put_significant_bits(at + (signal->bits > 1), value, signal->bits);
    out->at = ctfp_vcd_put_code(at, signal);
}

CTFP_INLINE void ctfp_vcd_set_wire(struct ctfp_out *out, const struct ctfp_signal *signal,
                                   bool is_high)
{
    char *at = ctfp_out_room(out);
    *at = is_high ? '1' : '0';
    out->at = ctfp_vcd_put_code(at + 1, signal);
}

#endif
