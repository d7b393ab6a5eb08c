/*
 * libctfprobe reads, prints and writes traces in the Common Trace Format, and generates and
 * captures the probes that make them. This header brings in all the others:
 *
 *     reader.h    traces to events (event.h) and losses (loss.h); start here
 *     query.h     a reader's filters, seeking and pairs
 *     input.h     dumps that come from callbacks
 *     schema.h    what the metadata declares, and handles for fields
 *     arrow.h     a reader to tables, for Arrow
 *     statistics.h  a reader to figures
 *     assertions.h  a reader to a pass or a failure
 *     diff.h      two readers to their first difference
 *     printer.h   a reader to text, JSON lines, statistics and so on
 *     explain.h   a packet or a layout, bit by bit
 *     writer.h    values, or a reader, to a trace
 *     view.h      a trace to a browser
 *     gen.h       an events file to Verilog
 *     insert.h    the same, into a design that stays as it is
 *     capture.h   a probe to a trace, over a link (link.h)
 *     message.h   the errors and warnings of them all
 *
 * The library prints nothing, never exits and has no global state. Unless a header says otherwise:
 * - One thread at a time may use a handle, and a handler may only look at the one that called it.
 * - No pointer may be NULL, but that each _free() takes NULL.
 * - What you pass need not outlast the call, but for a handler's context and a handle.
 * - What you get a const pointer to is the library's, and lasts as long as its handle.
 *
 * In later versions:
 * - Enumerations may gain values, but for enum ctfp_item.
 * - Structures that the library hands out by pointer may gain members at their end, so never make
 *   or copy one.
 * - Options, which you do make, grow into `reserved`: start them from zero, as an initializer does.
 * - ctfp_value and the structures ctfp_time, ctfp_moment and ctfp_loss_edge stay as they are.
 */
#ifndef CTFPROBE_CTFPROBE_H
#define CTFPROBE_CTFPROBE_H

#include <ctfprobe/arrow.h>
#include <ctfprobe/assertions.h>
#include <ctfprobe/capture.h>
#include <ctfprobe/diff.h>
#include <ctfprobe/event.h>
#include <ctfprobe/explain.h>
#include <ctfprobe/gen.h>
#include <ctfprobe/input.h>
#include <ctfprobe/insert.h>
#include <ctfprobe/link.h>
#include <ctfprobe/loss.h>
#include <ctfprobe/message.h>
#include <ctfprobe/printer.h>
#include <ctfprobe/query.h>
#include <ctfprobe/reader.h>
#include <ctfprobe/schema.h>
#include <ctfprobe/statistics.h>
#include <ctfprobe/view.h>
#include <ctfprobe/writer.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Of the library, as "MAJOR.MINOR.PATCH". */
const char *ctfp_version(void);

#ifdef __cplusplus
}
#endif

#endif
