/* UTF-8, and what is safe to show of it. */
#ifndef CTFP_BASE_UTF8_H
#define CTFP_BASE_UTF8_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The length of the well-formed character at `text`, or 0. `size` is at least 1. */
size_t ctfp_utf8_read(const char *text, size_t size, uint32_t *code);

/* Writes up to four bytes, and returns how many. */
size_t ctfp_utf8_write(char *out, uint32_t code);

/* Whether a terminal would obey the character rather than show it. */
bool ctfp_is_control(uint32_t code);

/*
 * Copies what fits, terminated, with \xNN for each byte of a control character or of bad UTF-8.
 * All of it fits if `capacity` is 4 * size + 1.
 */
void ctfp_copy_printable(char *out, size_t capacity, const char *text, size_t size);

#endif
