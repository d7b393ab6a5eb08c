/* NAME_sim.vhd: the package of ctfp_sink.vhd, and an entity with the module's ports. */
#include <inttypes.h>

#include "gen/vhdl.h"

/* Always a vector, so that any of them can be joined. */
static void print_slice(struct ctfp_page *page, const struct ctfp_port_slice *slice)
{
    const struct ctfp_port *port = slice->port;
    if (!port) {
        ctfp_print(page, "std_logic_vector'(1 to %u => '0')", (unsigned)slice->bits);
    } else if (port->bits == 1) {
        ctfp_print(page, "std_logic_vector'(0 => %s)", port->name);
    } else {
        bool is_text = port->field->kind == CTFP_TEXT;
        ctfp_print(page, "%s(%s(%u downto %u)", is_text ? "ctfp_text" : "std_logic_vector",
                   port->name, (unsigned)(slice->lowest + slice->bits - 1),
                   (unsigned)slice->lowest);
        if (is_text)
            ctfp_print(page, ", %" PRIu64, port->field->length);
        ctfp_print(page, ")");
    }
}

static void print_event(struct ctfp_design *design, struct ctfp_page *page,
                        const struct ctfp_tracepoint *point)
{
    const struct ctfp_clocking *clocking = point->clocking;
    const char *fire = point->ports.items[0]->name;
    if (clocking)
        fire = ctfp_arena_join(&design->arena, fire, " and not ", clocking->reset);
    ctfp_print(page,
               "            if rising_edge(%s) and to_x01(%s) /= '0' then\n"
               "                ctfp_record(ctfp_trace, ctfp_file, \"%s\", %s, x\"%08" PRIX64 "\",",
               clocking ? clocking->clock : "clk", fire, point->name, fire, point->event->class.id);
    for (size_t k = point->slice_count; k--;) {
        ctfp_print(page, "\n                    %s", k + 1 < point->slice_count ? "& " : "");
        print_slice(page, &point->slices[k]);
    }
    ctfp_print(page, "%s);\n            end if;\n", point->slice_count ? "" : " \"\"");
}

static bool ends_with(const char *name, const char *ending)
{
    return strlen(name) >= strlen(ending) && !strcmp(name + strlen(name) - strlen(ending), ending);
}

static void print_idle_pins(struct ctfp_design *design, struct ctfp_page *page)
{
    size_t count;
    const struct ctfp_fixed_port *ports = ctfp_gen_link_ports(design, &count);
    for (const struct ctfp_fixed_port *port = ports; port < ports + count; port++) {
        if (strcmp(port->direction, "input") == 0)
            continue;
        bool is_serial = design->options.link == CTFP_LINK_UART;
        bool rests_high = is_serial || ends_with(port->name, "_n");
        const char *level = strcmp(port->direction, "inout") == 0 ? "Z" : rests_high ? "1" : "0";
        ctfp_print(page, port->bits > 1 ? "    %s <= (others => '%s');\n" : "    %s <= '%s';\n",
                   port->name, level);
    }
}

static void print_process(struct ctfp_design *design, struct ctfp_page *page)
{
    ctfp_print(page, "\n    process (clk");
    for (size_t i = 0; i < design->events.domain_count; i++)
        if (design->clockings[i].crossing)
            ctfp_print(page, ", %s", design->clockings[i].clock);
    ctfp_print(page, ")\n        variable ctfp_trace : ctfp_state := ctfp_start(x\"");
    for (size_t i = 0; i < CTFP_UUID_BYTES; i++)
        ctfp_print(page, "%02X", design->uuid[i]);
    ctfp_print(page, "\", INSTANCE_ID);\n"
                     "    begin\n"
                     "        if to_x01(rst) = '1' then\n"
                     "            if rising_edge(clk) then\n"
                     "                ctfp_reset(ctfp_trace, ctfp_file);\n"
                     "            end if;\n"
                     "        elsif ctfp_trace.was_reset then\n");
    for (size_t i = 0; i < design->point_count; i++)
        print_event(design, page, &design->points[i]);
    ctfp_print(page, "            ctfp_send(ctfp_trace, ctfp_file);\n"
                     "            if rising_edge(clk) then\n"
                     "                ctfp_trace.now := ctfp_trace.now + 1;\n"
                     "            end if;\n"
                     "        elsif rising_edge(clk) then\n"
                     "            ctfp_await_reset(ctfp_trace);\n"
                     "        end if;\n"
                     "    end process;\n");
}

/*
 * With the package in the same file, the files can be analysed in any order. It is named after the
 * probe, since analysing one package again would make another probe's entity obsolete.
 */
static void print_sink(struct ctfp_design *design, struct ctfp_page *page)
{
    static const char package[] = "ctfp_sink";
    const struct ctfp_tsdl_file *file = ctfp_gen_library;
    while (strcmp(file->name, "ctfp_sink.vhd") != 0)
        file++;
    const char *rest = ctfp_arena_text(&design->arena, (const char *)file->bytes, file->size);
    for (const char *at; (at = strstr(rest, package)); rest = at + strlen(package))
        ctfp_print(page, "%.*s%s_%s", (int)(at - rest), rest, package, design->options.name);
    ctfp_print(page, "%s", rest);
}

void ctfp_gen_print_vhdl_entity(struct ctfp_design *design, struct ctfp_page *page,
                                const struct ctfp_page *interface)
{
    const char *name = design->options.name;
    ctfp_print(page,
               "-- For simulation only, written by `ctfprobe gen`: it takes the probe's place, and "
               "writes every\n-- event to the file %s.ctf.\n\n",
               name);
    print_sink(design, page);
    ctfp_print(page,
               "\nlibrary ieee;\nuse ieee.std_logic_1164.all;\nuse ieee.numeric_std.all;\n"
               "use work.ctfp_sink_%s.all;\n\nentity %s is\n",
               name, name);
    ctfp_print(page, "%.*s", (int)interface->size, interface->text);
    ctfp_print(page,
               "end entity;\n\narchitecture ctfp_to_file of %s is\n"
               "    constant ctfp_file : string := ctfp_path(\"%s\", INSTANCE_ID);\n\n"
               "    -- This empties a file, and keeps a pipe open between packets.\n"
               "    file ctfp_output : ctfp_byte_file open write_mode is ctfp_file;\nbegin\n",
               name, name);
    print_idle_pins(design, page);
    print_process(design, page);
    ctfp_print(page, "end architecture;\n");
}
