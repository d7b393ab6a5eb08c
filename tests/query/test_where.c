/* The language of --where. */
#include <inttypes.h>

#include "reading.h"

static const char metadata[] =
    "typealias integer { size = 8; } := u8;"
    "typealias integer { size = 8; signed = true; } := s8;"
    "trace { byte_order = le; }; clock { name = c; };"
    "stream { event.header := struct { u8 id; integer { size = 8; map = clock.c.value; } "
    "timestamp; };"
    "  event.context := struct { u8 core; }; };"
    "event { name = bus; id = 0; fields := struct {"
    "  enum : u8 { READ, WRITE, OTHER = 2 ... 9 } op; integer { size = 16; } addr; s8 delta; }; };"
    "event { name = rich; id = 1; fields := struct {"
    "  string who; u8 n; struct { u8 x; s8 y; } points[n]; enum : u8 { a, b } tag;"
    "  variant <tag> { u8 a; floating_point { exp_dig = 8; mant_dig = 24; } b; } v;"
    "  integer { size = 72; } wide; }; };";

/* The events are at cycles 1 to 5. */
static const char stream[] = "00 01 00  00 1040 fb"
                             "00 02 01  01 2040 05"
                             "00 03 01  07 0050 00"
                             "01 04 00  616c00 01 0102 00 09       0000000000000000 01"
                             "01 05 02  626f00 02 0304 05fa 01 cdcccc3d ffffffffffffffff 00";

static void select_where(ctfp_reader *reader, const void *text)
{
    ctfp_reader_select_where(reader, text);
}

static struct result read_where(const char *expression)
{
    struct blob text = {0};
    struct blob bytes = {0};
    blob_print(&text, "%s", metadata);
    blob_add_hex(&bytes, stream);
    struct result result =
        read_trace(&text, &bytes, (struct how){.select = select_where, .context = expression});
    blob_free(&text);
    blob_free(&bytes);
    return result;
}

static void assert_chooses(const char *expression, const char *cycles)
{
    static const char key[] = "\"cycles\": ";
    struct result result = read_where(expression);
    struct blob chosen = {0};
    for (const char *at = blob_text(&result.events); (at = strstr(at, key)); at++)
        blob_add(&chosen, at + strlen(key), 1);
    if (result.error.size || strcmp(blob_text(&chosen), cycles) != 0)
        fail_msg("'%s' chose '%s', not '%s' %s", expression, blob_text(&chosen), cycles,
                 blob_text(&result.error));
    blob_free(&chosen);
    free_result(&result);
}

static void what_each_expression_chooses(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"op == WRITE && (addr & 0xff00) == 0x4000", "2"},
        {"addr & 0xff00 == 0x4000", "12"},
        {"op == OTHER", "3"},
        {"\"READ\" != op", "23"},
        {"op >= WRITE", "23"},
        {"op & WRITE", "23"},
        {"delta < 0", "1"},
        {"-delta == 5 && ~delta == 4", "1"},
        {"addr >> 4 & 0b1111 == 2", "2"},
        {"!(addr == 0x40_10)", "23"},
        {"addr == 20480 || who == 'al'", "34"},
        {"!delta", "3"},
        {"core == 1", "23"},
        {"bus.core == 0", "1"},
        {"WRITE == bus.op || rich.points[1].y < 0", "25"},
        {"core == true", "23"},
        {"false == core", "14"},
        {"$name == \"rich\" || $cycles <= 1", "145"},
        {"$stream == 1", ""},
        {"$instance == 0 && $cycles < 3", "12"},
        {"wide < 18446744073709551616.0", "5"},
        {"wide == 18446744073709551616.0", "4"},
        {"wide + 1 > 18446744073709551616.0", "4"},
        {"-18446744073709551616.0 < -wide", "5"},
        {"-wide == -18446744073709551616.0", "4"},
        {"wide << 2000 < 1e999 && wide << 2000 > 1e308 && -wide > -1e999", "45"},
        {"delta == 0.0 && delta == -0.0 && delta < 1e-320", "3"},
        {"delta == -5.0 || delta > 4.5", "12"},
        {"who > \"b\"", "5"},
        {"points[1].y == -6", "5"},
        {"points[1].x != 0", "5"},
        {"points[0].x + points[0].y == 3", "4"},
        {"v.a == 9", "4"},
        {"v.b == 0.1 && v.b > -1e3 && v.b < 1", "5"},
        {"wide == 0x10000000000000000", "4"},
        {"wide + 1 == 1 << 64", "5"},
        {"wide > 18446744073709551614 && wide > -1", "45"},
        {"wide >> n + 63 == 1", "4"},
    };
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_chooses(cases[i][0], cases[i][1]);
}

