/* The vcd format: for each event class a strobe, a count and a signal for each field. */
#include <errno.h>
#include <inttypes.h>
#include <math.h>

#include "base/page.h"
#include "output/digits.h"
#include "output/vcd_signals.h"
#include "query/columns.h"

enum {
    SHOWN_ELEMENTS = 64,
    STRING_CHARACTERS = 64,
    MOST_CHARACTERS = 512,
    COUNT_BITS = 32
};

#define FINEST_UNIT  UINT64_C(1000000000000000) /* ticks a second */
#define ROUNDED_UNIT UINT64_C(1000000000000)

/* A wire that goes high, and comes down by itself. */
struct pulse {
    struct ctfp_signal signal;
    bool is_high;
    uint64_t fall;
    struct pulse *next; /* that is high */
    struct group *ends; /* whose values end when it falls; or NULL */
};

struct trace_field {
    struct ctfp_path path;
    struct ctfp_signal value, label;
};

struct strobe {
    struct pulse fire;
    struct ctfp_signal count_signal;
    uint64_t count;
};

/* The signals of an event class in one instance of one recording. */
struct group {
    struct group *next; /* of another instance or recording */
    uint64_t instance;
    size_t recording;
    bool is_claimed; /* by that instance; else the first to come has it */
    struct strobe *strobe;
    bool is_borrowed; /* from the same class in an earlier run */
    bool has_values;
    uint64_t lost_until;
    const struct ctfp_column *columns;
    struct trace_field *fields;
    size_t field_count;
};

/* Its body is the values of its fields. */
struct class
{
    struct ctfp_body body;
    struct group *groups;
    uint64_t ticks_per_cycle; /* 0 unless it is a whole number */
    uint64_t strobe_ticks;
};

struct vcd {
    uint64_t unit; /* ticks a second */
    int64_t origin;
    struct group **groups; /* by class index */
    struct pulse lost, salvaged, late;
    struct ctfp_signal run_signal, dropped_signal, at_least_signal;
    uint64_t dropped;
    uint64_t left_out; /* events of instances that have no signals */

    struct pulse *high;
    unsigned run;
    uint64_t run_start; /* in ticks, like all times here */
    uint64_t now;
    uint64_t high_ticks; /* what the last eight digits of `now` leave out; 0 if nothing */
    char high_digits[32];
    size_t high_length;
};

/* The coarsest that holds every half cycle exactly. */
static uint64_t choose_unit(const struct ctfp_catalog *catalog)
{
    uint64_t unit = CTFP_NS_PER_SECOND;
    for (size_t i = 0; i < catalog->count; i++) {
        const struct ctfp_clock *clock = catalog->classes[i]->stream->clock;
        while (clock && unit <= FINEST_UNIT && unit / 2 % clock->frequency)
            unit *= 10;
    }
    return unit <= FINEST_UNIT ? unit : ROUNDED_UNIT;
}

static void out_timescale(struct ctfp_out *out, uint64_t unit)
{
    static const char *const scales[] = {"1ns", "100ps", "10ps", "1ps", "100fs", "10fs", "1fs"};
    size_t index = 0;
    for (; unit > CTFP_NS_PER_SECOND; unit /= 10)
        index++;
    ctfp_out_print(out, "$timescale %s $end\n", scales[index]);
}

static unsigned characters_in(const struct ctfp_field *field)
{
    uint64_t count = field->kind == CTFP_TEXT && !field->key ? field->length : STRING_CHARACTERS;
    if (field->enumeration) {
        count = 1;
        for (size_t i = 0; i < field->enumeration->label_count; i++)
            count = CTFP_MAX(count, strlen(field->enumeration->labels[i]));
    }
    return (unsigned)CTFP_MAX(1, CTFP_MIN(count, MOST_CHARACTERS));
}

static bool has_label_signal(const struct ctfp_field *field)
{
    return field->enumeration && field->form == CTFP_FORM_PLAIN;
}

static struct trace_field declare_field(struct ctfp_signals *signals,
                                        const struct ctfp_column *column)
{
    const struct ctfp_field *field = column->path.field;
    struct trace_field traced = {.path = column->path};
    if (field->kind == CTFP_FLOAT)
        traced.value = ctfp_vcd_declare(signals, "real", 0, column->name);
    else if (field->kind == CTFP_INTEGER)
        traced.value = ctfp_vcd_declare(signals, field->is_signed ? "integer" : "wire", field->bits,
                                        column->name);
    else
        traced.value = ctfp_vcd_declare(signals, "wire", characters_in(field) * 8, column->name);
    if (has_label_signal(field))
        traced.label =
            ctfp_vcd_declare(signals, "wire", characters_in(field) * 8,
                             ctfp_arena_join(&signals->print->arena, column->name, "_label", ""));
    return traced;
}

