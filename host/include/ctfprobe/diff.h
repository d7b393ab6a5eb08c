/* Finds where two traces first differ. docs/filters.md says what is compared. */
#ifndef CTFPROBE_DIFF_H
#define CTFPROBE_DIFF_H

#include <ctfprobe/printer.h>
#include <ctfprobe/query.h>

#ifdef __cplusplus
extern "C" {
#endif

struct ctfp_diff_options {
    const char *align;         /* "EVENT[#N] [where EXPR]": each trace counts from there; or NULL */
    const char *const *ignore; /* globs of fields, as "data" or "store.data" */
    size_t ignore_count;
    const struct ctfp_moment *tolerance; /* NULL if times do not count */
    bool by_event;                       /* the order counts only among events of one name */

    /* Hears of each loss that the comparison goes past. It may be NULL. */
    ctfp_loss_handler *on_loss;

    uint64_t reserved[8]; /* must be 0 */
};

enum ctfp_diff_result {
    CTFP_DIFF_FAILED = -1, /* one of the readers has the reason */
    CTFP_DIFF_SAME,
    CTFP_DIFF_DIFFERENT,
    CTFP_DIFF_UNDECIDED, /* they agree as far as they can be compared, as up to a loss */
};

/*
 * Reads both, through their filters and as far as it must, and writes what it finds as text. Both
 * handlers get `context`.
 */
enum ctfp_diff_result ctfp_diff(ctfp_reader *a, ctfp_reader *b,
                                const struct ctfp_diff_options *options, ctfp_write_handler *write,
                                void *context);

#ifdef __cplusplus
}
#endif

#endif
