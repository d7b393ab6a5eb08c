/*
 * The calls of <ctfprobe/insert.h>.
 *
 * Yosys expands the macros and elaborates the design. The ports are added to that netlist, Yosys
 * writes it as Verilog, and the probe's instance is added as text, so that the probe keeps its own
 * source.
 */
#include "base/ascii.h"
#include "base/limits.h"
#include "base/reserved.h"
#include "gen/handle.h"
#include "insert/insertion.h"

struct job {
    ctfp_gen *gen;
    struct ctfp_insertion in;
};

static bool is_timescale(const char *text)
{
    struct ctfp_timescale timescale;
    return ctfp_read_timescale(text, &timescale) && ctfp_ends_with(text, "s") &&
           timescale.unit <= 0;
}

const char *ctfp_gen_check_insert_options(const struct ctfp_insert_options *design)
{
    const char *fault = ctfp_check_reserved(design->reserved, CTFP_COUNT(design->reserved));
    const char *end = design->top ? ctfp_insert_after_name(design->top) : NULL;
    int64_t start;
    if (fault)
        return fault;
    if (!end || *end || strchr(design->top, '$'))
        return "the top module's name must be made of letters, digits and underscores";
    if (!design->sources || !*design->sources)
        return "there are no sources";
    for (const char *const *parameter = design->parameters; parameter && *parameter; parameter++)
        if (!(end = ctfp_insert_after_name(*parameter)) || *end != '=' || !end[1])
            return "a parameter must be given as NAME=VALUE";
    if (design->timescale && !is_timescale(design->timescale))
        return "a timescale must be a unit and a precision, such as 1ns/1ps";
    if (design->start_time && !ctfp_read_femtoseconds(design->start_time, &start))
        return "the start time must be a number and a unit, such as 25ns";
    if (!design->displays && (design->scope || design->timescale || design->start_time ||
                              (design->displays_in && *design->displays_in) ||
                              (design->no_displays_in && *design->no_displays_in)))
        return "an option for displays is set, but displays are not asked for";
    return NULL;
}

static void read_design(struct ctfp_insertion *in)
{
    const char *fault = ctfp_gen_check_insert_options(in->options);
    if (fault)
        ctfp_gen_fail(in->design, ctfp_whole_file(NULL), NULL, "%s", fault);
    ctfp_read_timescale(in->options->timescale ? in->options->timescale : "1ns/1ns",
                        &in->timescale);
    ctfp_insert_read_design(in);
}

/* A forgotten source looks the same, so they are named. */
static void report_black_boxes(struct ctfp_insertion *in, struct ctfp_page *report)
{
    bool has_any = false;
    for (size_t i = 0; i < in->netlist->instance_count; i++) {
        const struct ctfp_module *module = in->netlist->instances[i]->module;
        for (size_t k = 0; k < module->cell_count; k++) {
            const struct ctfp_netlist_cell *cell = module->cells[k];
            bool is_box = cell->module ? cell->module->is_black_box : ctfp_is_public(cell->type);
            if (!is_box || ctfp_map_add(&in->names, in->arena, report, cell->type, in))
                continue;
            ctfp_print(report, "%s %s",
                       has_any ? "," : "Your tools must supply these black boxes:", cell->type);
            has_any = true;
        }
    }
    ctfp_print(report, "%s", has_any ? ".\n" : "");
}

static const char *make_report(struct ctfp_insertion *in)
{
    struct ctfp_page report = {.arena = in->arena};
    const char *top = in->options->top;
    ctfp_print(&report, "%s.v takes the place of the sources.\n", top);
    report_black_boxes(in, &report);
    if (in->options->displays)
        ctfp_print(&report,
                   "%zu event%s from $display and the like; %zu statement%s not carried.\n",
                   in->carried, in->carried == 1 ? " comes" : "s come", in->left_behind,
                   in->left_behind == 1 ? " is" : "s are");
    ctfp_gen_report_pins(in->design, &report,
                         ctfp_format(in->arena, "The module %s gains these ports:\n", top));
    ctfp_gen_print_report(in->design, &report);
    return report.text;
}

