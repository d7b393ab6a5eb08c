/* Numbers that take more than output/digits.h: any width, any base, and floats. */
#ifndef CTFP_OUTPUT_NUMBERS_H
#define CTFP_OUTPUT_NUMBERS_H

#include "model/field.h"
#include "output/out.h"

/* In decimal, with its sign. */
void ctfp_out_decimal(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words);

/* In the field's own base, with a prefix as in C. Bases other than 10 show two's complement. */
void ctfp_out_integer(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words);

/* floats.c. As "%g" does, or with as many digits as it takes to tell it from its neighbours. */
void ctfp_out_float(struct ctfp_out *out, const struct ctfp_field *field, const uint64_t *words,
                    bool in_full);
void ctfp_out_double(struct ctfp_out *out, double value, bool in_full);

#endif
