#include "base/spelling.h"

#include <stdbool.h>
#include <string.h>

#include "base/compiler.h"

enum {
    LONGEST = 48
};

static bool same_letter(char a, char b)
{
    return a == b || ((a ^ b) == 0x20 && (a | 0x20) >= 'a' && (a | 0x20) <= 'z');
}

/* Insertions, deletions, changes and swaps of neighbours; case is free. */
static size_t edits_between(const char *a, size_t a_length, const char *b, size_t b_length)
{
    size_t cost[LONGEST + 1][LONGEST + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            size_t best = CTFP_MIN(cost[i - 1][j], cost[i][j - 1]) + 1;
            best = CTFP_MIN(best, cost[i - 1][j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                best = CTFP_MIN(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    }
    return cost[a_length][b_length];
}

void ctfp_spelling_offer(struct ctfp_spelling *spelling, const char *word)
{
    size_t typed_length = strlen(spelling->typed);
    size_t word_length = strlen(word);
    if (typed_length > LONGEST || word_length > LONGEST || strcmp(word, spelling->typed) == 0)
        return;
    size_t distance = edits_between(spelling->typed, typed_length, word, word_length);
    if (distance * 3 > CTFP_MAX(typed_length, word_length))
        return;
    if (!spelling->best || distance < spelling->distance ||
        (distance == spelling->distance && strcmp(word, spelling->best) < 0)) {
        spelling->best = word;
        spelling->distance = distance;
    }
}