/* The fields go first, so that it is they that keep a name like "count". */
static void declare_group(struct ctfp_signals *signals, struct group *group, const char *name)
{
    ctfp_vcd_open_scope(signals, name);
    for (size_t i = 0; i < group->field_count; i++)
        group->fields[i] = declare_field(signals, &group->columns[i]);
    group->strobe = CTFP_NEW(&signals->print->arena, struct strobe);
    group->strobe->fire.signal = ctfp_vcd_declare(signals, "wire", 1, "fire");
    group->strobe->count_signal = ctfp_vcd_declare(signals, "wire", COUNT_BITS, "fire_count");
    ctfp_vcd_close_scope(signals);
}

static bool takes_same_signals(const struct ctfp_column *one, const struct ctfp_column *other)
{
    const struct ctfp_field *a = one->path.field, *b = other->path.field;
    return strcmp(one->name, other->name) == 0 && a->kind == b->kind && a->bits == b->bits &&
           a->is_signed == b->is_signed && has_label_signal(a) == has_label_signal(b) &&
           characters_in(a) == characters_in(b);
}

static bool borrow_group(struct group *group, const struct group *earlier)
{
    if (earlier->field_count != group->field_count)
        return false;
    for (size_t i = 0; i < group->field_count; i++) {
        if (!takes_same_signals(&group->columns[i], &earlier->columns[i]))
            return false;
        group->fields[i] = earlier->fields[i];
        group->fields[i].path = group->columns[i].path;
    }
    group->strobe = earlier->strobe;
    group->is_borrowed = true;
    return true;
}

/* Each run of a capture has its own metadata, but its events go on along the same signals. */
static void add_group(struct ctfp_signals *signals, struct ctfp_map *known, struct group *group,
                      const struct ctfp_event_class *class, bool names_instance)
{
    struct ctfp_arena *arena = &signals->print->arena;
    struct ctfp_columns columns = ctfp_columns_of(arena, class, SHOWN_ELEMENTS);
    group->columns = columns.items;
    group->field_count = columns.count;
    group->fields = ctfp_arena_alloc(arena, columns.count, sizeof *group->fields);

    const struct ctfp_model *model = class->stream->model;
    const char *name =
        names_instance ? ctfp_format(arena, "%s_instance_%" PRIu64, class->name, group->instance)
                       : class->name;
    const char *key = ctfp_format(arena, "%zu %" PRIu64 " %" PRIu64 " %s", group->recording,
                                  class->stream->id, class->id, name);
    const struct group *earlier =
        ctfp_map_add(known, arena, model->first_run ? model->first_run : model, key, group);
    if (!earlier || !borrow_group(group, earlier))
        declare_group(signals, group, name);
}

/* Where the instance's group is linked, or would be. */
static struct group **group_link(const struct vcd *vcd, size_t class, uint64_t instance,
                                 size_t recording)
{
    struct group **link = &vcd->groups[class];
    while (*link && (*link)->is_claimed &&
           ((*link)->instance != instance || (*link)->recording != recording))
        link = &(*link)->next;
    return link;
}

static void add_groups(struct ctfp_signals *signals, struct ctfp_map *known,
                       const struct ctfp_event_class *class, bool has_instances)
{
    struct ctfp_print *print = signals->print;
    struct vcd *vcd = print->state;
    for (size_t i = 0; i < print->stream_count; i++) {
        uint64_t instance = print->streams[i].instance;
        size_t recording = print->streams[i].recording;
        if (print->streams[i].stream != class->stream)
            continue;
        struct group **link = group_link(vcd, class->index, instance, recording);
        if (*link)
            continue;
        *link = CTFP_NEW(&print->arena, struct group);
        **link = (struct group){.instance = instance, .recording = recording, .is_claimed = true};
        add_group(signals, known, *link, class, has_instances && instance);
    }
    if (!vcd->groups[class->index]) {
        vcd->groups[class->index] = CTFP_NEW(&print->arena, struct group);
        add_group(signals, known, vcd->groups[class->index], class, false);
    }
}

