#include "input/symbols.h"

#include <fcntl.h>
#include <gelf.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/map.h"

/* The C++ ABI's, which has no header for C. NOLINTNEXTLINE(bugprone-reserved-identifier) */
char *__cxa_demangle(const char *name, char *buffer, size_t *size, int *status);

struct symbol {
    uint64_t low, high; /* with no size, `high` is the end of its section */
    bool has_size;
    unsigned merit; /* among those at one address */
    const char *name;
};

struct loader {
    struct ctfp_arena *arena;
    Elf *elf;
    GElf_Ehdr header;
    struct ctfp_range *code; /* the sections of instructions */
    size_t code_count;
    struct symbol *symbols;
    size_t count;
    char *demangled; /* to be freed */
    struct ctfp_enumeration *enumeration;
};

static bool is_code(const GElf_Shdr *section)
{
    return section->sh_flags & SHF_ALLOC && section->sh_flags & SHF_EXECINSTR && section->sh_size;
}

/* Instructions and data may have an address space each, and then it is the former that count. */
static bool lies_in_code(const struct loader *loader, uint64_t low, uint64_t high)
{
    for (size_t i = 0; i < loader->code_count; i++)
        if (low <= loader->code[i].high && high >= loader->code[i].low)
            return true;
    return false;
}

/* "$t" or "$x" marks where a kind of instruction starts, and ".L" is the assembler's own. */
static bool is_real_name(const char *name)
{
    return name && *name && *name != '$' && strncmp(name, ".L", 2) != 0;
}

static unsigned merit_of(const GElf_Sym *symbol)
{
    unsigned binding = GELF_ST_BIND(symbol->st_info);
    return 8U * (symbol->st_size != 0) + 4U * (GELF_ST_TYPE(symbol->st_info) != STT_NOTYPE) +
           2U * (binding == STB_GLOBAL) + (binding == STB_LOCAL);
}

static void add_symbol(struct loader *loader, const GElf_Sym *symbol, const char *name)
{
    GElf_Shdr section;
    unsigned type = GELF_ST_TYPE(symbol->st_info);
    bool is_function = type == STT_FUNC || type == STT_GNU_IFUNC;
    if ((!is_function && type != STT_OBJECT && type != STT_NOTYPE) || !is_real_name(name) ||
        symbol->st_shndx >= SHN_LORESERVE ||
        !gelf_getshdr(elf_getscn(loader->elf, symbol->st_shndx), &section) ||
        !(section.sh_flags & SHF_ALLOC))
        return;
    bool marks_thumb = is_function && loader->header.e_machine == EM_ARM;
    uint64_t low = symbol->st_value & ~(uint64_t)marks_thumb;
    if (low - section.sh_addr >= section.sh_size)
        return;
    uint64_t size = symbol->st_size ? symbol->st_size : section.sh_size - (low - section.sh_addr);
    uint64_t high = low + CTFP_MIN(size - 1, UINT64_MAX - low);
    if (is_code(&section) || (symbol->st_size && !lies_in_code(loader, low, high)))
        *CTFP_PUSH(loader->arena, loader->symbols, loader->count) =
            (struct symbol){low, high, symbol->st_size, merit_of(symbol), name};
}

/* A stripped library still has the symbols that it exports. */
static void list_symbols(struct loader *loader)
{
    Elf_Scn *table = NULL;
    GElf_Shdr header;
    size_t names = 0;
    for (Elf_Scn *at = NULL; (at = elf_nextscn(loader->elf, at)) && gelf_getshdr(at, &header);) {
        if (is_code(&header))
            *CTFP_PUSH(loader->arena, loader->code, loader->code_count) =
                (struct ctfp_range){header.sh_addr, header.sh_addr + header.sh_size - 1, 0};
        if (header.sh_type == SHT_SYMTAB || (header.sh_type == SHT_DYNSYM && !table))
            table = at, names = header.sh_link;
    }
    Elf_Data *data = table ? elf_getdata(table, NULL) : NULL;
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol); i++)
        add_symbol(loader, &symbol, elf_strptr(loader->elf, names, symbol.st_name));
}

