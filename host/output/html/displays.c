/* The text of a $display goes in pieces, each its size and its bytes. An empty one ends it. */
#include "output/display.h"
#include "output/html/records.h"

struct ctfp_html_displays {
    struct ctfp_displays shared;
    const struct ctfp_display **by_class;
    struct ctfp_out text;
};

struct ctfp_html_displays *ctfp_html_displays_new(struct ctfp_arena *arena,
                                                  const struct ctfp_catalog *catalog)
{
    struct ctfp_html_displays *displays = CTFP_NEW(arena, struct ctfp_html_displays);
    displays->shared.arena = arena;
    displays->by_class = ctfp_arena_alloc(arena, catalog->count, sizeof(struct ctfp_display *));
    for (size_t i = 0; i < catalog->count; i++)
        displays->by_class[i] = ctfp_display_new(&displays->shared, catalog->classes[i]);
    return displays;
}

bool ctfp_html_is_display(const struct ctfp_html_displays *displays,
                          const struct ctfp_event_class *class)
{
    return displays->by_class[class->index];
}

static bool write_piece(void *out, const char *bytes, size_t size)
{
    ctfp_html_number(out, size);
    ctfp_out_bytes(out, bytes, size);
    return true; /* `out` remembers its own failure */
}

void ctfp_html_display_text(struct ctfp_out *out, struct ctfp_html_displays *displays,
                            const struct ctfp_event *event)
{
    if (!ctfp_html_is_display(displays, event->class))
        return;
    ctfp_out_start(&displays->text, 0, write_piece, out);
    ctfp_out_display(&displays->text, &displays->shared, displays->by_class[event->class->index],
                     event);
    ctfp_out_flush(&displays->text);
    ctfp_html_number(out, 0);
}
