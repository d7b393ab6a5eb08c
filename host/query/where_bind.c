/* Gives an expression's names their meaning in one class, and finds those that have none in any. */
#include "query/where.h"

struct binder {
    struct ctfp_arena *arena;
    const struct ctfp_event_class *class;
};

static struct ctfp_term *bind(struct binder *b, struct ctfp_term *parsed, bool must_hold);

static struct ctfp_term *copy_of(struct binder *b, struct ctfp_term *parsed,
                                 enum ctfp_term_kind kind, enum ctfp_term_type type,
                                 size_t word_count)
{
    struct ctfp_term *term = CTFP_NEW(b->arena, struct ctfp_term);
    *term = *parsed;
    term->kind = kind;
    term->type = type;
    if (word_count) {
        term->word_count = word_count;
        term->words = term->result = ctfp_arena_alloc(b->arena, word_count, sizeof(uint64_t));
    }
    parsed->was_bound = true;
    return term;
}

static struct ctfp_term *give_up(struct ctfp_term *parsed, const char *trouble)
{
    parsed->trouble = trouble;
    return NULL;
}

/* A compiler's copy of a function, one of several namesakes, or a C++ name with its arguments. */
static bool is_symbol_with_suffix(const char *symbol, const char *name)
{
    size_t length = strlen(name);
    return strncmp(symbol, name, length) == 0 && symbol[length] && strchr(".@(", symbol[length]);
}

static size_t find_label(const struct ctfp_field *field, struct ctfp_term *parsed)
{
    const struct ctfp_enumeration *enumeration = field->enumeration;
    for (size_t i = 0; enumeration && i < enumeration->label_count; i++) {
        if (strcmp(enumeration->labels[i], parsed->name) == 0)
            return i;
        if (!parsed->spelling.typed)
            parsed->spelling.typed = parsed->name;
        ctfp_spelling_offer(&parsed->spelling, enumeration->labels[i]);
        if (enumeration->is_symbols && is_symbol_with_suffix(enumeration->labels[i], parsed->name))
            parsed->spelling = (struct ctfp_spelling){parsed->name, enumeration->labels[i], 0};
    }
    return CTFP_NO_INDEX;
}

static struct ctfp_term *bind_flag(struct binder *b, struct ctfp_term *parsed,
                                   const struct ctfp_field *field, size_t label)
{
    const struct ctfp_ranges *ranges = &field->enumeration->ranges;
    struct ctfp_term *mask =
        copy_of(b, parsed, CTFP_TERM_INTEGER, CTFP_TYPE_INTEGER, ctfp_words_for(field->bits));
    for (size_t i = 0; i < ranges->count; i++) {
        const struct ctfp_range *range = &ranges->items[i];
        for (uint64_t bit = range->low; range->index == label && bit <= range->high; bit++)
            mask->result[bit / 64] |= UINT64_C(1) << bit % 64;
    }
    return mask;
}

/* A label as a number, for masks and for < and >. It must stand for just one. */
static struct ctfp_term *bind_label(struct binder *b, struct ctfp_term *parsed,
                                    const struct ctfp_field *field, size_t label)
{
    if (field->form == CTFP_FORM_BIT_MAP)
        return bind_flag(b, parsed, field, label);
    const struct ctfp_ranges *ranges = &field->enumeration->ranges;
    const struct ctfp_range *only = NULL;
    for (const struct ctfp_range *range = ranges->items; range < ranges->items + ranges->count;
         range++) {
        if (range->index == label && (only || range->low != range->high))
            return give_up(parsed,
                           "this label stands for several values, so it takes only == or !=");
        only = range->index == label ? range : only;
    }
    struct ctfp_term *term = copy_of(b, parsed, CTFP_TERM_INTEGER, CTFP_TYPE_INTEGER, 1);
    term->result[0] = only ? only->low : 0;
    term->is_negative = ranges->is_signed && term->result[0] >> 63;
    return term;
}

/* A program's many names must not take the place of the trace's own. */
static bool has_symbols(const struct ctfp_field *field)
{
    return field->enumeration && field->enumeration->is_symbols;
}