/* The probe's modules join the design's in one file. */
static void replace_outputs(struct ctfp_insertion *in)
{
    struct ctfp_design *design = in->design;
    struct ctfp_page verilog = {.arena = in->arena};
    ctfp_insert_write_design(in, &verilog);
    const struct ctfp_tsdl_file *files = design->outputs;
    size_t count = design->output_count;
    design->outputs = NULL;
    design->output_count = 0;
    for (const struct ctfp_tsdl_file *file = files; file < files + count; file++) {
        if (ctfp_gen_is_verilog(file->name))
            ctfp_print(&verilog, "\n%.*s", (int)file->size, (const char *)file->bytes);
        else if (!ctfp_ends_with(file->name, ".vh"))
            *CTFP_PUSH(in->arena, design->outputs, design->output_count) = *file;
    }
    *CTFP_PUSH(in->arena, design->outputs, design->output_count) =
        (struct ctfp_tsdl_file){ctfp_arena_join(in->arena, in->options->top, ".v", ""),
                                (const uint8_t *)verilog.text, verilog.size};
    ctfp_gen_add_file_list(design, in->options->top);
}

/* With what only the design can tell: the widths of buses, and the events of --displays. */
static void parse_again(struct ctfp_insertion *in, const struct ctfp_tsdl_file *file)
{
    struct ctfp_design *design = in->design;
    const char *text = in->options->displays ? ctfp_insert_displays(in) : "env {};";
    struct ctfp_tsdl_file appendix = {CTFP_APPENDIX, (const uint8_t *)text, strlen(text)};
    ctfp_insert_measure_buses(in);
    design->events.appendix = &appendix;
    ctfp_gen_parse_events(design, file, NULL);
    design->events.appendix = NULL;
    if (design->events.count == 0)
        ctfp_gen_fail(design, ctfp_whole_file(file->name), NULL,
                      "there are no events here, and the design has no clocked $display to carry");
    if (design->events.count > CTFP_MOST_EVENTS && in->carried)
        ctfp_gen_fail(design, ctfp_whole_file(NULL),
                      "choose some with --displays-in or --no-displays-in",
                      "that makes %zu events, and a probe can have %d", design->events.count,
                      CTFP_MOST_EVENTS);
}

static void insert(void *context)
{
    struct job *job = context;
    struct ctfp_insertion *in = &job->in;
    struct ctfp_design *design = in->design;
    if (ctfp_gen_is_verilog(job->gen->input) || ctfp_is_systemverilog(job->gen->input))
        ctfp_gen_fail(design, ctfp_whole_file(job->gen->input),
                      "name the events file before the sources",
                      "this is Verilog, and not an events file");
    struct ctfp_tsdl_file file = ctfp_gen_must_load(design, job->gen->input);
    design->events.may_be_empty = in->options->displays;
    ctfp_gen_parse_events(design, &file, &design->listener);
    if (!design->events.probe)
        ctfp_gen_refuse_no_probe(design, ctfp_whole_file(file.name));

    read_design(in);
    ctfp_insert_take_prints(in);
    parse_again(in, &file);
    ctfp_gen_build(design);
    ctfp_insert_bind(in);
    ctfp_insert_note_dropped(in);
    replace_outputs(in);
    job->gen->report = make_report(in);
}

static void list_signals(void *context)
{
    struct job *job = context;
    struct ctfp_page page = {.arena = job->in.arena};
    read_design(&job->in);
    ctfp_insert_list_signals(&job->in, &page);
    job->gen->report = page.text;
}

static struct job job_for(ctfp_gen *gen, const struct ctfp_insert_options *options)
{
    struct ctfp_arena *arena = &gen->design.arena;
    return (struct job){gen, {&gen->design, arena, options, .declarations = {.arena = arena}}};
}

bool ctfp_gen_insert(ctfp_gen *gen, const char *path, const struct ctfp_gen_options *options,
                     const struct ctfp_insert_options *design)
{
    struct job job = job_for(gen, design);
    bool is_done = ctfp_gen_run(gen, path, options, insert, &job);
    ctfp_insert_remove_folder(&job.in);
    return is_done;
}

const char *ctfp_gen_list_signals(ctfp_gen *gen, const struct ctfp_insert_options *design)
{
    struct job job = job_for(gen, design);
    bool is_done = ctfp_gen_attempt(gen, list_signals, &job);
    ctfp_insert_remove_folder(&job.in);
    return is_done ? gen->report : NULL;
}
