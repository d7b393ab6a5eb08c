/* Expressions as masks and values. */
#include "query/pattern.h"
#include "reading.h"
#include "tsdl/tsdl.h"

static const char metadata[] =
    "typealias integer { size = 2; align = 1; } := u2;"
    "trace { byte_order = le; }; clock { name = c; };"
    "stream { event.header := struct { u2 id; integer { size = 8; map = clock.c.value; } "
    "timestamp; }; };"
    "event { name = small; id = 0; fields := struct {"
    "  enum : integer { size = 3; align = 1; } { A, B, PAIR = 2 ... 3, ODD = 5 ... 6, A = 7 } op;"
    "  integer { size = 4; align = 1; signed = true; } s; u2 lanes[2];"
    "  struct { enum : integer { size = 1; align = 1; } { NO, YES } bit; } in; }; };"
    "event { name = large; id = 1; context := struct { u2 core; }; fields := struct {"
    "  u2 pad; integer { size = 8; encoding = UTF8; } text[3];"
    "  integer { size = 70; align = 1; } wide;"
    "  floating_point { exp_dig = 8; mant_dig = 24; align = 1; } f; string rest; u2 last; }; };";

struct trial {
    struct ctfp_arena arena;
    struct ctfp_model *model;
    size_t class;
    const char *text;
    struct ctfp_term *bound;
    struct ctfp_pattern pattern;
    struct ctfp_message error;
    bool is_made;
};

static void make_in_arena(void *context)
{
    struct trial *t = context;
    const struct ctfp_event_class *class = &t->model->streams->events[t->class];
    struct ctfp_catalog catalog = {.classes = &class, .count = 1};
    struct ctfp_term *parsed = ctfp_where_parse(&t->arena, t->text, &t->error);
    t->is_made = parsed && ctfp_where_bind(&t->arena, parsed, &catalog, &t->bound, &t->error) &&
                 ctfp_pattern_make(&t->pattern, t->bound, 96, &t->error);
}

static bool make(struct trial *t, size_t class, const char *text)
{
    ctfp_arena_free(&t->arena);
    t->class = class;
    t->text = text;
    assert_true(ctfp_arena_try(&t->arena, make_in_arena, t));
    return t->is_made;
}

static int start(void **state)
{
    static struct trial trial;
    struct ctfp_tsdl_file file = {"metadata", (const uint8_t *)metadata, strlen(metadata)};
    trial.model = ctfp_tsdl_parse(&file, 1, NULL, &trial.error);
    *state = &trial;
    return trial.model ? 0 : -1;
}

static int stop(void **state)
{
    struct trial *t = *state;
    ctfp_arena_free(&t->arena);
    ctfp_model_free(t->model);
    return 0;
}

#define PICK(seed, ...)                                                                            \
    ((const char *[]){__VA_ARGS__})[random_below(seed, COUNT(((const char *[]){__VA_ARGS__})))]

static void add_operand(struct blob *text, uint64_t *seed, int depth)
{
    if (depth == 0 || random_below(seed, 3) == 0) {
        blob_print(text, "%s", PICK(seed, "op", "s", "s", "lanes[0]", "lanes[1]", "in.bit"));
        return;
    }
    blob_print(text, "%s(", PICK(seed, "", "", "~", "6 & "));
    add_operand(text, seed, depth - 1);
    blob_print(text, " %s)",
               PICK(seed, "& 1", "& 6", "& -4", "& 0x18", "| 5", "^ 3", ">> 1", ">> 3", "<< 2",
                    "<< 63", "& ~(1 + 1)", "+ 1", "& s"));
}

static void add_condition(struct blob *text, uint64_t *seed, int depth)
{
    blob_print(text, "%s(", PICK(seed, "", "", "", "!"));
    uint64_t kind = random_below(seed, depth ? 7 : 5);
    if (kind == 0) {
        blob_print(text, "%s",
                   PICK(seed, "op == B", "op == PAIR", "op != PAIR", "op == ODD", "A == op",
                        "in.bit != NO", "$stream == 0", "$name == \"small\""));
    } else if (kind < 5) {
        add_operand(text, seed, 2);
        blob_print(text, " %s",
                   PICK(seed, "", "== 0", "== 1", "== 2", "== 4", "== -1", "== -8", "!= 0", "!= 1",
                        "!= -1", "< 2"));
    } else {
        add_condition(text, seed, depth - 1);
        blob_print(text, " %s ", PICK(seed, "&&", "&&", "||"));
        add_condition(text, seed, depth - 1);
    }
    blob_print(text, ")");
}

static bool holds(struct trial *t, uint64_t bits)
{
    uint64_t s = bits >> 3 & 15;
    uint64_t values[] = {bits & 7, s < 8 ? s : s - 16, bits >> 7 & 3, bits >> 9 & 3, bits >> 11};
    return ctfp_where_holds(t->bound, &(struct ctfp_event){.values = values});
}

static void pattern_fits_exactly_what_the_filter_chooses(void **state)
{
    struct trial *t = *state;
    uint64_t seed = 1;
    unsigned made = 0;
    for (int round = 0; round < 1500; round++) {
        struct blob text = {0};
        add_condition(&text, &seed, 2);
        bool is_made = make(t, 0, blob_text(&text));
        bool is_never = !is_made && strstr(t->error.cause, "never true");
        made += is_made;
        for (uint32_t bits = 0; (is_made || is_never) && bits < 1 << 12; bits++)
            if (holds(t, bits) != (is_made && (bits & t->pattern.mask[0]) == t->pattern.value[0]))
                fail_msg("'%s' is wrong for 0x%03x", blob_text(&text), bits);
        blob_free(&text);
    }
    assert_true(made > 300);
}

static void text_and_wide_fields_lie_where_they_should(void **state)
{
    struct trial *t = *state;
    assert_true(make(t, 1, "text == \"a\""));
    assert_int_equal(t->pattern.mask[0], 0x00ffff00);
    assert_int_equal(t->pattern.value[0], 0x00006100);
    assert_true(make(t, 1, "text == \"abc\" && (wide >> 30) & 0xf == 9"));
    assert_memory_equal(t->pattern.mask, ((uint32_t[]){0xffffff00, 0xc0000000, 3, 0}), 16);
    assert_memory_equal(t->pattern.value, ((uint32_t[]){0x63626100, 0x40000000, 2, 0}), 16);
}

static void refusals_give_their_reason(void **state)
{
    static const char *const cases[][2] = {
        {"pad > 1", "less from more"},
        {"pad == 1 || pad == 2", "one of several"},
        {"pad != 1", "one bit only"},
        {"text != \"a\"", "one bit only"},
        {"pad == wide", "two fields"},
        {"pad + 1 == 2", "cannot work this out"},
        {"pad >> pad == 1", "shift only"},
        {"pad == 1 << 5000", "no value"},
        {"pad == 1.0", "floats"},
        {"f == 1", "floats"},
        {"$cycles == 5", "the time"},
        {"core == 1", "own fields"},
        {"last == 1", "not laid out"},
        {"rest == \"a\"", "not laid out"},
        {"wide == 1", "needs bit 96"},
        {"pad == 4", "never true"},
        {"pad == 1 && pad & 1 == 0", "never true"},
        {"text == \"abcd\"", "never true"},
    };
    struct trial *t = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        assert_false(make(t, 1, cases[i][0]));
        assert_contains(t->error.cause, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(pattern_fits_exactly_what_the_filter_chooses),
        cmocka_unit_test(text_and_wide_fields_lie_where_they_should),
        cmocka_unit_test(refusals_give_their_reason),
    };
    return cmocka_run_group_tests(tests, start, stop);
}
