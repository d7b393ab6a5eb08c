/* The functions and variables of a program, from its ELF file. */
#ifndef CTFP_INPUT_SYMBOLS_H
#define CTFP_INPUT_SYMBOLS_H

#include "base/message.h"
#include "model/ranges.h"

/*
 * As an enumeration of addresses, in which no two ranges overlap and no two symbols have one label.
 * Not within ctfp_arena_try(). NULL sets `error`.
 */
const struct ctfp_enumeration *ctfp_read_symbols(struct ctfp_arena *arena, const char *path,
                                                 struct ctfp_message *error);

#endif
