/* The back end for TSDL: a model of any dialect, as CTF 1.8. */
#ifndef CTFP_TSDL_PRINT_H
#define CTFP_TSDL_PRINT_H

#include "base/map.h"
#include "base/page.h"
#include "model/model.h"

/*
 * Metadata, which the caller frees; or NULL with `error` set. It warns of what will be shown
 * differently. Read back, it gives the same classes in the same order, and their values lie in the
 * same way. Their bits need not. With `widens_time`, every timestamp gets 64 bits.
 */
char *ctfp_tsdl_write(const struct ctfp_model *model, bool widens_time,
                      const struct ctfp_listener *listener, size_t *size,
                      struct ctfp_message *error);

/* The rest is for the files print_*.c. */
enum tsdl_scope_index {
    PRINT_PACKET_HEADER,
    PRINT_PACKET_CONTEXT,
    PRINT_EVENT_HEADER,
    PRINT_STREAM_CONTEXT,
    PRINT_EVENT_CONTEXT,
    PRINT_PAYLOAD,
    PRINT_SCOPES,
};

struct tsdl_label {
    const char *name;
    struct ctfp_ranges ranges;
};

/* What a field is declared as. */
struct tsdl_spelling {
    const char *name;
    enum tsdl_scope_index scope;
    bool is_dissolved; /* a structure whose members move up, to where their roles are looked for */
    struct tsdl_label *labels;
    size_t label_count;
};

struct tsdl_printer {
    struct ctfp_arena arena;
    struct ctfp_page page;
    const struct ctfp_model *model;
    bool widens_time;
    const struct ctfp_listener *listener;
    struct ctfp_message *error;
    struct ctfp_map spellings; /* by field; and names, by clock */
    struct ctfp_map names;     /* that are taken, by what they are taken in */
};

/* print_names.c. All the scopes are spelled before any is printed, since a tag gains labels. */
void ctfp_tsdl_spell_scope(struct tsdl_printer *p, const struct ctfp_field *scope,
                           enum tsdl_scope_index index);

/* What a field is declared in; NULL for a scope. */
const struct ctfp_field *ctfp_tsdl_parent(struct tsdl_printer *p, const struct ctfp_field *field);

char *ctfp_tsdl_legal_name(struct tsdl_printer *p, const char *wanted);

/* With one more underscore if it starts with one, since readers drop the first. */
const char *ctfp_tsdl_declared(struct tsdl_printer *p, const char *name);

/* An identifier like `wanted` that `owner` does not have yet, and now has. */
const char *ctfp_tsdl_new_name(struct tsdl_printer *p, const void *owner, const char *wanted);

/* Says what becomes of a field. */
void ctfp_tsdl_warn(struct tsdl_printer *p, const struct ctfp_field *field, const char *change);
_Noreturn void ctfp_tsdl_refuse(struct tsdl_printer *p, const struct ctfp_field *field,
                                const char *reason);

/* print_labels.c. A field's spelling starts with its own labels. */
struct tsdl_spelling *ctfp_tsdl_spelling(struct tsdl_printer *p, const struct ctfp_field *field);
void ctfp_tsdl_name_options(struct tsdl_printer *p, const struct ctfp_field *variant);

/* print_fields.c */
void ctfp_tsdl_print_type(struct tsdl_printer *p, const struct ctfp_field *field, unsigned depth);
void ctfp_tsdl_print_quoted(struct tsdl_printer *p, const char *text);

/* print.c */
const char *ctfp_tsdl_clock_name(const struct tsdl_printer *p, const struct ctfp_clock *clock);

#endif
