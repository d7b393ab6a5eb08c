/* What a binding needs: the schema, handles, cursors, codes, figures and Arrow's tables. */
#include <errno.h>

#include "producer.h"
#include "reading.h"

/* Two of `a`, and one of `b` between them. The second has bad UTF-8, and the other option. */
static ctfp_reader *open_trace(void)
{
    const char *folder = fresh_folder();
    struct blob metadata = {0}, stream = {0};
    blob_print(
        &metadata,
        "typealias integer { size = 8; } := u8; trace { byte_order = le; };"
        "env { board = \"arty\"; slot = 3; }; clock { name = sys; freq = 1000; offset_s = 2; };"
        "stream { event.header := struct { u8 id;"
        "    integer { size = 8; map = clock.sys.value; } timestamp; }; };"
        "event { name = a; id = 4; fields := struct { enum : u8 { x, y = 1 ... 5 } op;"
        "    integer { size = 16; signed = true; base = 16; } run; string s; u8 n;"
        "    struct { u8 v; } list[n]; variant <op> { u8 x; integer { size = 72; } y; } w; }; };"
        "event { name = b; id = 5; fields := struct { u8 n; }; };");
    blob_add_hex(&stream, "040a 00 feff 686900 02 0708 09   050c 63"
                          "0414 03 0500 ff00 00 010203040506070809");
    blob_save(&metadata, folder, "metadata");
    blob_save(&stream, folder, "stream");
    blob_free(&metadata);
    blob_free(&stream);
    ctfp_reader *reader = ctfp_reader_new();
    ctfp_reader_set_saved_as(reader, CTFP_SAVED_RAW);
    assert_true(ctfp_reader_add_input(reader, folder));
    return reader;
}

static void the_schema_before_any_event(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace();
    const ctfp_class *a = ctfp_reader_class(reader, 0);
    assert_null(ctfp_reader_class(reader, 2));
    assert_true(ctfp_class_id(a) == 4 && ctfp_class_stream(a) == 0);
    const char *text;
    int64_t number;
    assert_string_equal(ctfp_class_env(a, 0, &text, &number), "board");
    assert_string_equal(text, "arty");
    assert_true(ctfp_class_env(a, 1, &text, &number) && !text && number == 3);
    assert_null(ctfp_class_env(a, 2, &text, &number));

    struct ctfp_time offset;
    assert_string_equal(ctfp_clock_name(ctfp_class_clock(a)), "sys");
    assert_int_equal(ctfp_clock_frequency(ctfp_class_clock(a)), 1000);
    assert_true(!ctfp_clock_offset(ctfp_class_clock(a), &offset) && offset.seconds == 2);

    const ctfp_field *payload = ctfp_class_scope(a, CTFP_SCOPE_PAYLOAD);
    const ctfp_field *run = ctfp_field_child(payload, 1), *list = ctfp_field_child(payload, 4);
    uint64_t low, high;
    assert_string_equal(ctfp_field_range(ctfp_field_child(payload, 0), 1, &low, &high), "y");
    assert_true(low == 1 && high == 5 && !ctfp_field_range(run, 0, &low, &high));
    assert_string_equal(ctfp_field_name(run), "run");
    assert_true(ctfp_field_value_kind(run) == CTFP_VALUE_SIGNED && ctfp_field_bits(run) == 16);
    assert_true(ctfp_field_base(run) == 16 && !ctfp_field_length(list, &low));
    assert_int_equal(ctfp_field_value_kind(ctfp_field_child(list, 0)), CTFP_VALUE_STRUCT);
    assert_null(ctfp_field_child(payload, 6));
    ctfp_reader_free(reader);
}

static void a_wrong_filter_ends_only_its_cursor(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace();
    ctfp_reader *wrong = ctfp_reader_cursor(reader);
    assert_false(ctfp_reader_select_where(wrong, "nn > 1"));
    assert_int_equal(ctfp_message_code(ctfp_reader_error(wrong)), CTFP_BAD_FILTER);
    ctfp_reader_free(wrong);

    ctfp_reader *cursor = ctfp_reader_cursor(reader);
    const ctfp_handle *second = ctfp_reader_handle(reader, "list[1].v");
    assert_null(ctfp_reader_handle(reader, "nn"));
    assert_true(ctfp_reader_select_where(cursor, "n > 1"));
    assert_int_equal(ctfp_reader_next(cursor), CTFP_EVENT);
    assert_int_equal(ctfp_value_unsigned(ctfp_event_field(ctfp_reader_event(cursor), second)), 8);
    assert_int_equal(ctfp_reader_next(cursor), CTFP_EVENT);
    assert_int_equal(ctfp_value_kind(ctfp_event_field(ctfp_reader_event(cursor), second)),
                     CTFP_VALUE_NONE);
    assert_int_equal(ctfp_reader_next(cursor), CTFP_END);
    assert_false(ctfp_reader_add_input(cursor, "."));
    assert_int_equal(ctfp_message_code(ctfp_reader_error(cursor)), CTFP_BAD_CALL);
    ctfp_reader_free(cursor);
    assert_int_equal(ctfp_reader_next(reader), CTFP_EVENT);
    ctfp_reader_free(reader);
}

static void codes_of_missing_files_and_wrong_metadata(void **state)
{
    (void)state;
    const char *folder = fresh_folder();
    ctfp_reader *reader = ctfp_reader_new();
    assert_false(ctfp_reader_add_input(reader, "no such trace"));
    assert_int_equal(ctfp_message_code(ctfp_reader_error(reader)), CTFP_SYSTEM_ERROR);
    assert_int_equal(ctfp_message_errno(ctfp_reader_error(reader)), ENOENT);
    ctfp_reader_free(reader);
    blob_save(&(struct blob){"trace {", 7}, folder, "metadata");
    assert_false(ctfp_reader_add_input(reader = ctfp_reader_new(), folder));
    assert_int_equal(ctfp_message_code(ctfp_reader_error(reader)), CTFP_BAD_METADATA);
    ctfp_reader_free(reader);
}

