/* Types. What 1.8 has no word for becomes the nearest that holds the same values. */
#include <inttypes.h>

#include "tsdl/print.h"

static const char *const scope_paths[PRINT_SCOPES] = {
    "trace.packet.header",  "stream.packet.context", "stream.event.header",
    "stream.event.context", "event.context",         "event.fields",
};

void ctfp_tsdl_print_quoted(struct tsdl_printer *p, const char *text)
{
    ctfp_print(&p->page, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at; at++) {
        if (*at < ' ' || *at == 0x7f)
            ctfp_print(&p->page, "\\%03o", *at);
        else
            ctfp_print(&p->page, "%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    ctfp_print(&p->page, "\"");
}

static void new_line(struct tsdl_printer *p, unsigned depth)
{
    ctfp_print(&p->page, "\n%*s", (int)depth * 4, "");
}

static bool is_within(const struct ctfp_field *field, const struct ctfp_field *outer)
{
    while (field && field != outer)
        field = field->parent;
    return field;
}

/* From just below `start`, which is NULL for the scope's own name too. */
static void print_path(struct tsdl_printer *p, const struct ctfp_field *field,
                       const struct ctfp_field *start)
{
    const struct tsdl_spelling *spelling = ctfp_tsdl_spelling(p, field);
    if (ctfp_tsdl_parent(p, field) != start) {
        print_path(p, ctfp_tsdl_parent(p, field), start);
        ctfp_print(&p->page, ".");
    }
    ctfp_print(&p->page, "%s", field->parent ? spelling->name : scope_paths[spelling->scope]);
}

/* Whether a structure between the two has a member that would be found first. */
static bool is_shadowed(struct tsdl_printer *p, const struct ctfp_field *user,
                        const struct ctfp_field *first)
{
    const struct ctfp_field *home = ctfp_tsdl_parent(p, first);
    for (const struct ctfp_field *outer = user->parent; outer != home; outer = outer->parent)
        if (ctfp_map_get(&p->names, outer, ctfp_tsdl_spelling(p, first)->name))
            return true;
    return false;
}

/* A relative path wherever one will do, since babeltrace2 takes no other for a tag. */
static void print_key(struct tsdl_printer *p, const struct ctfp_field *user)
{
    const struct ctfp_field *key = user->key;
    const struct ctfp_field *first = key;
    while (first->parent && !is_within(user, ctfp_tsdl_parent(p, first))) {
        if (first->parent->kind != CTFP_STRUCT)
            ctfp_tsdl_refuse(
                p, user, "its length or tag lies within a variant or array of which it is no part");
        first = ctfp_tsdl_parent(p, first);
    }
    bool has_full_path = true;
    for (const struct ctfp_field *outer = key->parent; outer; outer = outer->parent)
        has_full_path &= outer->kind == CTFP_STRUCT;
    bool is_near = first->parent && !is_shadowed(p, user, first);
    if (!is_near && !has_full_path)
        ctfp_tsdl_refuse(p, user, "a nearer field has the name of its length or tag");
    if (user->kind != CTFP_VARIANT && (key->is_signed || key->bits > 64))
        ctfp_tsdl_refuse(p, user, "its length is not an unsigned integer of up to 64 bits");
    print_path(p, key, is_near ? ctfp_tsdl_parent(p, first) : NULL);
}

static const char *byte_order(const struct tsdl_printer *p, const struct ctfp_field *field)
{
    if (field->is_leb128 || field->big_endian == p->model->big_endian)
        return "";
    return field->big_endian ? " byte_order = be;" : " byte_order = le;";
}

/* A size that counted bytes needs more bits to count bits. */
static uint32_t bits_of(struct tsdl_printer *p, const struct ctfp_field *field)
{
    bool is_size = field->role == CTFP_ROLE_PACKET_SIZE || field->role == CTFP_ROLE_CONTENT_SIZE;
    bool is_stamp = field->role == CTFP_ROLE_TIMESTAMP &&
                    ctfp_tsdl_spelling(p, field)->scope == PRINT_EVENT_HEADER;
    return (is_size && p->model->has_sizes_in_bytes) || (is_stamp && p->widens_time) ? 64
                                                                                     : field->bits;
}

static void print_integer(struct tsdl_printer *p, const struct ctfp_field *field)
{
    static const uint32_t times =
        1U << CTFP_ROLE_TIMESTAMP | 1U << CTFP_ROLE_PACKET_BEGIN | 1U << CTFP_ROLE_PACKET_END;
    ctfp_print(&p->page, "integer { size = %" PRIu32 "; align = %" PRIu32 ";%s%s%s",
               bits_of(p, field), field->align, field->is_signed ? " signed = true;" : "",
               byte_order(p, field), field->is_character ? " encoding = UTF8;" : "");
    if (field->base && field->base != 10)
        ctfp_print(&p->page, " base = %u;", field->base);
    const char *clock = field->clock ? ctfp_tsdl_clock_name(p, field->clock) : NULL;
    if (clock && ctfp_field_roles(field) & times)
        ctfp_print(&p->page, " map = clock.%s.value;", clock);
    ctfp_print(&p->page, " }");
}

static void print_bound(struct tsdl_printer *p, const struct ctfp_field *field, uint64_t bound)
{
    bool is_negative = field->is_signed && bound >> 63;
    ctfp_print(&p->page, "%s%" PRIu64, is_negative ? "-" : "", is_negative ? -bound : bound);
}

static void print_enumeration(struct tsdl_printer *p, const struct ctfp_field *field,
                              unsigned depth)
{
    const struct tsdl_spelling *spelling = ctfp_tsdl_spelling(p, field);
    ctfp_print(&p->page, "enum : ");
    print_integer(p, field);
    ctfp_print(&p->page, " {");
    for (const struct tsdl_label *label = spelling->labels;
         label < spelling->labels + spelling->label_count; label++) {
        for (size_t i = 0; i < label->ranges.count; i++) {
            const struct ctfp_range *range = &label->ranges.items[i];
            new_line(p, depth + 1);
            ctfp_tsdl_print_quoted(p, label->name);
            ctfp_print(&p->page, " = ");
            print_bound(p, field, range->low);
            if (range->high != range->low) {
                ctfp_print(&p->page, " ... ");
                print_bound(p, field, range->high);
            }
            ctfp_print(&p->page, ",");
        }
    }
    new_line(p, depth);
    ctfp_print(&p->page, "}");
}

/* UTF-8 takes up to three bytes where UTF-16 takes two. */
static void print_length(struct tsdl_printer *p, const struct ctfp_field *field)
{
    bool may_grow = field->kind == CTFP_TEXT && field->encoding == CTFP_UTF16;
    ctfp_print(&p->page, "[");
    if (field->key)
        print_key(p, field);
    else
        ctfp_print(&p->page, "%" PRIu64, field->length + (may_grow ? field->length / 2 : 0));
    ctfp_print(&p->page, "]");
}

static void print_declarations(struct tsdl_printer *p, const struct ctfp_field *compound,
                               unsigned depth)
{
    for (size_t i = 0; i < compound->child_count; i++) {
        const struct ctfp_field *member = &compound->children[i];
        const char *name = ctfp_tsdl_spelling(p, member)->name;
        if (ctfp_tsdl_spelling(p, member)->is_dissolved)
            print_declarations(p, member, depth);
        if (!name)
            continue;
        const struct ctfp_field *element = member;
        while (element->kind == CTFP_ARRAY)
            element = element->children;
        new_line(p, depth + 1);
        ctfp_tsdl_print_type(p, element, depth + 1);
        ctfp_print(&p->page, " %s", name);
        for (; member->kind == CTFP_ARRAY; member = member->children)
            print_length(p, member);
        if (member->kind == CTFP_TEXT)
            print_length(p, member);
        ctfp_print(&p->page, ";");
    }
}

static void print_members(struct tsdl_printer *p, const struct ctfp_field *compound, unsigned depth)
{
    ctfp_print(&p->page, " {");
    print_declarations(p, compound, depth);
    new_line(p, depth);
    ctfp_print(&p->page, "}");
}

/* Of an array, the lengths are the member's to print; and of a text, its length. */
void ctfp_tsdl_print_type(struct tsdl_printer *p, const struct ctfp_field *field, unsigned depth)
{
    struct ctfp_page *page = &p->page;
    if (field->kind == CTFP_STRUCT || (field->kind == CTFP_INTEGER && field->child_count)) {
        ctfp_print(page, "struct");
        print_members(p, field, depth);
        if (field->align > 1)
            ctfp_print(page, " align(%" PRIu32 ")", field->align);
    } else if (field->kind == CTFP_VARIANT) {
        ctfp_print(page, "variant <");
        print_key(p, field);
        ctfp_print(page, ">");
        print_members(p, field, depth);
    } else if (field->kind == CTFP_FLOAT) {
        ctfp_print(
            page, "floating_point { exp_dig = %u; mant_dig = %" PRIu32 "; align = %" PRIu32 ";%s }",
            field->exponent_bits, field->bits - field->exponent_bits, field->align,
            byte_order(p, field));
    } else if (field->kind == CTFP_STRING) {
        ctfp_print(page, "string");
    } else if (field->kind == CTFP_TEXT) {
        ctfp_print(page, "integer { size = 8; align = 8; encoding = UTF8; }");
    } else if (ctfp_tsdl_spelling(p, field)->label_count) {
        print_enumeration(p, field, depth);
    } else {
        print_integer(p, field);
    }
}
