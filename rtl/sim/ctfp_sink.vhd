-- Makes the packets of docs/wire-format.md, for the entity that `ctfprobe gen --language vhdl`
-- writes after it. It suits VHDL-93 and VHDL-2008.
--
-- VHDL runs nothing when a simulation ends. So the events of each edge make a packet of their own,
-- which is in the file before the process waits again.
library ieee;
use ieee.std_logic_1164.all;
use ieee.numeric_std.all;

package ctfp_sink is
    type ctfp_bytes is array (natural range <>) of natural range 0 to 255;

    type ctfp_state is record
        bytes                 : ctfp_bytes(0 to 4095);
        bits                  : natural;  -- of the open packet, or 0
        now, packets          : unsigned(63 downto 0);
        was_reset, has_warned : boolean;
    end record;

    type ctfp_byte_file is file of character;

    function ctfp_path(name : string; instance : natural) return string;
    function ctfp_start(uuid : std_logic_vector(0 to 127); instance : natural) return ctfp_state;

    -- Gives strings as ctfp_text.v does: from first character highest, to first character lowest.
    function ctfp_text(strings : std_logic_vector; length : positive) return std_logic_vector;

    procedure ctfp_record(state : inout ctfp_state; path, name : string; fire : std_logic;
                          id : unsigned(31 downto 0); fields : std_logic_vector);
    procedure ctfp_send(state : inout ctfp_state; path : string);
    procedure ctfp_reset(state : inout ctfp_state; path : string);
    procedure ctfp_await_reset(state : inout ctfp_state);
end package;

