/* Makes the fields that hold addresses enumerations of a program's symbols, as every format shows.
 */
#include <fnmatch.h>

#include "input/symbols.h"
#include "reader/reader.h"

enum {
    NARROWEST_ADDRESS = 12 /* bits; a narrower "addr" is likelier the number of a register */
};

static const char *const usual_names[] = {
    "pc",     "pc_*",   "*_pc",      "*epc", "ip",       "ra",    "lr",
    "caller", "callee", "call_site", "func", "function", "*addr", "*address",
};

struct request {
    const char *const *globs;
    size_t glob_count;
    const struct ctfp_enumeration *symbols;
    unsigned narrowest;
};

static bool is_plain_number(const struct ctfp_field *field)
{
    return field->kind == CTFP_INTEGER && field->form == CTFP_FORM_PLAIN && !field->is_signed &&
           field->bits <= 64 && !field->role && !field->clock && !field->key_number &&
           (!field->enumeration || field->enumeration->is_symbols);
}

/* Returns whether it has any that the glob names. An element goes by the name of its array. */
static bool label_fields(const struct request *request, struct ctfp_field *field, const char *name,
                         const char *glob)
{
    if (!field || field->kind == CTFP_TEXT || field->form == CTFP_FORM_BLOB)
        return false;
    name = field->name && field->parent->form != CTFP_FORM_OPTIONAL ? field->name : name;
    bool fits =
        is_plain_number(field) && field->bits >= request->narrowest && fnmatch(glob, name, 0) == 0;
    if (fits) {
        field->enumeration = request->symbols;
        field->base = 16;
    }
    for (size_t i = 0; field->kind != CTFP_INTEGER && i < field->child_count; i++)
        fits |= label_fields(request, &field->children[i], name, glob);
    return fits;
}

static bool label_classes(const struct request *request, const struct ctfp_catalog *catalog,
                          const char *glob)
{
    bool fits = false;
    for (size_t i = 0; i < catalog->count; i++)
        for (int scope = 0; scope <= CTFP_SCOPE_PAYLOAD; scope++)
            fits |= label_fields(
                request,
                (struct ctfp_field *)ctfp_scope_of(catalog->classes[i], (enum ctfp_scope)scope), "",
                glob);
    return fits;
}

static bool label_addresses(ctfp_reader *reader, struct request *request)
{
    struct ctfp_message *error = &reader->error;
    for (size_t i = 0; i < request->glob_count; i++)
        if (!label_classes(request, &reader->catalog, request->globs[i]))
            return ctfp_fail(error, NULL,
                             "no event has an unsigned integer '%s', with no labels of its own",
                             request->globs[i]);
    bool fits = request->glob_count;
    request->narrowest = NARROWEST_ADDRESS;
    for (size_t i = 0; i < CTFP_COUNT(usual_names) && !request->glob_count; i++)
        fits |= label_classes(request, &reader->catalog, usual_names[i]);
    if (fits)
        return true;
    ctfp_fail(error, NULL, "no field is named like an address, as 'pc' or 'address' is");
    return ctfp_hint(error, "name the field with --address");
}

bool ctfp_reader_set_symbols(ctfp_reader *reader, const char *elf_path, const char *const *fields,
                             size_t count)
{
    if (reader->is_cursor || reader->filter.is_active || reader->has_printer || reader->has_started)
        return ctfp_reader_refuse(
            reader,
            "symbols must be set before filters, printers and reading, and not on a cursor");
    ctfp_reader_seal(reader);
    if (reader->has_failed)
        return false;
    ctfp_inputs_claim(&reader->inputs, elf_path); /* so that it is not overwritten */
    struct request request = {
        fields, count, ctfp_read_symbols(&reader->inputs.arena, elf_path, &reader->error), 0};
    reader->has_failed = !request.symbols || !label_addresses(reader, &request);
    ctfp_note_argument(reader, "--elf=", elf_path);
    for (size_t i = 0; i < count; i++)
        ctfp_note_argument(reader, "--address=", fields[i]);
    return !reader->has_failed;
}