/* The one enumeration within `field` that has the label, in `*found`. False if there are more. */
static bool find_owner(const struct ctfp_field *field, struct ctfp_term *parsed,
                       const struct ctfp_field **found)
{
    if (field && !has_symbols(field) && find_label(field, parsed) != CTFP_NO_INDEX) {
        if (*found && (*found)->enumeration != field->enumeration)
            return false;
        *found = field;
    }
    for (size_t i = 0; field && i < field->child_count; i++)
        if (!find_owner(&field->children[i], parsed, found))
            return false;
    return true;
}

static struct ctfp_term *bind_field(struct binder *b, struct ctfp_term *parsed,
                                    struct ctfp_path path)
{
    const struct ctfp_field *field = path.field;
    if (field->kind == CTFP_ARRAY)
        return give_up(parsed, "this is an array: name an element, as in 'data[0]'");
    if (field->form == CTFP_FORM_NULL)
        return give_up(parsed, "this field has no value");
    if (field->kind == CTFP_STRUCT || field->kind == CTFP_VARIANT)
        return give_up(parsed, "this holds several fields: name one, as in 'header.kind'");
    struct ctfp_term *term = copy_of(b, parsed, CTFP_TERM_NAME,
                                     field->kind == CTFP_INTEGER ? CTFP_TYPE_INTEGER
                                     : field->kind == CTFP_FLOAT ? CTFP_TYPE_REAL
                                                                 : CTFP_TYPE_TEXT,
                                     field->form == CTFP_FORM_BOOLEAN);
    term->path = path;
    term->word_count = field->form == CTFP_FORM_BOOLEAN ? 1 : ctfp_words_for(field->bits);
    return term;
}

/* CTF 1.8 has no booleans: a `bool` of an events file is an integer, with no labels. */
static struct ctfp_term *bind_truth(struct binder *b, struct ctfp_term *parsed)
{
    bool is_true = strcmp(parsed->name, "true") == 0;
    if (!is_true && strcmp(parsed->name, "false") != 0)
        return NULL;
    struct ctfp_term *term = copy_of(b, parsed, CTFP_TERM_INTEGER, CTFP_TYPE_INTEGER, 1);
    term->result[0] = is_true;
    return term;
}

/* "event.field" is a field of that event alone, unless some field has the whole name. */
static struct ctfp_path find_field(struct binder *b, const char *name,
                                   struct ctfp_spelling *spelling)
{
    struct ctfp_path path = ctfp_path_find(b->arena, b->class, name, spelling);
    size_t length = strlen(b->class->name);
    if (!path.field && strncmp(name, b->class->name, length) == 0 && name[length] == '.')
        return ctfp_path_find(b->arena, b->class, name + length + 1, spelling);
    return path;
}

static struct ctfp_term *bind_name(struct binder *b, struct ctfp_term *parsed)
{
    /* Of "a.b" it is the last part that is compared with the names that there are. */
    const char *dot = strrchr(parsed->name, '.');
    parsed->spelling.typed = dot ? dot + 1 : parsed->name;
    struct ctfp_path path = find_field(b, parsed->name, &parsed->spelling);
    if (path.field)
        return bind_field(b, parsed, path);

    const struct ctfp_field *owner = NULL;
    for (int scope = 0; scope <= CTFP_SCOPE_PAYLOAD; scope++)
        if (!find_owner(ctfp_scope_of(b->class, (enum ctfp_scope)scope), parsed, &owner))
            return give_up(parsed, "several fields have this label: compare it with one of them");
    return owner ? bind_label(b, parsed, owner, find_label(owner, parsed)) : bind_truth(b, parsed);
}

static bool is_field(struct binder *b, const struct ctfp_term *parsed)
{
    return parsed->kind == CTFP_TERM_NAME && find_field(b, parsed->name, NULL).field;
}

/* Beside an enumeration, a word or a string is first of all one of its labels. */
static size_t label_beside(struct binder *b, const struct ctfp_term *field,
                           struct ctfp_term *parsed)
{
    bool is_word = parsed->kind == CTFP_TERM_NAME || parsed->kind == CTFP_TERM_TEXT;
    if (!field || field->kind != CTFP_TERM_NAME || !is_word ||
        (has_symbols(field->path.field) && is_field(b, parsed)))
        return CTFP_NO_INDEX;
    return find_label(field->path.field, parsed);
}

