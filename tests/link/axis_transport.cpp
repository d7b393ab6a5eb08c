/*
 * Usage: axis_transport SPACING READY_PERCENT [CYCLES RESET_SPACING]
 *
 * A user's transport around a generated `tracer` with --link axis. Frames go to standard output and
 * commands come from standard input, and any breach of AXI4-Stream's rules ends it. `tick` fires
 * once in SPACING cycles, and its n is seven times the cycles since reset.
 */
#include <fcntl.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <random>
#include <tuple>
#include <vector>

#include "Vtracer.h"

namespace
{

Vtracer tracer;
std::mt19937 random_bits;
constexpr unsigned word_bytes = sizeof tracer.ctfp_m_axis_tdata;
std::vector<uint8_t> frame;
bool was_reset_within_frame;

void require(bool condition, const char *rule)
{
    if (!condition) {
        std::fprintf(stderr, "breach: %s\n", rule);
        std::exit(1);
    }
}

auto offer()
{
    return std::make_tuple(tracer.ctfp_m_axis_tvalid, tracer.ctfp_m_axis_tdata,
                           tracer.ctfp_m_axis_tkeep, tracer.ctfp_m_axis_tlast);
}

void end_frame()
{
    size_t size = frame.size() < 24 ? SIZE_MAX : (frame[22] + 256U * frame[23]) / 8;
    require(frame[0] == 0xC1, "a frame starts with a packet");
    require(frame.size() == size || (frame.size() < size && was_reset_within_frame),
            "a frame is one packet, unless a reset cuts it short");
    std::fwrite(frame.data(), 1, frame.size(), stdout);
    std::fflush(stdout);
    was_reset_within_frame = was_reset_within_frame && frame.size() == size;
    frame.clear();
}

void take_word()
{
    unsigned keep = tracer.ctfp_m_axis_tkeep;
    require(keep && !(keep & (keep + 1)), "bytes are kept from the lowest up");
    require(tracer.ctfp_m_axis_tlast || keep >> (word_bytes - 1),
            "only a last word is partly kept");
    for (uint64_t data = tracer.ctfp_m_axis_tdata; keep; keep >>= 1, data >>= 8)
        frame.push_back(static_cast<uint8_t>(data));
    if (tracer.ctfp_m_axis_tlast)
        end_frame();
}

/* In random lanes, with noise in the others. False at the end of the input. */
bool offer_commands()
{
    uint64_t data = 0;
    unsigned keep = 0;
    for (unsigned lane = 0; lane < word_bytes; lane++) {
        auto byte = static_cast<uint8_t>(random_bits());
        ssize_t got = random_bits() % 4 ? read(STDIN_FILENO, &byte, 1) : -1;
        if (got == 0)
            return false;
        data |= uint64_t{byte} << 8 * lane;
        keep |= (got == 1 ? 1U : 0U) << lane;
    }
    tracer.ctfp_s_axis_tdata = data;
    tracer.ctfp_s_axis_tkeep = keep;
    tracer.ctfp_s_axis_tvalid = keep != 0;
    return true;
}

/* Offers an empty word for one cycle and takes it back, as a transport does that is reset. */
void withdraw_a_word(uint64_t cycle)
{
    if (cycle % 16 == 12 || cycle % 16 == 13) {
        tracer.ctfp_s_axis_tkeep = 0;
        tracer.ctfp_s_axis_tvalid = cycle % 16 == 12;
    }
}

void run_cycle()
{
    tracer.clk = 0;
    tracer.eval();
    auto before = offer();
    bool is_held = tracer.ctfp_m_axis_tvalid && !tracer.ctfp_m_axis_tready;
    bool command_passes = tracer.ctfp_s_axis_tready;
    if (tracer.ctfp_m_axis_tvalid && tracer.ctfp_m_axis_tready)
        take_word();
    tracer.clk = 1;
    tracer.eval();
    require(!is_held || offer() == before, "an offer stands until it is taken");
    tracer.ctfp_s_axis_tvalid = tracer.ctfp_s_axis_tvalid && !command_passes;
}

} // namespace

int main(int argc, char **argv)
{
    auto argument = [&](int i) { return i < argc ? std::strtoull(argv[i], nullptr, 10) : 0; };
    uint64_t spacing = argument(1), percent = argument(2), end = argument(3), resets = argument(4);
    fcntl(STDIN_FILENO, F_SETFL, O_NONBLOCK);

    for (uint64_t cycle = 0, now = 0; !end || cycle < end; cycle++) {
        tracer.rst = cycle == 0 || (resets && random_bits() % resets == 0);
        was_reset_within_frame = was_reset_within_frame || (tracer.rst && cycle);
        tracer.tick_fire = now % spacing == 0;
        tracer.tick_n = 7 * now & 0xFFFFFF;
        tracer.ctfp_m_axis_tready = random_bits() % 100 < percent;
        withdraw_a_word(cycle);
        if (!end && cycle % 16 == 0 && !tracer.ctfp_s_axis_tvalid && !offer_commands())
            break;
        run_cycle();
        now = tracer.rst ? 0 : now + 1;
    }
    return 0;
}