static void mistakes_are_refused_at_their_column(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"adr == 1", "1:1: no event has a field or a label 'adr'; did you mean 'addr'?"},
        {"op == WRTIE", "1:7: the field beside it has no such label; did you mean 'WRITE'?"},
        {"op == 'write'", "did you mean 'WRITE'?"},
        {"op == b", "no such label"},
        {"opp == WRITE", "did you mean 'op'?"},
        {"WRITE == opp", "1:10: "},
        {"3 < adr", "did you mean 'addr'?"},
        {"points[0].z == 1", "no event has"},
        {"bus.adr == 1", "did you mean 'addr'?"},
        {"rich.addr == 1", "no event has a field or a label 'rich.addr'"},
        {"$name == 'buss'", "did you mean 'bus'?"},
        {"addr == 1 && who == 'al'", "1:11: no one event has"},
        {"addr = 1", "1:6: expected an operator; compare with '=='"},
        {"1 < addr < 9", "do not chain"},
        {"who == 3", "text and a number"},
        {"who", "not true or false"},
        {"points == 1", "name an element"},
        {"op < OTHER", "several values"},
        {"v.b & 1", "only on integers"},
        {"addr == 16'h4010", "Verilog"},
        {"addr[3:0] == 1", "shift and mask"},
        {"addr[11] == 1", "for a bit, write 'x >> N & 1'"},
        {"(addr == 1", "1:1: this '(' is never closed"},
        {"addr == 1)", "closes nothing"},
        {"addr == 12x", "not a number"},
        {"", "expected a field"},
    };
    for (size_t i = 0; i < COUNT(cases); i++) {
        struct result result = read_where(cases[i][0]);
        assert_contains(blob_text(&result.error), cases[i][1]);
        assert_int_equal(result.event_count, 0);
        free_result(&result);
    }
}

/* Writes a random expression, and returns its value for the first event as C works it out. */
static int64_t random_expression(struct blob *text, uint64_t *random, unsigned depth)
{
    static const char *const symbols[] = {"+",  "-",  "&",  "|",  "^",  "<",
                                          ">=", "==", "&&", "||", ">>", "<<"};
    uint64_t choice = random_below(random, depth ? COUNT(symbols) + 2 : 3);
    if (depth == 0) {
        int64_t number = (int64_t)random_below(random, 70000);
        blob_print(text, choice == 0 ? "addr" : choice == 1 ? "delta" : "%" PRId64, number);
        return choice == 0 ? 0x4010 : choice == 1 ? -5 : number;
    }
    blob_print(text, choice < COUNT(symbols) ? "(" : choice == COUNT(symbols) ? "(-" : "(~");
    int64_t a = random_expression(text, random, depth - 1);
    int64_t b = (int64_t)random_below(random, 9);
    if (choice < COUNT(symbols))
        blob_print(text, " %s ", symbols[choice]);
    if (choice < 10)
        b = random_expression(text, random, depth - 1);
    else if (choice < COUNT(symbols))
        blob_print(text, "%" PRId64, b);
    blob_print(text, ")");
    int64_t shift = choice >= 10 ? b : 0;
    const int64_t results[] = {a + b,  a - b,  a & b,  a | b,  a ^ b,      a < b,
                               a >= b, a == b, a && b, a || b, a >> shift, a * (1 << shift),
                               -a,     ~a};
    return results[choice];
}

static void arithmetic_agrees_with_c(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 400; seed++) {
        struct blob text = {0};
        uint64_t random = seed;
        blob_print(&text, "$cycles == 1 && ");
        int64_t value = random_expression(&text, &random, 4);
        blob_print(&text, " == %" PRId64, value);
        assert_chooses(text.data, "1");
        blob_free(&text);
    }
}

static void integers_compare_exactly_with_floats(void **state)
{
    (void)state;
    for (uint64_t seed = 0; seed < 200; seed++) {
        uint64_t random = seed;
        int64_t whole = (int64_t)(double)((int64_t)random_next(&random) >> (1 + seed % 16));
        int64_t step = (int64_t)random_below(&random, 3) - 1;
        struct blob text = {0};
        blob_print(&text, "$cycles == 1 && %" PRId64 " %s %" PRId64 ".0", whole + step,
                   step < 0 ? "<"
                   : step   ? ">"
                            : "==",
                   whole);
        assert_chooses(text.data, "1");
        blob_free(&text);
    }
}

/* The float is 2^64 + 1, which no double holds. */
static void a_wide_float_is_not_rounded_to_compare_it(void **state)
{
    (void)state;
    struct blob text = {0}, bytes = {0};
    blob_print(&text, "trace { byte_order = be; }; event { name = e; fields := struct {"
                      "floating_point { exp_dig = 15; mant_dig = 113; } f; }; };");
    blob_add_hex(&bytes, "403f 0000 0000 0000 0001 0000 0000 0000");
    struct result result = read_trace(
        &text, &bytes,
        (struct how){.select = select_where, .context = "f > 1 << 64 && f == (1 << 64) + 1"});
    assert_int_equal(result.event_count, 1);
    free_result(&result);
    blob_free(&text);
    blob_free(&bytes);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_each_expression_chooses),
        cmocka_unit_test(mistakes_are_refused_at_their_column),
        cmocka_unit_test(arithmetic_agrees_with_c),
        cmocka_unit_test(integers_compare_exactly_with_floats),
        cmocka_unit_test(a_wide_float_is_not_rounded_to_compare_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
