// For simulation only: the file NAME.ctf, or the file or pipe that the simulator's argument
// +NAME=FILE gives. It exists only if CTFP_SINK is defined, so other tools can be given this file.
//
// After $fatal, $stop or an abort, or in a harness that never calls final(), no `final` block runs
// under Verilator. So the C++ below calls the generated module's `ctfp_rescue` instead. It does its
// own writing, as the runtime may be gone by then.
`ifdef CTFP_SINK
`begin_keywords "1800-2005"
`default_nettype none
// verilator lint_off TIMESCALEMOD
// verilator lint_off BLKSEQ
// verilator lint_off WIDTH

module ctfp_file #(
    parameter NAME        = "trace",
    parameter INSTANCE_ID = 0  // if not 0, the file's name ends in .1, .2...
);
`ifdef VERILATOR
    string path;
    reg [63:0] handle;
`else
    reg [8*4096-1:0] path;
    integer handle;
`endif
    reg is_open, is_pipe;

    // Appending, two sinks that share a file by mistake make damage, and neither one vanishes.
    initial begin : open
        integer emptied;
        if (!$value$plusargs({NAME, "=%s"}, path)) $sformat(path, "%0s.ctf", NAME);
        if (INSTANCE_ID != 0) $sformat(path, "%0s.%0d", path, INSTANCE_ID);
        emptied = $fopen(path, "wb");
        is_open = emptied != 0;
        if (!is_open) $fatal(1, "%m: cannot write to %0s", path);
        is_pipe = $ftell(emptied) != 0;
`ifdef VERILATOR
        handle = $c64("this->guard.open(", path, ", [this] { this->rescue(); })");
`else
        handle = $fopen(path, "ab");
`endif
        $fclose(emptied);
    end

    function put(input [31:0] bits, input integer bytes);
        integer at;
        begin
            for (at = 0; at < 8 * bytes; at = at + 8)
`ifdef VERILATOR
                $c("putc_unlocked(", bits[at+:8], ", reinterpret_cast<FILE*>(", handle, "));");
`else
                $fwrite(handle, "%c", bits[at+:8]);
`endif
            put = 1'b0;
        end
    endfunction

    function flush(input unused);
        begin
`ifdef VERILATOR
            $c("fflush(reinterpret_cast<FILE*>(", handle, "));");
`else
            $fflush(handle);
`endif
            flush = 1'b0;
        end
    endfunction

`ifdef VERILATOR
    task rescue;
        // verilator public
        ctfp_sampling.ctfp_rescue;
    endtask

`systemc_header
#ifndef CTFP_FILE_DEFINED
#define CTFP_FILE_DEFINED
#include <array>
#include <csignal>
#include <functional>
#include <mutex>
#include <set>
#include <unistd.h>

class ctfp_guarded_file {
    struct Process {
        std::recursive_mutex mutex;
        std::set<ctfp_guarded_file*> files;
        struct sigaction earlier[NSIG];

        Process() {
            struct sigaction action = {};
            action.sa_sigaction = on_signal;
            action.sa_flags = SA_SIGINFO | SA_ONSTACK;
            for (int number : {SIGABRT, SIGSEGV, SIGBUS, SIGFPE, SIGILL})
                sigaction(number, &action, &earlier[number]);
            atexit(rescue_all);
        }
    };

    std::function<void()> m_rescue;
    pid_t m_owner = getpid();  // a child process must not write the packet again
    FILE* m_stream = nullptr;
    char m_buffer[8192];  // so that a packet takes one system call

    // Never freed, since a model may be destroyed after exit() has begun.
    static Process& process() {
        static Process* const the_process = new Process;
        return *the_process;
    }

    static void rescue_all() {
        const std::lock_guard<std::recursive_mutex> lock{process().mutex};
        for (ctfp_guarded_file* file : process().files) file->rescue();
    }

    // A signal from outside may have come in the middle of an event, so that counts as a kill. A
    // fault comes again by itself, to the earlier handler.
    static void on_signal(int number, siginfo_t* info, void*) {
        const bool is_fault = info->si_code > 0;
        sigaction(number, &process().earlier[number], nullptr);
        if (is_fault || info->si_pid == getpid()) rescue_all();
        if (!is_fault) raise(number);
    }

    void rescue() {
        if (m_owner == getpid()) m_rescue();
    }

public:
    // Writes what follows a packet's magic number, and then the CRC of both.
    static void put_with_crc(uintptr_t file, const uint32_t* words, size_t size) {
        static const std::array<uint32_t, 256> table = [] {
            std::array<uint32_t, 256> made;
            for (uint32_t i = 0; i < 256; i++) {
                made[i] = i;
                for (int k = 0; k < 8; k++) made[i] = made[i] >> 1 ^ (made[i] & 1) * 0xEDB88320;
            }
            return made;
        }();
        const uint8_t* const bytes = reinterpret_cast<const uint8_t*>(words);
        uint32_t crc = ~0xC1FC1FC1;
        for (int i = 0; i < 4; i++) crc = table[crc & 255] ^ crc >> 8;
        for (size_t i = 0; i < size; i++) crc = table[(crc ^ bytes[i]) & 255] ^ crc >> 8;
        crc = ~crc;
        fwrite(bytes, 1, size, reinterpret_cast<FILE*>(file));
        fwrite(&crc, 1, 4, reinterpret_cast<FILE*>(file));
    }

    uintptr_t open(const std::string& path, std::function<void()> rescue) {
        const std::lock_guard<std::recursive_mutex> lock{process().mutex};
        m_stream = fopen(path.c_str(), "ab");
        if (!m_stream) m_stream = tmpfile();  // a harness may go on after the $fatal
        setvbuf(m_stream, m_buffer, _IOFBF, sizeof m_buffer);
        m_rescue = rescue;
        process().files.insert(this);
        return reinterpret_cast<uintptr_t>(m_stream);
    }

    ~ctfp_guarded_file() {
        if (!m_stream) return;
        const std::lock_guard<std::recursive_mutex> lock{process().mutex};
        rescue();
        process().files.erase(this);
        fclose(m_stream);
    }
};
#endif
`systemc_interface
    ctfp_guarded_file guard;
`verilog
`endif
endmodule

// verilator lint_on WIDTH
// verilator lint_on BLKSEQ
`default_nettype wire
`end_keywords
`endif
