/* Checks a link with the knock and the test pattern of docs/wire-format.md. */
#include "capture/capture.h"

enum {
    LINES = 8,
    KNOCK_RUN = 3,
    KNOCK_BYTES = 120,
    MARK_BYTES = 16,
    MOST_KNOCKS = 8,
    COMMANDS = 64,
};

static const char flaky_cure[] = "suspect timing, a loose or long wire, or a missing ground";

/* Bit N: byte N of the pattern's first half is all ones. */
static const unsigned mark = 0x6e32;

/* The pattern as it arrived. */
struct echo {
    uint8_t low, high; /* what 00 and FF became */
    const uint8_t *walking_one, *walking_zero;
};

static bool is_marked(const uint8_t *bytes)
{
    for (unsigned i = 0; i < MARK_BYTES; i++)
        if (bytes[i] != bytes[mark >> i & 1])
            return false;
    return bytes[0] != bytes[1];
}

static const uint8_t *find_pattern(const uint8_t *bytes, size_t size)
{
    for (size_t at = 0; at + CTFP_PAGE_BYTES <= size; at++)
        if (is_marked(bytes + at))
            return bytes + at;
    return NULL;
}

static bool has_pattern(const uint8_t *bytes, size_t size)
{
    return find_pattern(bytes, size);
}

/* The lines that moved when only `line` was driven up, or only it down. */
static unsigned reach(const struct echo *echo, unsigned line)
{
    return (unsigned)(echo->walking_one[line] ^ echo->low) |
           (unsigned)(echo->walking_zero[line] ^ echo->high);
}

static void add_lines(char *text, unsigned lines)
{
    for (unsigned line = 0, count = 0; line < LINES; line++)
        if (lines >> line & 1)
            ctfp_line_add(text, "%sD%u",
                          count++ == 0         ? ""
                          : lines >> line == 1 ? " and "
                                               : ", ",
                          line);
}

/* Adds what is wrong with a line, unless that has been said of a lower one. */
static void describe_line(const struct echo *echo, unsigned line, char *text)
{
    unsigned own = 1U << line;
    unsigned reached = reach(echo, line);
    const char *separator = *text ? "; " : "";
    if (!((echo->low ^ echo->high) & own)) {
        ctfp_line_add(text, "%sD%u is stuck %s", separator, line, echo->low & own ? "high" : "low");
        separator = "; ";
    } else if (echo->low & own) {
        ctfp_line_add(text, "%sD%u is inverted", separator, line);
        separator = "; ";
    }
    if (reached == 0 || reached == own)
        return;

    unsigned lowest = (unsigned)__builtin_ctz(reached);
    bool is_swap = reached == 1U << lowest && reach(echo, lowest) == own;
    if (is_swap || reached & own) {
        if (lowest < line)
            return;
        ctfp_line_add(text, "%s", separator);
        add_lines(text, reached | own);
        ctfp_line_add(text, is_swap ? " are swapped" : " are shorted together");
    } else {
        ctfp_line_add(text, "%sthe FPGA's D%u arrives on ", separator, line);
        add_lines(text, reached);
    }
}

/* It must come twice alike, so that neither a glitch nor an event's data can pass for it. */
static bool get_pattern(struct ctfp_dialogue *dialogue, uint8_t pattern[CTFP_PAGE_BYTES])
{
    struct ctfp_buffer *input = &dialogue->slicer.input;
    uint8_t knock[KNOCK_BYTES];
    for (size_t i = 0; i < sizeof knock; i++)
        knock[i] = i / KNOCK_RUN % 2 ? 0xff : 0;
    for (int i = 0; i < MOST_KNOCKS; i++) {
        if (!ctfp_search(dialogue, &(struct ctfp_quest){knock, sizeof knock, has_pattern, i > 0}))
            return false;
        const uint8_t *found = find_pattern(input->data, input->size);
        if (i > 0 && memcmp(pattern, found, CTFP_PAGE_BYTES) == 0)
            return true;
        memcpy(pattern, found, CTFP_PAGE_BYTES);
        input->size = 0;
    }
    ctfp_fail(dialogue->error, dialogue->link->name,
              "the self-test failed: the pattern never comes twice alike");
    return ctfp_hint(dialogue->error, "%s", flaky_cure);
}

static bool check_lines(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    uint8_t pattern[CTFP_PAGE_BYTES] = {0};
    if (!get_pattern(dialogue, pattern))
        return false;
    struct echo echo = {pattern[0], pattern[1], pattern + MARK_BYTES, pattern + MARK_BYTES + LINES};
    char faults[CTFP_CAUSE_SIZE] = "";
    for (unsigned line = 0; line < LINES; line++)
        describe_line(&echo, line, faults);
    if (!*faults)
        return true;
    ctfp_fail(&capture->error, dialogue->link->name, "the self-test failed: %s", faults);
    return ctfp_hint(&capture->error, "check the wiring, and the design's pin constraints");
}

/* Junk counts only from the first reply on, as the link was joined in the middle of a packet. */
static bool check_commands(ctfp_capture *capture)
{
    struct ctfp_dialogue *dialogue = &capture->dialogue;
    const char *name = dialogue->link->name;
    uint64_t junk = 0;
    for (int i = 0; i < COMMANDS; i++) {
        if (!ctfp_ask(dialogue, CTFP_OP_IDENTIFY, CTFP_PATTERN_PAGE)) {
            if (dialogue->is_due && !dialogue->is_over && !ctfp_is_given_up(dialogue)) {
                ctfp_fail(&capture->error, name,
                          "the self-test failed: %s, but commands get no reply",
                          dialogue->link->is_wide ? "packets come" : "the pattern is right");
                ctfp_hint(&capture->error, "bytes are changed on their way to the probe");
            }
            return false;
        }
        junk = i == 0 ? dialogue->junk_bytes : junk;
    }
    if (dialogue->junk_bytes == junk)
        return true;
    ctfp_fail(&capture->error, name, "the self-test failed: %s, but some bytes arrive damaged",
              dialogue->link->is_wide ? "replies come" : "the lines are right");
    return ctfp_hint(&capture->error, "%s", flaky_cure);
}

bool ctfp_capture_self_test(ctfp_capture *capture)
{
    ctfp_recorder_discard(&capture->recorder, true);
    bool good = ctfp_capture_open_link(capture);
    const struct ctfp_link *link = capture->dialogue.link;
    if (good && (link->is_one_way || capture->options.listen_only))
        good = ctfp_fail(&capture->error, link->name, "a self-test needs both directions");
    /* The pattern walks over eight lines, so it would name the wrong ones of a wider bus. */
    good =
        good &&
        (link->is_wide ? ctfp_search_for_probe(&capture->dialogue, true) : check_lines(capture)) &&
        check_commands(capture);
    if (good)
        ctfp_tell(&capture->listener, CTFP_NOTE, ctfp_whole_file(link->name), NULL,
                  "the self-test passed%s%s%s: every bit works, and %d commands were answered by "
                  "design %s",
                  *link->way ? " (" : "", link->way, *link->way ? ")" : "", COMMANDS,
                  ctfp_uuid_format(capture->dialogue.reply.uuid).text);
    return ctfp_capture_close_link(capture, good);
}
