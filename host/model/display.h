/*
 * How metadata holds the text of a $display.
 *
 * The text is a format of Verilog. Each conversion takes the event's next field, but for those that
 * start with %(time) or %(realtime), which take the event's time.
 *
 * The entries are display_format_EVENT, display_instance_EVENT and display_source_EVENT. For times,
 * display_unit_EVENT and display_precision are powers of ten of a second, and display_start_fs is
 * the start time in femtoseconds.
 */
#ifndef CTFP_MODEL_DISPLAY_H
#define CTFP_MODEL_DISPLAY_H

#include <stdbool.h>

/* The event's name follows each of the first four. Times are powers of ten of a second. */
#define CTFP_DISPLAY_FORMAT    "display_format_"
#define CTFP_DISPLAY_INSTANCE  "display_instance_"
#define CTFP_DISPLAY_SOURCE    "display_source_"
#define CTFP_DISPLAY_UNIT      "display_unit_"
#define CTFP_DISPLAY_PRECISION "display_precision"
#define CTFP_DISPLAY_START     "display_start_fs"

enum {
    CTFP_FINEST_TIME = -15,
    CTFP_NO_WIDTH = -1
};

enum ctfp_operand {
    CTFP_OPERAND_FIELD,
    CTFP_OPERAND_TIME,
    CTFP_OPERAND_REALTIME
};

struct ctfp_conversion {
    enum ctfp_operand operand;
    bool is_left, has_plus, has_zero;
    int width;
    char letter; /* in lower case, with h for x; 0 if the conversion is cut short or too wide */
};

/* `text` is after the percent sign. Returns what follows the conversion. */
const char *ctfp_read_conversion(const char *text, struct ctfp_conversion *conversion);

#endif
