#include "faults.h"

#include <string.h>

#include "say.h"
#include "words.h"

static bool add_line(const char *name, const char *number, uint8_t *mask)
{
    uint64_t line = 0;
    if (!parse_number(name, number, 0, 7, &line))
        return false;
    *mask |= (uint8_t)(1U << line);
    return true;
}

static bool add_swap(struct data_lines *lines, const char *value)
{
    g_auto(GStrv) pair = g_strsplit(value, ",", 0);
    if (lines->swapped)
        return refuse("only one pair of lines can be swapped");
    if (g_strv_length(pair) == 2 &&
        !(add_line("swap", pair[0], &lines->swapped) && add_line("swap", pair[1], &lines->swapped)))
        return false;
    return (lines->swapped & (lines->swapped - 1)) != 0 ||
           refuse("swap takes two lines, as in swap=2,5, not '%s'", value);
}

bool faults_add(struct faults *faults, const char *text)
{
    const struct {
        const char *name;
        bool *flag;
    } plain[] = {
        {"no-permission", &faults->no_permission},
        {"busy", &faults->busy},
        {"other-busy", &faults->other_busy},
        {"no-driver", &faults->no_driver},
        {"stubborn", &faults->stubborn},
        {"wrong-eeprom", &faults->wrong_eeprom},
        {"blank-eeprom", &faults->blank_eeprom},
        {"no-clock", &faults->no_clock},
        {"transmit-only", &faults->transmit_only},
        {"no-rom", &faults->no_rom},
        {"no-flow-control", &faults->no_flow_control},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(plain); i++)
        if (strcmp(text, plain[i].name) == 0) {
            *plain[i].flag = true;
            return true;
        }

    const char *low = value_after(text, "stuck-low");
    const char *high = value_after(text, "stuck-high");
    const char *pair = value_after(text, "swap");
    if (low)
        return add_line("stuck-low", low, &faults->lines.stuck_low);
    if (high)
        return add_line("stuck-high", high, &faults->lines.stuck_high);
    return pair ? add_swap(&faults->lines, pair) : refuse("there is no fault '%s'", text);
}

bool faults_suit(const struct faults *faults, enum mode mode, bool canned)
{
    bool bad_lines = faults->lines.stuck_low || faults->lines.stuck_high || faults->lines.swapped;
    if (bad_lines && (mode == MODE_UART || mode == MODE_NONE))
        return refuse("this link has no data lines to be stuck or swapped");
    if (faults->no_flow_control && mode != MODE_UART)
        return refuse("only a UART can lack flow control");
    if (faults->no_rom && mode == MODE_FT60X)
        return refuse("the probe behind this link always has its ROM");
    if (mode == MODE_NONE &&
        (faults->no_permission || faults->busy || faults->other_busy || faults->no_driver ||
         faults->stubborn || faults->wrong_eeprom || faults->blank_eeprom))
        return refuse("this link has no FTDI chip to have that fault");
    if (canned && (bad_lines || faults->no_clock || faults->no_rom || faults->no_flow_control))
        return refuse("with --canned there is no FPGA to have that fault");
    return true;
}