static void figures_of_fields_and_pairs(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace();
    assert_true(ctfp_reader_pair(reader, "a,b", CTFP_PAIR_LATEST));
    struct ctfp_statistics *all = ctfp_reader_statistics(reader, NULL, NULL);
    assert_true(all->events == 3 && all->classes[0]->count == 2 && !all->classes[2]);
    assert_float_equal(all->seconds, 0.01, 1e-9);
    const struct ctfp_field_figures *const *fields = all->classes[0]->fields;
    assert_true(fields[0]->label_counts[1] == 1 && !fields[0]->labels[2]);
    assert_true(ctfp_value_signed(fields[1]->least) == -2 && fields[1]->mean == 1.5);
    assert_int_equal(ctfp_value_unsigned(fields[2]->most), 2);
    const struct ctfp_pair_figures *pair = all->pairs[0];
    assert_true(pair->count == 1 && pair->unanswered == 1 && pair->units_per_second == 1000);
    assert_int_equal(ctfp_pair_percentile(pair, 500), 2);
    ctfp_statistics_free(all);
    ctfp_reader_free(reader);
}

static void a_table_that_outlasts_its_reader(void **state)
{
    (void)state;
    ctfp_reader *reader = open_trace(), *cursor = ctfp_reader_cursor(reader);
    struct ArrowArrayStream stream;
    struct ArrowSchema schema = {0};
    struct ArrowArray rows = {0}, end = {0};
    assert_false(ctfp_reader_arrow(cursor, "c", NULL, NULL, &stream));
    assert_true(ctfp_reader_arrow(reader, "a", NULL, NULL, &stream));
    assert_int_equal(stream.get_schema(&stream, &schema), 0);
    assert_int_equal(stream.get_next(&stream, &rows), 0);
    assert_int_equal(stream.get_next(&stream, &end), 0);
    assert_true(!end.release && rows.length == 2);
    stream.release(&stream);
    ctfp_reader_free(cursor);
    ctfp_reader_free(reader);

    struct blob columns = {0};
    for (int64_t i = 0; i < schema.n_children; i++)
        blob_print(&columns, "%s %s,", schema.children[i]->name, schema.children[i]->format);
    assert_string_equal(
        columns.data,
        "cycles L,ns l,run I,op C,op.label i,fields.run s,s u,n C,list +l,w.x C,w.y w:9,");
    struct ArrowArray **column = rows.children;
    assert_memory_equal(column[1]->buffers[1], ((int64_t[]){2010000000, 2020000000}), 16);
    assert_memory_equal(column[5]->buffers[1], ((int16_t[]){-2, 5}), 4);
    assert_memory_equal(column[6]->buffers[1], ((int32_t[]){0, 2, 5}), 12);
    assert_memory_equal(column[6]->buffers[2], "hi\xef\xbf\xbd", 5);
    assert_memory_equal(column[8]->buffers[1], ((int32_t[]){0, 2, 2}), 12);
    assert_memory_equal(column[8]->children[0]->children[0]->buffers[1], "\7\10", 2);
    assert_true(column[10]->null_count == 1 && *(const uint8_t *)column[10]->buffers[0] == 2);
    assert_memory_equal((const char *)column[10]->buffers[1] + 9, "\1\2\3\4\5\6\7\10\11", 9);
    blob_free(&columns);
    rows.release(&rows);
    schema.release(&schema);
}

static int64_t read_zeros(void *furthest, void *bytes, size_t size, uint64_t offset)
{
    size = offset < 64 << 20 ? size : 0;
    memset(bytes, 0, size);
    *(uint64_t *)furthest = offset > *(uint64_t *)furthest ? offset : *(uint64_t *)furthest;
    return (int64_t)size;
}

static void cancel(void *reader, uint64_t done, uint64_t total)
{
    (void)done, (void)total;
    ctfp_reader_cancel(reader, "enough");
}

static void a_handler_cancels_the_search_for_a_first_packet(void **state)
{
    (void)state;
    const char *folder = fresh_folder();
    struct producer producer = start_producer(usual_layout(1), 1);
    struct blob text = producer_metadata(&producer);
    blob_save(&text, folder, "other");
    blob_free(&text);
    free_producer(&producer);
    blob_print(&text, "%s/other", folder);

    ctfp_reader *reader = ctfp_reader_new();
    uint64_t furthest = 0;
    struct ctfp_input input = {&furthest, .read_at = read_zeros, .size = 64 << 20};
    ctfp_reader_on_progress(reader, cancel, reader);
    assert_true(ctfp_reader_set_metadata(reader, &(const char *){(const char *)text.data}, 1));
    assert_false(ctfp_reader_add_callbacks(reader, "zeros", &input));
    assert_string_equal(ctfp_message_cause(ctfp_reader_error(reader)), "enough");
    assert_in_range(furthest, 0, 8 << 20);
    ctfp_reader_free(reader);
    blob_free(&text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_schema_before_any_event),
        cmocka_unit_test(a_wrong_filter_ends_only_its_cursor),
        cmocka_unit_test(codes_of_missing_files_and_wrong_metadata),
        cmocka_unit_test(figures_of_fields_and_pairs),
        cmocka_unit_test(a_handler_cancels_the_search_for_a_first_packet),
        cmocka_unit_test(a_table_that_outlasts_its_reader),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