static void out_unknown_fields(struct ctfp_out *out, struct group *group)
{
    for (size_t i = 0; i < group->field_count; i++) {
        if (group->has_values && group->fields[i].path.field->kind == CTFP_FLOAT)
            ctfp_vcd_set_real(out, &group->fields[i].value, NAN);
        ctfp_vcd_set_unknown(out, &group->fields[i].value);
        ctfp_vcd_set_unknown(out, &group->fields[i].label);
    }
    group->has_values = false;
}

static void out_first_values(struct ctfp_print *print)
{
    const struct vcd *vcd = print->state;
    struct ctfp_out *out = &print->out;
    const struct ctfp_signal *zeros[] = {&vcd->lost.signal, &vcd->salvaged.signal,
                                         &vcd->late.signal, &vcd->dropped_signal};
    ctfp_out_text(out, "#0\n$dumpvars\n");
    for (size_t i = 0; i < CTFP_COUNT(zeros); i++)
        ctfp_vcd_set(out, zeros[i], 0);
    if (vcd->at_least_signal.bits)
        ctfp_vcd_set(out, &vcd->at_least_signal, 0);
    ctfp_vcd_set_unknown(out, &vcd->run_signal);
    for (size_t i = 0; i < print->catalog->count; i++) {
        for (struct group *group = vcd->groups[i]; group; group = group->next) {
            if (group->is_borrowed)
                continue;
            ctfp_vcd_set(out, &group->strobe->fire.signal, 0);
            ctfp_vcd_set(out, &group->strobe->count_signal, 0);
            out_unknown_fields(out, group);
        }
    }
    ctfp_out_text(out, "$end\n");
}

static bool can_lose_count(const struct ctfp_catalog *catalog)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (ctfp_can_lose_count(catalog->classes[i]->stream))
            return true;
    return false;
}

static void begin(struct ctfp_print *print)
{
    struct vcd *vcd = print->state;
    const struct ctfp_catalog *catalog = print->catalog;
    vcd->unit = choose_unit(catalog);
    vcd->origin = ctfp_catalog_origin(catalog);
    vcd->groups = ctfp_arena_alloc(&print->arena, catalog->count, sizeof(struct group *));
    ctfp_out_print(&print->out,
                   "$version ctfprobe $end\n$comment Time 0 is %" PRId64
                   " s after the clock's origin. $end\n",
                   vcd->origin);
    out_timescale(&print->out, vcd->unit);

    struct ctfp_signals signals = {.print = print};
    ctfp_out_text(&print->out, "$scope module trace $end\n");
    vcd->lost.signal = ctfp_vcd_declare(&signals, "wire", 1, "lost");
    vcd->dropped_signal = ctfp_vcd_declare(&signals, "wire", 64, "dropped_events");
    if (can_lose_count(catalog))
        vcd->at_least_signal = ctfp_vcd_declare(&signals, "wire", 1, "dropped_at_least");
    vcd->salvaged.signal = ctfp_vcd_declare(&signals, "wire", 1, "salvaged");
    vcd->late.signal = ctfp_vcd_declare(&signals, "wire", 1, "out_of_order");
    vcd->run_signal = ctfp_vcd_declare(&signals, "wire", 32, "run");
    bool has_instances = false;
    for (size_t i = 0; i < print->stream_count; i++)
        has_instances |= print->streams[i].instance != print->streams[0].instance;
    struct ctfp_map known = {0};
    for (size_t i = 0; i < catalog->count; i++)
        if (ctfp_may_appear(catalog, i))
            add_groups(&signals, &known, catalog->classes[i], has_instances);
    ctfp_out_text(&print->out, "$upscope $end\n$enddefinitions $end\n");
    out_first_values(print);
}

CTFP_INLINE void out_now(struct ctfp_print *print, uint64_t time)
{
    struct vcd *vcd = print->state;
    if (time <= vcd->now)
        return;
    vcd->now = time;
    char *at = ctfp_out_room(&print->out);
    if (CTFP_UNLIKELY(time - vcd->high_ticks >= CTFP_TEN_TO_8)) {
        vcd->high_ticks = time - time % CTFP_TEN_TO_8;
        char *end = ctfp_put_unsigned(CTFP_PUT(vcd->high_digits, "#"), time / CTFP_TEN_TO_8);
        vcd->high_length = (size_t)(end - vcd->high_digits);
    }
    uint32_t low = (uint32_t)(time - vcd->high_ticks);
    at = CTFP_UNLIKELY(!vcd->high_ticks)
             ? ctfp_put_up_to_eight(CTFP_PUT(at, "#"), low)
             : ctfp_put_eight((char *)memcpy(at, vcd->high_digits, 16) + vcd->high_length, low);
    print->out.at = CTFP_PUT(at, "\n");
}