static struct ctfp_term *bind_label_test(struct binder *b, struct ctfp_term *parsed,
                                         struct ctfp_term *field, size_t label)
{
    struct ctfp_term *test = copy_of(b, parsed, CTFP_TERM_HAS_LABEL, CTFP_TYPE_INTEGER, 1);
    test->left = field;
    test->right = NULL;
    test->label = label;
    if (parsed->kind == CTFP_TERM_EQUAL)
        return test;
    struct ctfp_term *opposite = copy_of(b, parsed, CTFP_TERM_NOT, CTFP_TYPE_INTEGER, 1);
    opposite->left = test;
    opposite->right = NULL;
    return opposite;
}

static bool is_enumeration(const struct ctfp_term *term)
{
    return term && term->kind == CTFP_TERM_NAME && term->path.field->enumeration;
}

static bool is_word_but_no_field(struct binder *b, const struct ctfp_term *parsed)
{
    return parsed->kind == CTFP_TERM_TEXT ||
           (parsed->kind == CTFP_TERM_NAME && !is_field(b, parsed));
}

/* A word that is no label of the enumeration beside it may be a field, but not another's label. */
static struct ctfp_term *bind_beside(struct binder *b, struct ctfp_term *parsed,
                                     const struct ctfp_term *other)
{
    size_t label = label_beside(b, other, parsed);
    if (label != CTFP_NO_INDEX)
        return bind_label(b, parsed, other->path.field, label);
    if (is_enumeration(other) && is_word_but_no_field(b, parsed))
        return give_up(parsed, "the field beside it has no such label");
    return bind(b, parsed, false);
}

/* So that a 32-bit field can equal 0.1. */
static void round_like(struct ctfp_term *constant, const struct ctfp_term *field)
{
    if (constant->kind == CTFP_TERM_REAL && field->kind == CTFP_TERM_NAME &&
        field->path.field->exponent_bits == 8 && field->path.field->bits == 32 &&
        constant->real < 3e38 && constant->real > -3e38)
        constant->real = (float)constant->real;
}

static size_t result_words(const struct ctfp_term *parsed, const struct ctfp_term *left,
                           const struct ctfp_term *right)
{
    if (ctfp_term_compares(parsed))
        return 1;
    if (parsed->kind == CTFP_TERM_SHIFT_LEFT) {
        bool is_short = right->kind == CTFP_TERM_INTEGER && right->words[0] < 64;
        return left->word_count + (is_short ? 1 : CTFP_LONGEST_SHIFT / 64 + 1);
    }
    return CTFP_MAX(left->word_count, right->word_count) + (parsed->kind >= CTFP_TERM_ADD);
}

static struct ctfp_term *bind_infix(struct binder *b, struct ctfp_term *parsed)
{
    /* The side that is a field goes first, so that the other can be read in its light. */
    bool right_first = parsed->right->kind == CTFP_TERM_NAME && !is_field(b, parsed->left) &&
                       (is_field(b, parsed->right) || parsed->left->kind == CTFP_TERM_TEXT);
    struct ctfp_term *later = right_first ? parsed->left : parsed->right;
    struct ctfp_term *first = bind(b, right_first ? parsed->right : parsed->left, false);

    size_t label = label_beside(b, first, later);
    if (label != CTFP_NO_INDEX &&
        (parsed->kind == CTFP_TERM_EQUAL || parsed->kind == CTFP_TERM_UNEQUAL)) {
        later->was_bound = true;
        return bind_label_test(b, parsed, first, label);
    }
    /* With nothing beside it, a wrong label could pass for text, or for another field's label. */
    if (!first && is_word_but_no_field(b, later)) {
        later->lacked_other = true;
        return NULL;
    }
    struct ctfp_term *second = bind_beside(b, later, first);
    if (!first || !second)
        return NULL;
    struct ctfp_term *left = right_first ? second : first;
    struct ctfp_term *right = right_first ? first : second;

