/* JSON, for every format that has some. docs/formats.md says how values are written. */
#ifndef CTFP_OUTPUT_JSON_H
#define CTFP_OUTPUT_JSON_H

#include <ctfprobe/loss.h>

#include "decode/event.h"
#include "output/template.h"

/* With its quotes. What is not UTF-8 becomes U+FFFD; "<" is not escaped. */
void ctfp_out_json_string(struct ctfp_out *out, const char *text, size_t size);
void ctfp_out_json_text(struct ctfp_out *out, const char *text);

/* `prefix` as it is, and then the number, or null if it is not known or not finite. */
void ctfp_out_json_count(struct ctfp_out *out, const char *prefix, uint64_t count, bool is_known);
void ctfp_out_json_real(struct ctfp_out *out, const char *prefix, double value);
void ctfp_out_json_time(struct ctfp_out *out, const char *prefix, struct ctfp_time time,
                        bool is_known);

/* A number, a boolean or a text. Of an enumeration, only the number. */
void ctfp_out_json_scalar(struct ctfp_out *out, const struct ctfp_field *field,
                          const uint64_t *values);

/* One object, with no newline. */
void ctfp_out_json_loss(struct ctfp_out *out, const struct ctfp_loss *loss);

void ctfp_add_json_string(struct ctfp_builder *builder, const char *text);
void ctfp_add_json_field(struct ctfp_builder *builder, const struct ctfp_field *field);

/*
 * Prints `, "context": {...}` if there is any, and then `, "fields": {...}`, and then the text
 * that it was made with.
 */
struct ctfp_body ctfp_json_event_of(struct ctfp_arena *arena, const struct ctfp_event_class *class,
                                    const char *ending);

enum {
    CTFP_JSON_ORIGIN_BYTES = 160
};

/* `, "stream": 0`, and the instance, run and trust if they are not the usual. */
char *ctfp_put_json_origin(char *at, uint64_t stream, const struct ctfp_origin *origin);

#endif