package body ctfp_sink is
    constant HEADER_BITS : natural := 8 * 56;
    constant MOST_BITS   : natural := 8 * (4096 - 4);

    subtype word is bit_vector(31 downto 0);
    type words is array (0 to 255) of word;

    function tabulate return words is
        variable table : words;
    begin
        for i in table'range loop
            table(i) := to_bitvector(std_logic_vector(to_unsigned(i, 32)));
            for k in 1 to 8 loop
                if table(i)(0) = '1' then
                    table(i) := (table(i) srl 1) xor x"EDB88320";
                else
                    table(i) := table(i) srl 1;
                end if;
            end loop;
        end loop;
        return table;
    end function;

    constant CRC_TABLE : words := tabulate;

    function crc32(bytes : ctfp_bytes) return std_logic_vector is
        variable crc   : word := (others => '1');
        variable index : natural;
    begin
        for i in bytes'range loop
            index := 0;
            for k in 7 downto 0 loop
                index := 2 * index + (bit'pos(crc(k)) + bytes(i) / 2 ** k) mod 2;
            end loop;
            crc := CRC_TABLE(index) xor (x"00" & crc(31 downto 8));
        end loop;
        return to_stdlogicvector(not crc);
    end function;

    -- From the byte `at` on, with zeros to the end of the last one and for unknown bits.
    procedure put(bytes : inout ctfp_bytes; at : natural; value : std_logic_vector) is
        constant bits : bit_vector(value'length - 1 downto 0) := to_bitvector(value);
    begin
        bytes(at to at + (bits'length - 1) / 8) := (at to at + (bits'length - 1) / 8 => 0);
        for i in bits'range loop
            if bits(i) = '1' then
                bytes(at + i / 8) := bytes(at + i / 8) + 2 ** (i mod 8);
            end if;
        end loop;
    end procedure;

    function ctfp_path(name : string; instance : natural) return string is
    begin
        if instance = 0 then
            return name & ".ctf";
        end if;
        return name & ".ctf." & integer'image(instance);
    end function;

    function ctfp_start(uuid : std_logic_vector(0 to 127); instance : natural) return ctfp_state is
        variable state : ctfp_state;
    begin
        put(state.bytes, 0, x"C1FC1FC1");
        for i in 0 to 15 loop
            put(state.bytes, 4 + i, uuid(8 * i to 8 * i + 7));
        end loop;
        state.bytes(21) := instance;
        state.now := (others => '0');
        state.packets := (others => '0');
        return state;
    end function;

    function ctfp_text(strings : std_logic_vector; length : positive) return std_logic_vector is
        constant given : std_logic_vector(strings'length - 1 downto 0) := strings;
        variable bytes : std_logic_vector(given'range) := (others => '0');
        variable first, at : natural;
    begin
        for copy in 0 to given'length / (8 * length) - 1 loop
            first := 8 * length * copy;
            at := first;
            for i in length - 1 downto 0 loop
                if at /= first or given(first + 8 * i + 7 downto first + 8 * i) /= x"00" then
                    bytes(at + 7 downto at) := given(first + 8 * i + 7 downto first + 8 * i);
                    at := at + 8;
                end if;
            end loop;
        end loop;
        return bytes;
    end function;

    procedure seal(state : inout ctfp_state; path : string; size : natural; is_spoilt : boolean) is
        file output : ctfp_byte_file open append_mode is path;  -- VHDL-93 flushes only by closing
    begin
        put(state.bytes, 22, std_logic_vector(
            state.packets(47 downto 0) & to_unsigned(state.bits, 16) & to_unsigned(8 * (size + 4), 16)));
        put(state.bytes, 40, std_logic_vector(state.now & state.now));
        put(state.bytes, size, crc32(state.bytes(0 to size - 1)));
        if is_spoilt then
            for i in size to size + 3 loop  -- an inverted CRC tells a reader why
                state.bytes(i) := 255 - state.bytes(i);
            end loop;
        end if;
        for i in 0 to size + 3 loop
            write(output, character'val(state.bytes(i)));
        end loop;
        state.bits := 0;
        state.packets := state.packets + 1;
    end procedure;

    procedure ctfp_send(state : inout ctfp_state; path : string) is
    begin
        if state.bits /= 0 then
            seal(state, path, (state.bits + 7) / 8, false);
        end if;
    end procedure;

    function header(id : unsigned(31 downto 0); now : unsigned) return std_logic_vector is
    begin
        if id < 30 then
            return std_logic_vector(now(26 downto 0) & id(4 downto 0));
        elsif id < 256 then
            return std_logic_vector(id(7 downto 0) & now(26 downto 0) & "11110");
        end if;
        return std_logic_vector(id & now(26 downto 0) & "11111");
    end function;

    procedure warn(state : inout ctfp_state; what : string) is
    begin
        assert state.has_warned report what severity warning;
        state.has_warned := true;
    end procedure;

    -- An event with an unknown bit gets a damaged packet of its own.
    procedure add(state : inout ctfp_state; path, name : string; bits : std_logic_vector) is
        constant is_spoilt : boolean := is_x(bits);
        variable at : natural;
    begin
        if is_spoilt or (state.bits + 7) / 8 * 8 + bits'length > MOST_BITS then
            ctfp_send(state, path);
        end if;
        if state.bits = 0 then
            state.bits := HEADER_BITS;
        end if;
        at := (state.bits + 7) / 8;
        put(state.bytes, at, bits);
        state.bits := 8 * at + bits'length;
        if is_spoilt then
            warn(state, "a field of " & name & " has an unknown bit: expect damaged packets");
            seal(state, path, (state.bits + 7) / 8, true);
        end if;
    end procedure;

    procedure ctfp_record(state : inout ctfp_state; path, name : string; fire : std_logic;
                          id : unsigned(31 downto 0); fields : std_logic_vector) is
    begin
        if to_x01(fire) = '1' then
            add(state, path, name, fields & header(id, state.now));
        else
            warn(state, "the strobe of " & name & " is unknown");
        end if;
    end procedure;

    -- An empty packet with a byte of padding tells a reader that the reset has lost nothing.
    procedure ctfp_reset(state : inout ctfp_state; path : string) is
    begin
        if state.packets /= 0 then
            state.bits := HEADER_BITS;
            state.bytes(HEADER_BITS / 8) := 0;
            seal(state, path, HEADER_BITS / 8 + 1, false);
        end if;
        state.now := (others => '0');
        state.packets := (others => '0');
        state.was_reset := true;
    end procedure;

    procedure ctfp_await_reset(state : inout ctfp_state) is
    begin
        state.now := state.now + 1;
        assert state.now /= 100 report "nothing is recorded until rst has been high" severity warning;
    end procedure;
end package body;
