/* Packets to JSON CTF. docs/dialects.md has the schema. */
#ifndef CTFP_WRITER_JSON_PRINTER_H
#define CTFP_WRITER_JSON_PRINTER_H

#include "encode/segment.h"
#include "output/out.h"
#include "json/loader.h"

/* Serves one stream. */
struct ctfp_json_printer {
    struct ctfp_out *out;
    struct ctfp_cursor cursor;
    uint64_t *keys;  /* by key number */
    bool has_events; /* in this packet */
    bool is_in_header;
};

/* False sets `error`. Free it either way. */
bool ctfp_json_printer_init(struct ctfp_json_printer *printer, const struct ctfp_plan *plan,
                            struct ctfp_out *out, struct ctfp_message *error);
void ctfp_json_printer_free(struct ctfp_json_printer *printer);

/* A document is its start, then each packet's start and its segments, and then its end. */
void ctfp_json_print_start(struct ctfp_out *out, const char *metadata);
void ctfp_json_print_packet_start(struct ctfp_out *out, bool is_first, unsigned run,
                                  const char *file);
bool ctfp_json_print_segment(struct ctfp_json_printer *printer, const struct ctfp_segment *segment);
void ctfp_json_print_end(struct ctfp_out *out, const char *losses); /* which may be NULL */

#endif
