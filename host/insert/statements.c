/*
 * Finds the statements that only a simulator runs, and marks each or takes it out.
 *
 * Yosys keeps too little of a $display to print it again. So each is replaced by one that has only
 * a number and the arguments.
 */
#include "insert/insertion.h"

static const char printing_tasks[] =
    "$display $displayb $displayh $displayo $write $writeb $writeh "
    "$writeo $info $warning $error $fatal";
static const char *const other_tasks[] = {"$strobe",  "$monitor",    "$fdisplay",      "$fwrite",
                                          "$fstrobe", "$fmonitor",   "$fflush",        "$fclose",
                                          "$dump",    "$timeformat", "$printtimescale"};

enum {
    MOST_DEPTH = 2000 /* of statements within statements, `else if` among them */
};

struct marker {
    struct ctfp_insertion *in;
    struct ctfp_text_of_design *text;
    size_t module;
    bool is_initial, is_function;
    bool has_task_named_assert; /* which plain Verilog allows */
};

bool ctfp_is_severity_task(const char *task)
{
    return ctfp_tsdl_among(task, "$info $warning $error $fatal");
}

bool ctfp_is_ending_task(const char *task)
{
    return ctfp_tsdl_among(task, "$finish $stop");
}

static bool is(const struct ctfp_text_of_design *text, size_t at, const char *words)
{
    return at < text->token_count && ctfp_token_among(text->tokens[at].token, words);
}

/* Each of these returns the index after what it skips, or that of the end. */
static size_t skip_pair(const struct ctfp_text_of_design *text, size_t at, const char *opening,
                        const char *closing)
{
    size_t depth = 0;
    while (at + 1 < text->token_count) {
        depth += is(text, at, opening);
        depth -= depth && is(text, at, closing);
        at++;
        if (!depth)
            break;
    }
    return at;
}

size_t ctfp_skip_brackets(const struct ctfp_text_of_design *text, size_t at)
{
    return skip_pair(text, at, "( [ {", ") ] }");
}

static size_t skip_statement(const struct ctfp_text_of_design *text, size_t at, unsigned depth)
{
    while (at + 1 < text->token_count && depth < MOST_DEPTH) {
        if (is(text, at, "begin")) {
            at = skip_pair(text, at, "begin", "end");
            return is(text, at, ":") ? CTFP_MIN(at + 2, text->token_count - 1) : at;
        }
        if (is(text, at, "case casex casez"))
            return skip_pair(text, at, "case casex casez", "endcase");
        if (is(text, at, "if assert assume") && is(text, at + 1, "(")) {
            at = ctfp_skip_brackets(text, at + 1);
            if (!is(text, at, "else"))
                at = skip_statement(text, at, depth + 1);
            if (!is(text, at, "else"))
                return at;
        } else if (is(text, at, ";")) {
            return at + 1;
        }
        at = ctfp_skip_brackets(text, at);
    }
    return at;
}

static struct ctfp_statement *add_statement(struct marker *marker, size_t first, const char *task)
{
    struct ctfp_text_of_design *text = marker->text;
    const struct ctfp_source_token *token = &text->tokens[first];
    while (marker->module < text->module_count && text->modules[marker->module].end < first)
        marker->module++;
    struct ctfp_statement *statement = CTFP_NEW(marker->in->arena, struct ctfp_statement);
    *statement = (struct ctfp_statement){
        .task = task,
        .module = marker->module < text->module_count ? text->modules[marker->module].name : "",
        .place = {.file = token->file, .line = token->line},

        .is_assertion = is(text, first, "assert"),
        .timescale = token->timescale,
        .is_marked = marker->in->has_prints && !token->is_hidden && !marker->is_function,
    };
    if (token->is_hidden) {
        statement->fault = "translate_off hides it from synthesis";
        statement->hint = CTFP_HIDDEN_HINT;
    } else if (marker->is_function) {
        statement->fault = "it is in a function";
    }
    return *CTFP_PUSH(marker->in->arena, text->statements, text->statement_count) = statement;
}

/* For the newest statement. The name that Yosys gives `here` shows the scope. */
static const char *mark(struct marker *marker, const char *arguments)
{
    size_t number = marker->text->statement_count - 1;
    if (!marker->text->statements[number]->is_marked)
        return "begin end";
    return ctfp_format(marker->in->arena,
                       "begin : " CTFP_MARK "%zu reg ctfp_here; "
                       "$write(\"" CTFP_MARK "%zu%%d\", ctfp_here%s); end",
                       number, number, arguments);
}

static void replace(struct marker *marker, size_t first, size_t end, const char *replacement)
{
    for (size_t i = first; i < end; i++)
        if (!marker->text->tokens[i].is_directive)
            marker->text->tokens[i].replacement = i == first ? replacement : "";
}

static void append(struct marker *marker, size_t at, const char *text)
{
    struct ctfp_source_token *token = &marker->text->tokens[at];
    struct ctfp_arena *arena = marker->in->arena;
    token->replacement = ctfp_arena_join(
        arena, token->replacement ? token->replacement : ctfp_token_text(arena, token->token), " ",
        text);
}

