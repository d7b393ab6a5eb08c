/* Messages on standard error. Each returns false, for the caller to pass on. */
#ifndef CTFP_BOARD_SAY_H
#define CTFP_BOARD_SAY_H

#include <glib.h>
#include <stdbool.h>

bool say(const char *format, ...) G_GNUC_PRINTF(1, 2);

/* "cannot ACTION SUBJECT", and what errno means. */
bool say_errno(const char *action, const char *subject);

/* For wrong usage. */
bool refuse(const char *format, ...) G_GNUC_PRINTF(1, 2);

#endif
