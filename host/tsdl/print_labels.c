/* In CTF 1.8 an option is chosen by the label of its name. This gives each tag those labels. */
#include "tsdl/print.h"

/* Leaves out what the field cannot hold. */
static void add_range(struct tsdl_printer *p, struct ctfp_ranges *ranges,
                      const struct ctfp_field *field, struct ctfp_range range)
{
    uint64_t flip = (uint64_t)field->is_signed << 63;
    uint64_t most = ctfp_mask(CTFP_MIN(field->bits, 64) - field->is_signed);
    uint64_t low = CTFP_MAX(range.low ^ flip, (field->is_signed ? ~most : 0) ^ flip);
    uint64_t high = CTFP_MIN(range.high ^ flip, most ^ flip);
    if (low <= high)
        *CTFP_PUSH(&p->arena, ranges->items, ranges->count) =
            (struct ctfp_range){low ^ flip, high ^ flip, 0};
}

/* `count` sets of ranges, one for each index. */
static struct tsdl_label *sort_out(struct tsdl_printer *p, const struct ctfp_field *field,
                                   const struct ctfp_ranges *ranges, size_t count)
{
    struct tsdl_label *labels = ctfp_arena_alloc(&p->arena, count, sizeof *labels);
    for (size_t i = 0; i < ranges->count; i++)
        if (ranges->items[i].index != CTFP_NO_INDEX)
            add_range(p, &labels[ranges->items[i].index].ranges, field, ranges->items[i]);
    return labels;
}

static void add_label(struct tsdl_printer *p, struct tsdl_spelling *spelling, const char *name,
                      struct ctfp_ranges ranges)
{
    *CTFP_PUSH(&p->arena, spelling->labels, spelling->label_count) =
        (struct tsdl_label){name, ranges};
}

static void take_labels(struct tsdl_printer *p, const struct ctfp_field *field,
                        struct tsdl_spelling *spelling)
{
    const struct ctfp_enumeration *own = field->enumeration;
    if (field->form == CTFP_FORM_BIT_MAP || field->bits > 64) {
        ctfp_tsdl_warn(p, field, "is a plain number, without its labels");
        return;
    }
    const struct tsdl_label *labels = sort_out(p, field, &own->ranges, own->label_count);
    for (size_t i = 0; i < own->label_count; i++)
        if (labels[i].ranges.count)
            add_label(p, spelling, own->labels[i], labels[i].ranges);
}

struct tsdl_spelling *ctfp_tsdl_spelling(struct tsdl_printer *p, const struct ctfp_field *field)
{
    struct tsdl_spelling *spelling = ctfp_map_get(&p->spellings, field, "");
    if (!spelling) {
        spelling = CTFP_NEW(&p->arena, struct tsdl_spelling);
        ctfp_map_add(&p->spellings, &p->arena, field, "", spelling);
        if (field->enumeration)
            take_labels(p, field, spelling);
    }
    return spelling;
}

/* Whether each value of `part` is in `whole`. Its ranges may be cut up differently. */
static bool covers(const struct ctfp_ranges *whole, const struct ctfp_ranges *part)
{
    for (size_t i = 0; i < part->count; i++) {
        uint64_t at = part->items[i].low;
        for (size_t w = 0;; w++) {
            if (w == whole->count)
                return false;
            const struct ctfp_range *range = &whole->items[w];
            if (at - range->low > range->high - range->low)
                continue;
            if (part->items[i].high - at <= range->high - at)
                break;
            at = range->high + 1;
            w = SIZE_MAX;
        }
    }
    return true;
}

static bool are_same(const struct ctfp_ranges *a, const struct ctfp_ranges *b)
{
    return covers(a, b) && covers(b, a);
}

/* Whether a label would choose the option `name`: the one of that name, or less its underscore. */
static bool chooses(const char *label, const char *name)
{
    return strcmp(label, name) == 0 || (*name == '_' && strcmp(label, name + 1) == 0);
}

static bool is_misleading(const struct tsdl_spelling *tag, const char *name,
                          const struct ctfp_ranges *ranges)
{
    for (size_t i = 0; i < tag->label_count; i++)
        if (chooses(tag->labels[i].name, name) && !are_same(&tag->labels[i].ranges, ranges))
            return true;
    return false;
}

/* A label that the tag has already, if one is right for it; or else a new one. */
static const char *name_option(struct tsdl_printer *p, const struct ctfp_field *option,
                               const struct ctfp_ranges *ranges)
{
    const struct ctfp_field *variant = option->parent;
    struct tsdl_spelling *tag = ctfp_tsdl_spelling(p, variant->key);
    for (size_t i = 0; i < tag->label_count; i++) {
        const char *label = tag->labels[i].name;
        bool is_apt = variant->form == CTFP_FORM_OPTIONAL || chooses(option->name, label);
        if (is_apt && are_same(&tag->labels[i].ranges, ranges) &&
            strcmp(ctfp_tsdl_legal_name(p, label), label) == 0 &&
            !ctfp_map_add(&p->names, &p->arena, variant, label, p))
            return label;
    }
    const char *name;
    do
        name = ctfp_tsdl_new_name(p, variant, ctfp_tsdl_declared(p, option->name));
    while (is_misleading(tag, name, ranges));
    for (size_t i = 0; i < tag->label_count; i++)
        if (strcmp(tag->labels[i].name, name) == 0)
            return name;
    if (ranges->count)
        add_label(p, tag, name, *ranges);
    if (ranges->count && ctfp_tsdl_spelling(p, variant->key)->scope > PRINT_EVENT_HEADER)
        ctfp_tsdl_warn(p, variant->key, "gains labels that name the options it chooses");
    return name;
}

void ctfp_tsdl_name_options(struct tsdl_printer *p, const struct ctfp_field *variant)
{
    if (variant->key->bits > 64)
        ctfp_tsdl_refuse(p, variant, "its tag has more than 64 bits");
    struct ctfp_ranges choices = ctfp_ranges_flatten(&p->arena, &variant->choices);
    const struct tsdl_label *sets = sort_out(p, variant->key, &choices, variant->child_count);
    for (size_t i = 0; i < variant->child_count; i++)
        ctfp_tsdl_spelling(p, &variant->children[i])->name =
            name_option(p, &variant->children[i], &sets[i].ranges);
}
