/*
 * What the metadata declares, before any event is read: classes, fields, labels, clocks and `env`.
 * All of it lasts as long as the reader. Beyond the last of anything there is NULL.
 */
#ifndef CTFPROBE_SCHEMA_H
#define CTFPROBE_SCHEMA_H

#include <ctfprobe/reader.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ctfp_event_class ctfp_class;
typedef struct ctfp_field ctfp_field;
typedef struct ctfp_clock ctfp_clock;

/* By the index that ctfp_event_class_index() gives. */
const ctfp_class *ctfp_reader_class(const ctfp_reader *reader, size_t index);

uint64_t ctfp_class_id(const ctfp_class *event);
uint64_t ctfp_class_stream(const ctfp_class *event);

/* A structure; NULL if the metadata does not declare the scope. */
const ctfp_field *ctfp_class_scope(const ctfp_class *event, enum ctfp_scope scope);

/* NULL if its events have no time. */
const ctfp_clock *ctfp_class_clock(const ctfp_class *event);

/* The name of an entry of its trace's `env`. `*text` is NULL if the value is `*number`. */
const char *ctfp_class_env(const ctfp_class *event, size_t index, const char **text,
                           int64_t *number);

const char *ctfp_clock_name(const ctfp_clock *clock);
uint64_t ctfp_clock_frequency(const ctfp_clock *clock);

/* When it read 0. True if that counts from 1970. */
bool ctfp_clock_offset(const ctfp_clock *clock, struct ctfp_time *offset);

/* These are as for a value. An optional field is its content, and may be CTFP_VALUE_NULL in an
 * event. */
const char *ctfp_field_name(const ctfp_field *field);
enum ctfp_kind ctfp_field_value_kind(const ctfp_field *field);
unsigned ctfp_field_bits(const ctfp_field *field);

/* Whether it is there to frame packets, as a size is, so that formats do not show it. */
bool ctfp_field_is_framing(const ctfp_field *field);

/* In which an integer is to be shown: 2, 8, 10 or 16. */
unsigned ctfp_field_base(const ctfp_field *field);

/* A member of a structure, an option of a variant, or at index 0 the element of an array. */
const ctfp_field *ctfp_field_child(const ctfp_field *field, size_t index);

/* False unless it is an array whose length is fixed. */
bool ctfp_field_length(const ctfp_field *field, uint64_t *length);

/* The label of one of an enumeration's ranges. The bounds are to be cast if the field is signed. */
const char *ctfp_field_range(const ctfp_field *field, size_t index, uint64_t *low, uint64_t *high);

/*
 * A handle finds a field in any event with no search by name. The name is as in an expression:
 * "addr", "lanes[2].data". Ask after the last input. NULL if no class has such a field, or memory
 * is short; the reader does not fail.
 */
typedef struct ctfp_handle ctfp_handle;
const ctfp_handle *ctfp_reader_handle(ctfp_reader *reader, const char *name);

/* NONE if the event lacks the field. */
ctfp_value ctfp_event_field(const ctfp_event *event, const ctfp_handle *handle);

#ifdef __cplusplus
}
#endif

#endif
