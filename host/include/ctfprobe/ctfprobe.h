/*
 * libctfprobe reads traces in the Common Trace Format. Start at reader.h.
 *
 * The library prints nothing, never exits and has no global state. One thread at a time may use
 * a handle. Structures that it hands out by pointer may gain members at their end, and
 * enumerations may gain values.
 */
#ifndef CTFPROBE_CTFPROBE_H
#define CTFPROBE_CTFPROBE_H

#include <ctfprobe/capture.h>
#include <ctfprobe/event.h>
#include <ctfprobe/explain.h>
#include <ctfprobe/gen.h>
#include <ctfprobe/layout.h>
#include <ctfprobe/loss.h>
#include <ctfprobe/message.h>
#include <ctfprobe/printer.h>
#include <ctfprobe/query.h>
#include <ctfprobe/reader.h>
#include <ctfprobe/schemes.h>
#include <ctfprobe/version.h>
#include <ctfprobe/writer.h>

#endif