    if ((left->type == CTFP_TYPE_TEXT) != (right->type == CTFP_TYPE_TEXT))
        return give_up(parsed, "text and a number do not go together");
    if (!ctfp_term_compares(parsed) &&
        (left->type != CTFP_TYPE_INTEGER || right->type != CTFP_TYPE_INTEGER))
        return give_up(parsed, "this works only on integers");
    round_like(left, right);
    round_like(right, left);
    struct ctfp_term *term =
        copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER, result_words(parsed, left, right));
    term->left = left;
    term->right = right;
    /* A test of $name is settled now, which leaves jobs a constant where they have no text. */
    if (left->kind == CTFP_TERM_TEXT && right->kind == CTFP_TERM_TEXT) {
        ctfp_where_evaluate(term, NULL);
        term->kind = CTFP_TERM_INTEGER;
        term->left = term->right = NULL;
    }
    return term;
}

static struct ctfp_term *bind_condition(struct binder *b, struct ctfp_term *parsed, bool must_hold)
{
    struct ctfp_term *term = bind(b, parsed, must_hold);
    if (term && term->type != CTFP_TYPE_INTEGER) {
        parsed->was_bound = false;
        return give_up(parsed, "this is not true or false: compare it with something");
    }
    return term;
}

/* If the whole `must_hold`, an && that lacks a side is as good as absent. */
static struct ctfp_term *bind_logic(struct binder *b, struct ctfp_term *parsed, bool must_hold)
{
    struct ctfp_term *left = bind_condition(b, parsed->left, must_hold);
    struct ctfp_term *right = bind_condition(b, parsed->right, must_hold);
    if (parsed->kind == CTFP_TERM_AND && must_hold ? !left || !right : !left && !right)
        return NULL;
    struct ctfp_term *term = copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER, 1);
    term->left = left;
    term->right = right;
    return term;
}

static struct ctfp_term *bind_prefix(struct binder *b, struct ctfp_term *parsed)
{
    struct ctfp_term *operand = parsed->kind == CTFP_TERM_NOT
                                    ? bind_condition(b, parsed->left, false)
                                    : bind(b, parsed->left, false);
    if (!operand)
        return NULL;
    if (parsed->kind == CTFP_TERM_NEGATE && operand->kind == CTFP_TERM_REAL) {
        operand->real = -operand->real;
        parsed->was_bound = true;
        return operand;
    }
    if (operand->type != CTFP_TYPE_INTEGER)
        return give_up(parsed, "this works only on integers");
    struct ctfp_term *term = copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER,
                                     parsed->kind == CTFP_TERM_NOT ? 1 : operand->word_count + 1);
    term->left = operand;
    return term;
}

static struct ctfp_term *bind(struct binder *b, struct ctfp_term *parsed, bool must_hold)
{
    struct ctfp_term *term;
    switch (parsed->kind) {
    case CTFP_TERM_INTEGER:
        return copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER, 0);
    case CTFP_TERM_REAL:
        return copy_of(b, parsed, parsed->kind, CTFP_TYPE_REAL, 0);
    case CTFP_TERM_TEXT:
        return copy_of(b, parsed, parsed->kind, CTFP_TYPE_TEXT, 0);
    case CTFP_TERM_NAME:
        return bind_name(b, parsed);
    case CTFP_TERM_CYCLES:
        return b->class->stream->clock ? copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER, 1)
                                       : give_up(parsed, "the trace has no clock");
    case CTFP_TERM_INSTANCE:
        return copy_of(b, parsed, parsed->kind, CTFP_TYPE_INTEGER, 1);
    case CTFP_TERM_STREAM:
        term = copy_of(b, parsed, CTFP_TERM_INTEGER, CTFP_TYPE_INTEGER, 1);
        term->result[0] = b->class->stream->id;
        return term;
    case CTFP_TERM_EVENT_NAME:
        term = copy_of(b, parsed, CTFP_TERM_TEXT, CTFP_TYPE_TEXT, 0);
        term->text = (struct ctfp_text){b->class->name, strlen(b->class->name)};
        return term;
    case CTFP_TERM_OR:
    case CTFP_TERM_AND:
        return bind_logic(b, parsed, must_hold);
    default:
        return parsed->right ? bind_infix(b, parsed) : bind_prefix(b, parsed);
    }
}