/* Lowers each pulse that is due by `time`, in order. */
CTFP_INLINE void lower_until(struct ctfp_print *print, uint64_t time)
{
    struct vcd *vcd = print->state;
    while (vcd->high && vcd->high->fall <= time) {
        struct pulse *pulse = vcd->high;
        vcd->high = pulse->next;
        pulse->is_high = false;
        out_now(print, pulse->fall);
        ctfp_vcd_set_wire(&print->out, &pulse->signal, 0);
        if (pulse->ends)
            out_unknown_fields(&print->out, pulse->ends);
    }
}

CTFP_INLINE void raise_until(struct ctfp_print *print, struct pulse *pulse, uint64_t fall)
{
    struct vcd *vcd = print->state;
    struct pulse **link = &vcd->high;
    if (pulse->is_high) {
        while (*link && *link != pulse)
            link = &(*link)->next;
        *link = pulse->next;
        fall = CTFP_MAX(fall, pulse->fall);
    } else {
        ctfp_vcd_set_wire(&print->out, &pulse->signal, 1);
    }
    for (link = &vcd->high; *link && (*link)->fall < fall;)
        link = &(*link)->next;
    pulse->is_high = true;
    pulse->fall = fall;
    pulse->next = *link;
    pulse->ends = NULL;
    *link = pulse;
}

/* Viewers count time in 63 bits. */
CTFP_INLINE uint64_t ticks_at(struct ctfp_print *print, int64_t seconds, uint64_t fraction)
{
    const struct vcd *vcd = print->state;
    uint64_t ticks;
    if (__builtin_mul_overflow((uint64_t)seconds - (uint64_t)vcd->origin, vcd->unit, &ticks) ||
        __builtin_add_overflow(ticks, vcd->run_start + fraction, &ticks) ||
        ticks > INT64_MAX - 2 * vcd->unit) {
        print->out.error = EOVERFLOW;
        return vcd->now;
    }
    return ticks;
}

CTFP_INLINE void move_to(struct ctfp_print *print, uint64_t time)
{
    lower_until(print, time);
    out_now(print, time);
}

/* Its values are stale from now on, or from the end of its strobe, until an event after `until`. */
static void spoil(struct ctfp_print *print, struct group *group, uint64_t until)
{
    group->lost_until = CTFP_MAX(group->lost_until, until);
    if (group->has_values && group->strobe->fire.is_high)
        group->strobe->fire.ends = group;
    else if (group->has_values)
        out_unknown_fields(&print->out, group);
}

/* Time cannot go back in a VCD file, so a run starts where the last one ended. */
static void enter_run(struct ctfp_print *print, unsigned run)
{
    struct vcd *vcd = print->state;
    if (run == vcd->run)
        return;
    lower_until(print, UINT64_MAX);
    for (size_t i = 0; i < print->catalog->count; i++)
        for (struct group *group = vcd->groups[i]; group; group = group->next)
            spoil(print, group, 0);
    vcd->run = run;
    vcd->run_start = vcd->now;
    ctfp_vcd_set(&print->out, &vcd->run_signal, run);
}

/* Its signal is as wide as the longest label, up to the limit. */
static void print_label(struct ctfp_out *out, const struct ctfp_field *field,
                        const uint64_t *values)
{
    size_t index = values ? ctfp_field_label(field, values, 0) : CTFP_NO_INDEX;
    const char *label = index == CTFP_NO_INDEX ? "" : field->enumeration->labels[index];
    ctfp_vcd_out_text(out, (struct ctfp_text){label, strlen(label)}, MOST_CHARACTERS * 8);
}

static void out_field(struct ctfp_out *out, const struct trace_field *traced,
                      const uint64_t *values)
{
    const struct ctfp_field *field = traced->path.field;
    if (!values)
        ctfp_vcd_set_unknown(out, &traced->value);
    else if (field->kind == CTFP_FLOAT)
        ctfp_vcd_set_real(out, &traced->value, ctfp_float_to_double(field, values));
    else if (field->kind == CTFP_INTEGER && field->bits <= 64)
        ctfp_vcd_set(out, &traced->value, *values);
    else if (field->kind == CTFP_INTEGER)
        ctfp_vcd_set_bits(out, &traced->value, values);
    else
        ctfp_vcd_set_text(out, &traced->value, ctfp_text_load(values));
    if (has_label_signal(field)) {
        print_label(out, field, values);
        out->at = ctfp_vcd_put_code(ctfp_out_room(out), &traced->label);
    }
}