static bool is_other_task(const char *task)
{
    for (size_t i = 0; i < CTFP_COUNT(other_tasks); i++)
        if (strncmp(task, other_tasks[i], strlen(other_tasks[i])) == 0)
            return true;
    return false;
}

static size_t mark_task(struct marker *marker, size_t at)
{
    const struct ctfp_text_of_design *text = marker->text;
    const char *task = ctfp_token_text(marker->in->arena, text->tokens[at].token);
    bool prints = ctfp_tsdl_among(task, printing_tasks);
    /* Yosys obeys one in an initial block, with which modules refuse bad parameters. */
    bool ends = ctfp_is_ending_task(task) && !marker->is_initial;
    size_t last = is(text, at + 1, "(") ? ctfp_skip_brackets(text, at + 1) : at + 1;
    if ((!prints && !ends && !is_other_task(task)) || !is(text, last, ";"))
        return at + 1;

    struct ctfp_statement *statement = add_statement(marker, at, task);
    const char *arguments = "";
    if (prints && !statement->fault)
        arguments = ctfp_insert_read_arguments(marker->in, statement, text, at + 1);
    else if (!ends && !statement->fault)
        statement->fault = "it is no $display, $write or message of an assertion";
    replace(marker, at, last + 1, mark(marker, arguments));
    return last + 1;
}

static size_t mark_range(struct marker *marker, size_t at, size_t end);

static bool has_printing_task(const struct ctfp_text_of_design *text, size_t at, size_t end)
{
    while (at < end && !is(text, at, printing_tasks))
        at++;
    return at < end;
}

/* `assert (C) PASS else FAIL` becomes `begin if (C) PASS else FAIL end`, and FAIL is an event. */
static size_t mark_assertion(struct marker *marker, size_t at)
{
    struct ctfp_text_of_design *text = marker->text;
    size_t pass = ctfp_skip_brackets(text, at + 1);
    size_t pass_end = is(text, pass, "else") ? pass : skip_statement(text, pass, 0);
    bool has_else = is(text, pass_end, "else") && !is(text, pass, ";");
    size_t end = has_else ? skip_statement(text, pass_end + 1, 0) : pass_end;
    bool is_silent = !has_else || !has_printing_task(text, pass_end, end);
    if (is_silent)
        add_statement(marker, at, has_else ? "assert" : "$error");
    const char *failure = is_silent ? mark(marker, "") : "";
    mark_range(marker, pass, end);

    replace(marker, at, at + 1, "begin if");
    append(marker, pass - 1, "begin");
    if (has_else)
        replace(marker, pass_end, pass_end + 1,
                ctfp_format(marker->in->arena, "end else begin %s", failure));
    append(marker, end - 1,
           has_else ? "end end" : ctfp_format(marker->in->arena, "end else %s end", failure));
    return end;
}

/* Returns the index after the last token that it took. */
static size_t mark_range(struct marker *marker, size_t at, size_t end)
{
    struct ctfp_text_of_design *text = marker->text;
    while (at < end) {
        if (text->tokens[at].token.kind == CTFP_TOKEN_SYSTEM)
            at = mark_task(marker, at);
        else if (is(text, at, "assert") && is(text, at + 1, "(") && !marker->has_task_named_assert)
            at = mark_assertion(marker, at);
        else
            at++;
    }
    return at;
}

static void note_other_assertion(struct marker *marker, size_t at)
{
    bool is_concurrent = is(marker->text, at + 1, "property");
    struct ctfp_statement *statement = add_statement(marker, at, "assert");
    statement->is_marked = false;
    statement->hint = NULL;
    statement->fault =
        is_concurrent ? "it is a concurrent assertion" : "it is a deferred assertion";
}

void ctfp_insert_mark_statements(struct ctfp_insertion *in, struct ctfp_text_of_design *text)
{
    struct marker marker = {.in = in, .text = text};
    for (size_t at = 0; at < text->token_count; at++) {
        marker.has_task_named_assert |= is(text, at, "task") && is(text, at + 1, "assert");
        if (is(text, at, "assert") && is(text, at + 1, "property final #"))
            note_other_assertion(&marker, at);
    }

    /* Outside of these, a system task checks parameters, and is for Yosys to obey. */
    marker.module = 0;
    for (size_t at = 0; at + 1 < text->token_count;) {
        size_t end = at + 1;
        marker.is_initial = is(text, at, "initial");
        marker.is_function = is(text, at, "function");
        bool is_prototype = at && (text->tokens[at - 1].token.kind == CTFP_TOKEN_STRING ||
                                   is(text, at - 1, "import export extern context pure"));
        if (is(text, at, "initial always always_ff always_comb always_latch"))
            end = skip_statement(text, at + 1, 0);
        else if (is(text, at, "task function") && !is_prototype)
            end = skip_pair(text, at, "task function", "endtask endfunction");
        at = mark_range(&marker, at + 1, end);
    }
}