/* A string beside $name is an event's name, and can be mistyped like any other. */
static bool check_event_name(const struct ctfp_term *parsed, const struct ctfp_catalog *catalog,
                             struct ctfp_message *error)
{
    if (!ctfp_term_compares(parsed) || parsed->kind > CTFP_TERM_UNEQUAL || !parsed->left ||
        !parsed->right)
        return true;
    bool is_left = parsed->left->kind == CTFP_TERM_EVENT_NAME;
    const struct ctfp_term *text = is_left ? parsed->right : parsed->left;
    if (text->kind != CTFP_TERM_TEXT || (!is_left && parsed->right->kind != CTFP_TERM_EVENT_NAME))
        return true;
    struct ctfp_spelling spelling = {.typed = text->name};
    for (size_t i = 0; i < catalog->count; i++) {
        if (strcmp(catalog->classes[i]->name, text->name) == 0)
            return true;
        ctfp_spelling_offer(&spelling, catalog->classes[i]->name);
    }
    ctfp_fail_at(error, text->place, "no event is named '%s'", text->name);
    if (strpbrk(text->name, "*?"))
        return ctfp_hint(error, "'==' takes no wildcards, but --event does");
    return spelling.best && ctfp_hint(error, "did you mean '%s'?", spelling.best);
}

/* Blames the innermost term that made sense in no class. */
static bool check_bound(const struct ctfp_term *parsed, const struct ctfp_catalog *catalog,
                        struct ctfp_message *error)
{
    bool right_first = parsed->right && parsed->left->lacked_other;
    const struct ctfp_term *operands[] = {right_first ? parsed->right : parsed->left,
                                          right_first ? parsed->left : parsed->right};
    for (size_t i = 0; i < CTFP_COUNT(operands); i++)
        if (operands[i] && !check_bound(operands[i], catalog, error))
            return false;
    if (parsed->was_bound)
        return check_event_name(parsed, catalog, error);
    if (parsed->trouble)
        ctfp_fail_at(error, parsed->place, "%s", parsed->trouble);
    else if (parsed->name)
        ctfp_fail_at(error, parsed->place, "no %sevent has a field or a label '%s'",
                     catalog->is_left_out ? "chosen " : "", parsed->name);
    else
        ctfp_fail_at(error, parsed->place, "no one event has the fields of both sides");
    for (size_t i = 0; !parsed->trouble && parsed->name && i < catalog->count; i++)
        if (strcmp(catalog->classes[i]->name, parsed->name) == 0)
            return ctfp_hint(error, "to name an event, write '$name == \"%s\"'", parsed->name);
    if (!parsed->trouble && parsed->name && strchr(parsed->name, '[') && !parsed->spelling.best)
        return ctfp_hint(error, "only an array has [N]; for a bit, write 'x >> N & 1'");
    return parsed->spelling.best && ctfp_hint(error, "did you mean '%s'?", parsed->spelling.best);
}

bool ctfp_where_bind(struct ctfp_arena *arena, struct ctfp_term *parsed,
                     const struct ctfp_catalog *catalog, struct ctfp_term **bound,
                     struct ctfp_message *error)
{
    for (size_t i = 0; i < catalog->count; i++)
        if (ctfp_may_appear(catalog, i))
            bound[i] = bind_condition(&(struct binder){arena, catalog->classes[i]}, parsed, true);
    return check_bound(parsed, catalog, error);
}

bool ctfp_where_bind_value(struct ctfp_arena *arena, struct ctfp_term *parsed,
                           const struct ctfp_catalog *catalog, struct ctfp_term **bound,
                           struct ctfp_message *error)
{
    for (size_t i = 0; i < catalog->count; i++) {
        struct binder binder = {arena, catalog->classes[i]};
        bool may_be_value = parsed->kind != CTFP_TERM_NAME || is_field(&binder, parsed);
        struct ctfp_term *term = ctfp_may_appear(catalog, i) ? bind(&binder, parsed, false) : NULL;
        if (term && term->kind != CTFP_TERM_NAME && term->word_count >= CTFP_MAX_NUMBER_BITS / 64)
            return ctfp_fail_at(error, parsed->place, "this can be too wide a number");
        bound[i] = may_be_value ? term : NULL; /* and not a label that is named like the field */
    }
    return check_bound(parsed, catalog, error);
}
