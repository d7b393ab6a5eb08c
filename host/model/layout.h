/* Drawings of where the bits lie. layout.c finds the boxes, and drawing.c draws them. */
#ifndef CTFP_MODEL_LAYOUT_H
#define CTFP_MODEL_LAYOUT_H

#include <ctfprobe/printer.h>

#include "base/page.h"
#include "model/model.h"

/* False sets `error`. */
bool ctfp_write_layout(const struct ctfp_model *model, ctfp_write_handler *write, void *context,
                       struct ctfp_message *error);

struct ctfp_box {
    const struct ctfp_field *field; /* NULL for padding */
    uint64_t first, bits;
    const char *name, *kind;
};

/* The boxes follow each other from bit 0, and none is empty. */
void ctfp_draw_boxes(struct ctfp_page *page, const struct ctfp_box *boxes, size_t count);

#endif
