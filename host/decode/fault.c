#include "decode/fault.h"

#include <inttypes.h>

#include "base/limits.h"

static void add_subject(char *line, const struct ctfp_fault *fault)
{
    if (fault->field && fault->field->parent) {
        ctfp_line_add(line, "field '");
        ctfp_field_add_path(line, fault->field);
        ctfp_line_add(line, "' of ");
    }
    if (fault->event)
        ctfp_line_add(line, "event '%s'", fault->event->name);
    else
        ctfp_line_add(line, "a header");
    ctfp_line_add(line, ", at bit %" PRIu64 ",", fault->position);
}

static void describe_record(char *line, const struct ctfp_fault *fault)
{
    add_subject(line, fault);
    switch (fault->kind) {
    case CTFP_FAULT_OVERRUN:
        ctfp_line_add(line, " runs past the end");
        break;
    case CTFP_FAULT_NO_OPTION:
        ctfp_line_add(line, " has no option for the tag %" PRId64, (int64_t)fault->found);
        break;
    case CTFP_FAULT_TOO_MANY_VALUES:
        ctfp_line_add(line, " passes the limit of %d values", CTFP_MAX_EVENT_VALUES);
        break;
    case CTFP_FAULT_TOO_MANY_EMPTY:
        ctfp_line_add(line, " passes the limit of %d empty elements", CTFP_MAX_EMPTY_ELEMENTS);
        break;
    case CTFP_FAULT_TOO_WIDE:
        ctfp_line_add(line, " passes the limit of 64 bits for an integer of variable length");
        break;
    case CTFP_FAULT_PART_OF_CHARACTER:
        ctfp_line_add(line, " has %" PRIu64 " bytes, which ends it within a character",
                      fault->found);
        break;
    case CTFP_FAULT_ABSENT_KEY:
        ctfp_line_add(line, " depends on '");
        ctfp_field_add_path(line, fault->field->key);
        ctfp_line_add(line, "', which is absent");
        break;
    case CTFP_FAULT_UNEVEN_UNION:
        ctfp_line_add(line, " does not end where the first member of its union does");
        break;
    case CTFP_FAULT_UNKNOWN_EVENT:
        ctfp_line_add(line, " has event id %" PRIu64 ", which the metadata lacks", fault->found);
        break;
    case CTFP_FAULT_EMPTY_EVENT:
        ctfp_line_add(line, " takes no bits, so the data after it cannot be reached");
        break;
    default:
        ctfp_line_add(line, " gives cycle %" PRIu64 ", %s its packet %s at %" PRIu64, fault->found,
                      fault->found < fault->expected ? "before" : "after",
                      fault->found < fault->expected ? "begins" : "ends", fault->expected);
    }
}

static void describe_header(char *line, const struct ctfp_fault *fault,
                            const struct ctfp_model *model)
{
    switch (fault->kind) {
    case CTFP_FAULT_MAGIC:
        ctfp_line_add(line, "there is no magic number");
        break;
    case CTFP_FAULT_UUID:
        ctfp_line_add(line, "a packet has UUID %s, and the metadata %s",
                      ctfp_uuid_format(fault->uuid).text, ctfp_uuid_format(model->uuid).text);
        break;
    case CTFP_FAULT_UNKNOWN_STREAM:
        ctfp_line_add(line, "a packet has stream id %" PRIu64 ", which the metadata lacks",
                      fault->found);
        break;
    case CTFP_FAULT_SIZES:
        ctfp_line_add(line,
                      "a packet's sizes are impossible: %" PRIu64 " bits of content in %" PRIu64
                      ", with a header of %" PRIu64,
                      fault->found, fault->expected, fault->position);
        break;
    case CTFP_FAULT_TOO_LARGE:
        ctfp_line_add(line, "a packet or event claims %" PRIu64 " bytes, and the limit is %d MiB",
                      fault->found, CTFP_MAX_PACKET_BYTES >> 20);
        break;
    case CTFP_FAULT_NEVER_CLOSED:
        ctfp_line_add(line, "a packet was never closed: its size is not filled in");
        break;
    default:
        ctfp_line_add(line, "a packet ends at cycle %" PRIu64 ", before it begins at %" PRIu64,
                      fault->found, fault->expected);
        if (fault->found < fault->expected / 2)
            ctfp_line_add(line, ", as if its counter had wrapped: the metadata must give each "
                                "time the counter's own width");
    }
}

static void describe_framing(char *line, const struct ctfp_fault *fault)
{
    switch (fault->kind) {
    case CTFP_FAULT_CRC:
        if (fault->found == UINT32_MAX)
            ctfp_line_add(line, "a field was x or z in the simulation; --salvage shows such "
                                "events, with zeros for those bits");
        else
            ctfp_line_add(line, "a packet fails its CRC, so bits were changed or bytes added");
        break;
    case CTFP_FAULT_OVERLAP:
        ctfp_line_add(line,
                      "the next packet starts after %" PRIu64 " of this one's %" PRIu64
                      " bytes, so bytes were dropped or its size is wrong",
                      fault->found, fault->expected);
        break;
    case CTFP_FAULT_CUT:
        if (fault->expected)
            ctfp_line_add(line,
                          "the last packet is cut short, after %" PRIu64 " of %" PRIu64 " bytes",
                          fault->found, fault->expected);
        else
            ctfp_line_add(line, "the last packet is cut short in its header");
        break;
    case CTFP_FAULT_SIZE_IN_BYTES:
        ctfp_line_add(line, "a packet gives its size in bytes, and CTF wants bits");
        break;
    case CTFP_FAULT_OUT_OF_PLACE:
        ctfp_line_add(line, "a packet's number or time does not fit between its neighbours'");
        break;
    default:
        ctfp_line_add(line, "a packet is of one stream more than the limit of %d",
                      CTFP_MAX_STREAMS);
    }
}

void ctfp_fault_describe(char line[CTFP_CAUSE_SIZE], const struct ctfp_fault *fault,
                         const struct ctfp_model *model)
{
    if (fault->kind >= CTFP_FAULT_SCHEME)
        ctfp_describe_scheme_fault(line, fault);
    else if (fault->kind >= CTFP_FAULT_CRC)
        describe_framing(line, fault);
    else if (fault->kind >= CTFP_FAULT_MAGIC)
        describe_header(line, fault, model);
    else if (fault->kind >= CTFP_FAULT_OVERRUN)
        describe_record(line, fault);
    else
        ctfp_line_add(line, "out of memory");
}
