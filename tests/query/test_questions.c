/* Groups and assertions, as a program that uses the library has them. */
#include "reading.h"

static ctfp_reader *open_trace(void)
{
    static char metadata[] =
        "/* CTF 1.8 */ typealias integer { size = 8; } := u8;\n"
        "trace { major = 1; minor = 8; byte_order = le; }; clock { name = c; freq = 1000; };\n"
        "stream { event.header := struct { u8 id;\n"
        "    integer { size = 8; map = clock.c.value; } timestamp; }; };\n"
        "event { name = ask; id = 0; fields := struct { enum : u8 { READ } op; }; };\n"
        "event { name = done; id = 1; fields := struct { u8 status; }; };\n";
    static char stream[] = {0, 1, 0, 1, 3, 0, 0, 4, 9, 1, 11, 0, 0, 14, 0, 1, 18, 5};
    const char *folder = fresh_folder();
    blob_save(&(struct blob){metadata, sizeof metadata - 1}, folder, "metadata");
    blob_save(&(struct blob){stream, sizeof stream}, folder, "stream");
    ctfp_reader *reader = ctfp_reader_new();
    assert_true(ctfp_reader_add_input(reader, folder));
    assert_true(ctfp_reader_pair(reader, "ask,done", CTFP_PAIR_OLDEST));
    return reader;
}

static const char *const by_op[] = {"op"};

static void figures_of_groups(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace();
    assert_true(ctfp_reader_group(reader, by_op, 1, CTFP_WEIGHT_TIME));
    struct ctfp_statistics *all = ctfp_reader_statistics(reader, NULL, NULL);
    const struct ctfp_grouping_figures *grouping = all->grouping;
    assert_string_equal(grouping->expressions[0], "op");
    assert_true(!grouping->expressions[1] && !grouping->groups[2] && !grouping->others->count);
    assert_true(grouping->ungrouped_events == 3 && grouping->units_per_second == 1000);
    assert_true(grouping->at_end->time == 4 && !grouping->across_losses->count);

    const struct ctfp_group_figures *nine = grouping->groups[0], *read = grouping->groups[1];
    size_t length;
    assert_true(ctfp_value_unsigned(nine->key[0]) == 9 && nine->time == 10);
    assert_memory_equal(ctfp_value_text(read->key[0], &length), "READ", 4);
    assert_true(length == 4 && read->count == 2 && read->time == 3 && read->time_apart == 4);

    const struct ctfp_latency_figures *reads = all->pairs[0]->groups[0];
    uint64_t median;
    assert_true(reads->count == 2 && reads->least == 2 && reads->most == 4 && reads->mean == 3);
    assert_true(ctfp_latency_percentile(reads, 500, &median) && median == 2);
    assert_false(ctfp_latency_percentile(all->pairs[0]->other_groups, 500, &median));
    ctfp_statistics_free(all);
    ctfp_reader_free(reader);
}

static bool keep_text(void *text, const char *bytes, size_t size)
{
    blob_print(text, "%.*s", (int)size, bytes);
    return true;
}

static void a_printer_that_takes_one_event_at_a_time_has_them_too(void **state)
{
    (void)state;
    struct blob text = {0};
    ctfp_reader *reader = open_trace();
    assert_true(ctfp_reader_group(reader, by_op, 1, CTFP_WEIGHT_TIME));
    ctfp_printer *printer = ctfp_printer_new(reader, "stats-json", 0, keep_text, &text);
    while (ctfp_reader_next(reader) == CTFP_EVENT)
        assert_true(ctfp_printer_event(printer, ctfp_reader_event(reader)));
    assert_true(ctfp_printer_finish(printer));
    assert_contains(text.data,
                    "{\"key\": [\"READ\"], \"count\": 2, \"time\": 3, \"time_apart\": 4}");
    ctfp_printer_free(printer);
    ctfp_reader_free(reader);
    blob_free(&text);
}

static uint64_t cycles_of(const struct ctfp_excerpt_line *line)
{
    uint64_t cycles;
    assert_true(ctfp_event_cycles(line->event, &cycles));
    return cycles;
}

static void findings_and_their_excerpts(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace();
    ctfp_assertions *assertions = ctfp_assertions_new(reader, 1);
    assert_true(ctfp_assert_never(assertions, "status != 0"));
    assert_true(ctfp_assert_expect(assertions, "op == READ"));
    assert_true(ctfp_assert_max_latency(assertions, &(struct ctfp_moment){true, 6, {0}}));
    const struct ctfp_finding *const *findings = ctfp_assertions_check(assertions, NULL, NULL);

    const struct ctfp_excerpt_line *const *lines = findings[0]->excerpt;
    assert_true(findings[0]->outcome == CTFP_VIOLATED && findings[0]->count == 1);
    assert_true(cycles_of(lines[0]) == 14 && !lines[0]->is_offender);
    assert_true(cycles_of(lines[1]) == 18 && lines[1]->is_offender && !lines[2]);
    assert_true(findings[1]->outcome == CTFP_PASSED && findings[1]->count == 2);
    lines = findings[2]->excerpt;
    assert_true(findings[2]->outcome == CTFP_VIOLATED && !findings[3]);
    assert_true(cycles_of(lines[1]) == 4 && cycles_of(lines[2]) == 11 && !lines[3]);

    assert_null(ctfp_assertions_check(assertions, NULL, NULL));
    assert_int_equal(ctfp_message_code(ctfp_reader_error(reader)), CTFP_BAD_CALL);
    ctfp_assertions_free(assertions);
    ctfp_reader_free(reader);
}

static void calls_out_of_turn_fail(void **state)
{
    (void)state;
    for (int call = 0; call < 3; call++) {
        ctfp_reader *reader = open_trace();
        assert_true(ctfp_reader_group(reader, by_op, 1, CTFP_WEIGHT_COUNT));
        assert_false(call == 0   ? ctfp_reader_select_where(reader, "op == READ")
                     : call == 1 ? ctfp_reader_group(reader, by_op, 1, CTFP_WEIGHT_COUNT)
                                 : ctfp_reader_set_symbols(reader, "firmware.elf", NULL, 0));
        assert_int_equal(ctfp_message_code(ctfp_reader_error(reader)), CTFP_BAD_CALL);
        ctfp_reader_free(reader);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_of_groups),
        cmocka_unit_test(a_printer_that_takes_one_event_at_a_time_has_them_too),
        cmocka_unit_test(findings_and_their_excerpts),
        cmocka_unit_test(calls_out_of_turn_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
