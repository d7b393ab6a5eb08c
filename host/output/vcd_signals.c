#include "output/vcd_signals.h"

#include <stdio.h>

#include "base/ascii.h"
#include "output/numbers.h"

enum {
    LONGEST_NAME = 100
};

static const char letters[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ";

/* "lanes[2].data" becomes "lanes_2_data", and a second of one name gains a number. */
static const char *identifier_for(struct ctfp_signals *signals, const void *scope, const char *name)
{
    char *plain = ctfp_arena_alloc(&signals->print->arena, LONGEST_NAME + 32, 1);
    size_t length = 0;
    if (!*name || !strchr(letters, *name))
        plain[length++] = '_';
    for (; *name && length < LONGEST_NAME; name++) {
        bool is_kept = strchr(letters, *name) || ctfp_is_digit(*name);
        if (*name != ']' && (*name != '_' || length != 1 || plain[0] != '_'))
            plain[length++] = (char)(is_kept ? *name : '_');
    }
    size_t *uses = CTFP_NEW(&signals->print->arena, size_t);
    size_t *earlier = ctfp_map_get(&signals->names, scope, plain);
    while (earlier && ctfp_map_get(&signals->names, scope, plain))
        snprintf(plain + length, 32, "_%zu", ++*earlier + 1);
    ctfp_map_add(&signals->names, &signals->print->arena, scope, plain, uses);
    return plain;
}

void ctfp_vcd_open_scope(struct ctfp_signals *signals, const char *name)
{
    const char *identifier = identifier_for(signals, NULL, name);
    signals->scope = identifier;
    ctfp_out_print(&signals->print->out, "$scope module %s $end\n", identifier);
}

void ctfp_vcd_close_scope(struct ctfp_signals *signals)
{
    signals->scope = NULL;
    ctfp_out_text(&signals->print->out, "$upscope $end\n");
}

struct ctfp_signal ctfp_vcd_declare(struct ctfp_signals *signals, const char *type, unsigned bits,
                                    const char *name)
{
    struct ctfp_signal signal = {.bits = bits};
    size_t base = sizeof letters - 1;
    for (size_t number = signals->count + 1; number; number = (number - 1) / base)
        signal.code[signal.code_length++] = letters[(number - 1) % base];
    signals->count++;

    struct ctfp_out *out = &signals->print->out;
    ctfp_out_print(out, "$var %s %u %s %s", type, bits ? bits : 64, signal.code,
                   identifier_for(signals, signals->scope, name));
    if (bits > 1)
        ctfp_out_print(out, " [%u:0]", bits - 1);
    ctfp_out_text(out, " $end\n");
    return signal;
}

static void end_change(struct ctfp_out *out, const struct ctfp_signal *signal)
{
    out->at = ctfp_vcd_put_code(ctfp_out_room(out), signal);
}

static void out_binary(struct ctfp_out *out, uint64_t value, unsigned bits)
{
    out->at = ctfp_put_binary(ctfp_out_room(out), value, bits, bits);
}

/* A reader fills a short vector with zeros. */
void ctfp_vcd_set_bits(struct ctfp_out *out, const struct ctfp_signal *signal,
                       const uint64_t *words)
{
    unsigned top = (signal->bits - 1) / 64;
    uint64_t word = words[top] & ctfp_mask(signal->bits - top * 64);
    while (top && word == 0)
        word = words[--top];
    ctfp_out_text(out, "b");
    out_binary(out, word, 64 - (unsigned)__builtin_clzll(word | 1));
    while (top--)
        out_binary(out, words[top], 64);
    end_change(out, signal);
}

void ctfp_vcd_out_text(struct ctfp_out *out, struct ctfp_text text, unsigned bits)
{
    ctfp_out_text(out, text.length ? "b" : "b0");
    for (size_t i = 0; i < CTFP_MIN(text.length, bits / 8); i++)
        out_binary(out, (uint8_t)text.bytes[i], 8);
}

void ctfp_vcd_set_text(struct ctfp_out *out, const struct ctfp_signal *signal,
                       struct ctfp_text text)
{
    ctfp_vcd_out_text(out, text, signal->bits);
    end_change(out, signal);
}

void ctfp_vcd_set_real(struct ctfp_out *out, const struct ctfp_signal *signal, double value)
{
    ctfp_out_text(out, "r");
    ctfp_out_double(out, value, true);
    end_change(out, signal);
}

/* A real cannot be unknown, so it stays as it is. */
void ctfp_vcd_set_unknown(struct ctfp_out *out, const struct ctfp_signal *signal)
{
    if (signal->bits == 0)
        return;
    ctfp_out_text(out, signal->bits > 1 ? "bx" : "x");
    end_change(out, signal);
}