static int by_address_then_merit(const void *one, const void *other)
{
    const struct symbol *a = one, *b = other;
    if (a->low != b->low)
        return a->low < b->low ? -1 : 1;
    if (a->merit != b->merit)
        return a->merit > b->merit ? -1 : 1;
    /* Of aliases, the longer is the internal one, as __GI_memcpy is. */
    if (strlen(a->name) != strlen(b->name))
        return strlen(a->name) < strlen(b->name) ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Aliases go, and so do the labels within a function. One with no size ends at the next. */
static void drop_spare_symbols(struct loader *loader)
{
    size_t kept = 0;
    const struct symbol *outer = NULL; /* of those with a size, the one that reaches furthest */
    for (size_t i = 0; i < loader->count; i++) {
        struct symbol symbol = loader->symbols[i];
        struct symbol *before = kept ? &loader->symbols[kept - 1] : NULL;
        if ((before && before->low == symbol.low) ||
            (!symbol.has_size && outer && outer->high >= symbol.low))
            continue;
        if (before && !before->has_size)
            before->high = CTFP_MIN(before->high, symbol.low - 1);
        loader->symbols[kept++] = symbol;
        if (symbol.has_size && (!outer || symbol.high > outer->high))
            outer = &loader->symbols[kept - 1];
    }
    loader->count = kept;
}

static const char *readable_name(struct loader *loader, const char *name)
{
    free(loader->demangled);
    int status;
    loader->demangled = strncmp(name, "_Z", 2) ? NULL : __cxa_demangle(name, NULL, NULL, &status);
    name = loader->demangled ? loader->demangled : name;
    return ctfp_arena_text(loader->arena, name, strlen(name));
}

/* Namesakes, such as static functions of two files, gain their addresses. */
static const char **make_labels(struct loader *loader)
{
    const char **labels = ctfp_arena_alloc(loader->arena, loader->count, sizeof *labels);
    bool *has_namesake = ctfp_arena_alloc(loader->arena, loader->count, sizeof *has_namesake);
    struct ctfp_map seen = {0};
    for (size_t i = 0; i < loader->count; i++) {
        labels[i] = readable_name(loader, loader->symbols[i].name);
        bool *first = ctfp_map_add(&seen, loader->arena, NULL, labels[i], &has_namesake[i]);
        if (first)
            *first = has_namesake[i] = true;
    }
    for (size_t i = 0; i < loader->count; i++) {
        char address[32];
        snprintf(address, sizeof address, "@0x%" PRIx64, loader->symbols[i].low);
        if (has_namesake[i])
            labels[i] = ctfp_arena_join(loader->arena, labels[i], address, "");
    }
    return labels;
}

/* Where symbols overlap, as entry points into one routine do, an address is of the latest start. */
static struct ctfp_ranges make_ranges(struct loader *loader)
{
    const struct symbol *symbols = loader->symbols;
    struct ctfp_ranges ranges = {0};
    size_t *open = ctfp_arena_alloc(loader->arena, loader->count, sizeof *open), depth = 0;
    for (size_t i = 0; i < loader->count; i++) {
        uint64_t last = i + 1 < loader->count ? symbols[i + 1].low - 1 : UINT64_MAX;
        open[depth++] = i;
        for (uint64_t low = symbols[i].low; depth; depth--) {
            size_t index = open[depth - 1];
            uint64_t high = CTFP_MIN(symbols[index].high, last);
            if (high < low)
                continue;
            *CTFP_PUSH(loader->arena, ranges.items, ranges.count) =
                (struct ctfp_range){low, high, index};
            if (high == last)
                break;
            low = high + 1;
        }
    }
    return ranges;
}

static void load(void *context)
{
    struct loader *loader = context;
    list_symbols(loader);
    if (loader->count == 0)
        return;
    qsort(loader->symbols, loader->count, sizeof *loader->symbols, by_address_then_merit);
    drop_spare_symbols(loader);
    loader->enumeration = CTFP_NEW(loader->arena, struct ctfp_enumeration);
    loader->enumeration->labels = make_labels(loader);
    loader->enumeration->label_count = loader->count;
    loader->enumeration->ranges = make_ranges(loader);
    loader->enumeration->is_symbols = true;
}

static bool read_elf(struct loader *loader, const char *path, struct ctfp_message *error)
{
    if (!gelf_getehdr(loader->elf, &loader->header)) {
        ctfp_fail(error, path, "this is not an ELF file");
        return ctfp_hint(error, "give what the linker wrote, from which a .bin or .hex is made");
    }
    if (loader->header.e_type == ET_REL)
        return ctfp_fail(error, path, "this has not been linked, so its symbols have no addresses");
    if (!ctfp_arena_try(loader->arena, load, loader))
        return ctfp_fail_memory(error);
    if (loader->enumeration)
        return true;
    ctfp_fail(error, path, "it has no symbols: it has been stripped, or is cut short");
    return ctfp_hint(error, "link it without -s, or give a copy from before 'strip'");
}

const struct ctfp_enumeration *ctfp_read_symbols(struct ctfp_arena *arena, const char *path,
                                                 struct ctfp_message *error)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0) {
        ctfp_fail_errno(error, path);
        return NULL;
    }
    elf_version(EV_CURRENT);
    struct loader loader = {.arena = arena, .elf = elf_begin(descriptor, ELF_C_READ, NULL)};
    bool good = read_elf(&loader, path, error);
    free(loader.demangled);
    elf_end(loader.elf);
    close(descriptor);
    return good ? loader.enumeration : NULL;
}
