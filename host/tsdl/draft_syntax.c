/* What the draft from before CTF 1.7 writes in another way than 1.8. */
#include "tsdl/parser.h"

/* After the '<' of `enum <uint5_t>` or `enum <5>`. */
const struct tsdl_type *ctfp_tsdl_draft_container(struct tsdl_parser *p)
{
    const struct tsdl_type *container;
    if (p->token.kind == TOKEN_NUMBER) {
        struct tsdl_value size = ctfp_tsdl_value(p);
        uint64_t bits = ctfp_tsdl_unsigned(p, &size, "an enumeration's size", 1, 64);
        container = ctfp_tsdl_native_integer(p, (uint32_t)bits, size.place);
    } else {
        container = ctfp_tsdl_type(p);
    }
    ctfp_tsdl_expect(p, ">");
    return container;
}

/* After the '=' of `fields = ...`. Section 7 names a structure there by its tag alone. */
const struct tsdl_type *ctfp_tsdl_draft_scope(struct tsdl_parser *p)
{
    bool is_unknown = p->token.kind == TOKEN_WORD && !ctfp_tsdl_find_type(p, p->token.text);
    const struct tsdl_type *tagged =
        is_unknown ? ctfp_tsdl_find_type(p, ctfp_tsdl_format(p, "struct %s", p->token.text)) : NULL;
    if (!tagged)
        return ctfp_tsdl_type(p);
    ctfp_tsdl_advance(p);
    return tagged;
}

static void add_counted(struct tsdl_parser *p, struct tsdl_type *structure, const char *length_name,
                        const struct tsdl_type *length, struct tsdl_member elements)
{
    struct tsdl_type *sequence = ctfp_tsdl_new_type(p, CTFP_ARRAY, elements.place);
    sequence->element = elements.type;
    sequence->depth = elements.type->depth + 1;
    sequence->reference = CTFP_NEW(&p->scratch, struct tsdl_reference);
    *sequence->reference = (struct tsdl_reference){
        .path = length_name,
        .place = elements.place,
        .start = ctfp_tsdl_add_member(
            p, structure, (struct tsdl_member){.name = length_name, elements.place, length}),
    };
    elements.type = sequence;
    ctfp_tsdl_add_member(p, structure, elements);
}

/*
 * A sequence starts with its own length. The model has only lengths that are fields, so it becomes
 * a structure of the two. The draft's examples count with `int`, whose sign can mean nothing.
 */
const struct tsdl_type *ctfp_tsdl_draft_sequence(struct tsdl_parser *p,
                                                 const struct tsdl_type *element,
                                                 const struct tsdl_value *length)
{
    const struct ctfp_field *shape = &length->type->shape;
    if (shape->kind != CTFP_INTEGER || shape->bits > 64 || shape->enumeration)
        ctfp_tsdl_fail(p, length->place, NULL, "a length's type is an integer of up to 64 bits");
    struct tsdl_type *counter = CTFP_NEW(&p->scratch, struct tsdl_type);
    *counter = *length->type;
    counter->shape.is_signed = false;

    struct tsdl_type *pair = ctfp_tsdl_new_type(p, CTFP_STRUCT, length->place);
    pair->is_counted = true;
    add_counted(p, pair, "length", counter,
                (struct tsdl_member){.name = "elements", length->place, element});
    return pair;
}

/* In a structure the two need no other around them: they are `_NAME_length` and `NAME`. */
void ctfp_tsdl_add_draft_sequence(struct tsdl_parser *p, struct tsdl_type *structure,
                                  struct tsdl_member member)
{
    const struct tsdl_type *pair = member.type;
    member.type = pair->members[1]->type->element;
    add_counted(p, structure, ctfp_arena_join(&p->model->arena, "_", member.name, "_length"),
                pair->members[0]->type, member);
}