static void out_fields(struct ctfp_out *out, const struct group *group,
                       const struct ctfp_event *event)
{
    struct ctfp_trail trail;
    ctfp_trail_start(&trail);
    for (size_t i = 0; i < group->field_count; i++)
        out_field(out, &group->fields[i],
                  ctfp_path_follow_on(&group->fields[i].path, event, &trail));
}

static void print_body(struct ctfp_print *print, const struct ctfp_body *body,
                       const struct ctfp_event *event)
{
    out_fields(&print->out, ((const struct class *)body)->groups, event);
}

static void add_code(struct ctfp_builder *builder, const struct ctfp_signal *signal)
{
    char text[sizeof signal->code + 3];
    *ctfp_vcd_put_code(text, signal) = '\0';
    ctfp_add_text(builder, text);
}

/* NULL unless they are all integers at fixed places. */
static const struct ctfp_step *make_template(struct ctfp_arena *arena, const struct group *group)
{
    struct ctfp_builder builder = ctfp_template_start(arena, 0);
    for (size_t i = 0, offset = 0; i < group->field_count; i++) {
        const struct trace_field *traced = &group->fields[i];
        const struct ctfp_field *field = traced->path.field;
        if (field->kind != CTFP_INTEGER || field->bits > 64 || traced->path.offset > INT32_MAX)
            return NULL;
        ctfp_add_move(&builder, (int32_t)traced->path.offset - (int32_t)offset);
        offset = traced->path.offset + 1;
        ctfp_add_text(&builder, field->bits > 1 ? "b" : "");
        ctfp_add_binary(&builder, field);
        add_code(&builder, &traced->value);
        if (has_label_signal(field)) {
            ctfp_add_move(&builder, -1);
            ctfp_add_labelled(&builder, print_label, field);
            add_code(&builder, &traced->label);
        }
    }
    return ctfp_template_finish(&builder);
}

/* With several groups, only the reader's thread knows which has an event. */
static void *prepare(struct ctfp_print *print, const struct ctfp_event_class *event_class)
{
    const struct vcd *vcd = print->state;
    const struct ctfp_clock *clock = event_class->stream->clock;
    struct class *class = CTFP_NEW(&print->arena, struct class);
    class->groups = vcd->groups[event_class->index];
    class->body.needs_order = !class->groups || class->groups->next;
    class->body.steps =
        class->body.needs_order ? NULL : make_template(&print->arena, class->groups);
    class->ticks_per_cycle =
        clock && vcd->unit % clock->frequency == 0 ? vcd->unit / clock->frequency : 0;
    class->strobe_ticks = clock ? CTFP_MAX(vcd->unit / 2 / clock->frequency, 1) : 1;
    return class;
}

/* Events with no time are two ticks apart. */
CTFP_INLINE uint64_t ticks_of_event(struct ctfp_print *print, const struct class *class,
                                    const struct ctfp_clock *clock, uint64_t cycles)
{
    const struct vcd *vcd = print->state;
    struct ctfp_second *second = &print->second;
    if (CTFP_UNLIKELY(!class->ticks_per_cycle || !ctfp_second_has(second, clock, cycles))) {
        if (!clock)
            return vcd->now + 2;
        int64_t seconds;
        uint64_t fraction = ctfp_clock_fraction(clock, cycles, vcd->unit, &seconds);
        if (class->ticks_per_cycle)
            ctfp_second_start(second, clock, cycles);
        return ticks_at(print, seconds, fraction);
    }
    return ticks_at(print, second->seconds,
                    ctfp_second_part(second, cycles) * class->ticks_per_cycle);
}

