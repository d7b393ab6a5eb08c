/* The pieces of the command line. A function that returns false has said what is wrong. */
#ifndef CTFP_BOARD_WORDS_H
#define CTFP_BOARD_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* For "NAME" gives "", for "NAME=VALUE" gives VALUE, and otherwise NULL. */
const char *value_after(const char *text, const char *name);

/* `subject` is the option or word that the text belongs to. */
bool parse_number(const char *subject, const char *text, uint64_t least, uint64_t most,
                  uint64_t *number);
bool parse_time(const char *subject, const char *text, uint64_t *ticks);

/* Finds the text among the choices, which end with NULL. */
bool parse_choice(const char *subject, const char *text, const char *const *choices,
                  unsigned *index);

#endif