CTFP_INLINE void print_event(struct ctfp_print *print, const struct class *class,
                             const struct ctfp_batch *batch, size_t index, const char *bodies)
{
    struct vcd *vcd = print->state;
    struct ctfp_out *out = &print->out;
    const struct ctfp_origin *origin = &batch->origin;
    const struct ctfp_record *record = &batch->records[index];
    struct group *group =
        *group_link(vcd, record->event->index, origin->stream_instance, origin->recording);
    if (CTFP_UNLIKELY(!group)) {
        vcd->left_out++;
        return;
    }
    if (CTFP_UNLIKELY(!group->is_claimed)) {
        group->instance = origin->stream_instance;
        group->recording = origin->recording;
        group->is_claimed = true;
    }
    if (CTFP_UNLIKELY(origin->run != vcd->run))
        enter_run(print, origin->run);

    uint64_t time = ticks_of_event(print, class, record->event->stream->clock, record->cycles);
    move_to(print, time);
    uint64_t fall = vcd->now + class->strobe_ticks;
    bool is_salvaged = !bodies && origin->trust == CTFP_SALVAGED;
    if (CTFP_UNLIKELY(time < vcd->now))
        raise_until(print, &vcd->late, fall);
    if (is_salvaged)
        raise_until(print, &vcd->salvaged, fall);

    /* A second event in one cycle gets an edge of its own, though it has no width. */
    struct strobe *strobe = group->strobe;
    if (CTFP_UNLIKELY(strobe->fire.is_high)) {
        ctfp_vcd_set_wire(out, &strobe->fire.signal, 0);
        ctfp_vcd_set_wire(out, &strobe->fire.signal, 1);
    }
    raise_until(print, &strobe->fire, fall);
    if (bodies) {
        out->at = ctfp_copy_body(out, ctfp_out_room(out), ctfp_record_body(bodies, record));
    } else {
        struct ctfp_event event = ctfp_batch_event(batch, index);
        if (class->body.steps)
            out->at = ctfp_template_put(out, out->at, class->body.steps, event.values);
        else
            out_fields(out, group, &event);
    }
    char *at =
        ctfp_put_significant_bits(CTFP_PUT(ctfp_out_room(out), "b"), ++strobe->count, COUNT_BITS);
    out->at = ctfp_vcd_put_code(at, &strobe->count_signal);
    group->has_values = true;
    if (CTFP_UNLIKELY(vcd->now < group->lost_until || is_salvaged))
        spoil(print, group, 0);
}

static uint64_t ticks_of_edge(struct ctfp_print *print, const struct ctfp_loss_edge *edge)
{
    const struct vcd *vcd = print->state;
    if (!edge->known)
        return vcd->now;
    return ticks_at(print, edge->time.seconds,
                    edge->time.nanoseconds * (vcd->unit / CTFP_NS_PER_SECOND));
}

static void print_loss(struct ctfp_print *print, const struct ctfp_loss *loss)
{
    struct vcd *vcd = print->state;
    enter_run(print, loss->run);
    uint64_t end = ticks_of_edge(print, &loss->end);
    move_to(print, ticks_of_edge(print, &loss->begin));
    raise_until(print, &vcd->lost, CTFP_MAX(end, vcd->now + 1));
    vcd->dropped += CTFP_MIN(loss->events, UINT64_MAX - vcd->dropped);
    ctfp_vcd_set(&print->out, &vcd->dropped_signal, vcd->dropped);
    if (loss->at_least && vcd->at_least_signal.bits)
        ctfp_vcd_set(&print->out, &vcd->at_least_signal, 1);
    for (size_t i = 0; i < print->catalog->count; i++) {
        const struct ctfp_stream_class *stream = print->catalog->classes[i]->stream;
        if (stream->id != loss->stream || !ctfp_loss_may_hide_events(loss, stream))
            continue;
        /* A loss does not say which recording it is of. */
        for (struct group *group = vcd->groups[i]; group; group = group->next)
            if (!group->is_claimed || group->instance == loss->stream_instance)
                spoil(print, group, end);
    }
}

static void finish(struct ctfp_print *print)
{
    const struct vcd *vcd = print->state;
    lower_until(print, UINT64_MAX);
    if (vcd->left_out)
        ctfp_tell(print->listener, CTFP_WARNING, ctfp_whole_file(NULL),
                  "name the stream's file itself as the input, or choose one with --where "
                  "'$instance == N'",
                  "left out %" PRIu64 " event%s of instances that showed too late to get signals",
                  vcd->left_out, CTFP_PLURAL(vcd->left_out));
}

CTFP_INLINE void print_events(struct ctfp_print *print, const struct ctfp_batch batch,
                              const char *bodies)
{
    for (size_t i = 0; i < batch.count && !print->out.error; i++) {
        const struct class *class = ctfp_prepared(print, batch.records[i].event);
        if (class)
            print_event(print, class, &batch, i, bodies);
    }
}

CTFP_PRINT_BATCH(print_batch, print_events)

const struct ctfp_format ctfp_vcd_format = {
    .name = "vcd",
    .state_size = sizeof(struct vcd),
    .has_bodies = true,
    .begin = begin,
    .prepare = prepare,
    .print = print_batch,
    .print_body = print_body,
    .loss = print_loss,
    .finish = finish,
};
