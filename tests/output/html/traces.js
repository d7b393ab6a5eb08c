/* Writes the traces that the page is tried on, each into a folder of its name. */
'use strict';
const {execFileSync} = require('node:child_process');
const fs = require('node:fs');

const MARKUP = '</script><!--<script><img src=x onerror=alert(1)>&amp;';
const FAR = 2n ** 63n;

const PREAMBLE = `/* CTF 1.8 */
typealias integer { size = 8; } := u8;
typealias integer { size = 32; } := u32;
typealias integer { size = 64; } := u64;
trace {
    major = 1; minor = 8; byte_order = le;
    packet.header := struct { u32 magic; u8 stream_id; };
};`;

/** Little-endian. */
function integer(bits, value) {
    return Buffer
        .from(BigInt.asUintN(bits, BigInt(value)).toString(16).padStart(bits / 4, '0'), 'hex')
        .reverse();
}

function clock(name, attributes) {
    return `clock { name = ${name}; ${attributes} };
        typealias integer { size = 64; map = clock.${name}.value; } := ${name}_t;`;
}

function stream(id, clockName) {
    return `stream {
        id = ${id};
        packet.context := struct {
            u32 packet_size; u32 content_size; u32 packet_seq_num; u64 events_discarded;
            ${clockName ? `${clockName}_t timestamp_begin; ${clockName}_t timestamp_end;` : ''}
        };
        event.header := struct { u8 id; ${clockName ? `${clockName}_t timestamp;` : ''} };
    };`;
}

function eventClass(streamId, id, name, fields) {
    return `event {
        name = "${name}"; id = ${id}; stream_id = ${streamId};
        fields := struct { ${fields} };
    };`;
}

/** Each event is its id, its cycles or null, and its fields' bytes. */
function packet({streamId = 0, sequence = 0, discarded = 0}, events) {
    const stamp = cycles => cycles === null ? [] : [integer(64, cycles)];
    const rest = Buffer.concat([
        integer(32, sequence),
        integer(64, discarded),
        ...stamp(events[0][1]),
        ...stamp(events.at(-1)[1]),
        ...events.flatMap(
            ([id, cycles, ...fields]) => [integer(8, id), ...stamp(cycles), ...fields]),
    ]);
    const size = integer(32, (13 + rest.length) * 8);
    return Buffer.concat([integer(32, 0xc1fc1fc1), integer(8, streamId), size, size, rest]);
}

function save(name, declarations, files) {
    fs.mkdirSync(name);
    fs.writeFileSync(`${name}/metadata`, [PREAMBLE, ...declarations].join('\n'));
    for (const [file, packets] of Object.entries(files))
        fs.writeFileSync(`${name}/${file}`, Buffer.concat(packets));
    return name;
}

const range = (count, make) => Array.from({length: count}, (_, i) => make(i));

const BUS = [
    clock('bus', 'freq = 100000000;'),
    stream(0, 'bus'),
    eventClass(0, 0, 'request',
        'u8 tag; enum : u8 { READ, WRITE } op; integer { size = 32; base = 16; } address;'),
    eventClass(0, 1, 'response', 'u8 tag;'),
];

/** Request n is at cycle 100 n, and is answered after 10 cycles; but number 77 after 90. */
function transactions(first, count) {
    return range(count, i => first + i).flatMap(n => [
        [0, 100 * n, integer(8, n), integer(8, n % 2), integer(32, 0xab00 + n)],
        [1, 100 * n + (n === 77 ? 90 : 10), integer(8, n)],
    ]);
}

const TRACES = {
    /* Transactions 0 to 199, of which 100 to 119 are dropped. */
    bus: name => save(name, BUS, {stream: [
        packet({}, transactions(0, 100)),
        packet({sequence: 1, discarded: 40}, transactions(120, 1)),
        packet({sequence: 2, discarded: 40}, transactions(121, 79)),
    ]}),

    /* The worst latency is in the second run. */
    runs: name => save(name, BUS, {stream: [
        packet({}, transactions(100, 20)), packet({sequence: 1}, transactions(120, 20)),
        packet({}, transactions(70, 10)), packet({sequence: 1}, transactions(80, 10)),
    ]}),

    /* Request 5 is never answered, and transactions 20 to 29 are dropped. */
    unanswered: name => save(name, BUS, {stream: [
        packet({}, transactions(0, 20).filter((_, i) => i !== 11)),
        packet({sequence: 1, discarded: 20}, transactions(30, 10)),
    ]}),

    /* The second packet has an unknown event among good ones, and the last is cut short. */
    damaged: name => save(name, BUS, {stream: [
        packet({}, transactions(0, 5)),
        packet({sequence: 1}, [...transactions(5, 3), [99, 790], ...transactions(8, 2)]),
        packet({sequence: 2}, transactions(10, 5)),
        packet({sequence: 3}, transactions(15, 5)).subarray(0, -13),
    ]}),

    /* Five packets of 20 events with a CRC, which one bit of the third spoils. */
    spoilt: name => {
        execFileSync('make-trace', [name, 'crc', '1', '100']);
        const bytes = fs.readFileSync(`${name}/stream`), magic = bytes.subarray(0, 20);
        const fourth = range(3, () => 0).reduce(start => bytes.indexOf(magic, start + 1), 0);
        bytes[fourth - 1] ^= 1;
        fs.writeFileSync(`${name}/stream`, bytes);
        return name;
    },

    /* Two bursts of ten transactions, ten million cycles apart. */
    idle: name => save(name, BUS, {
        stream: [packet({}, [...transactions(0, 10), ...transactions(100000, 10)])],
    }),

    /* Four are open at once. Request n is at cycle 10 n, and takes 32 + n % 4 cycles. */
    pipeline: name => save(name, BUS, {stream: [packet({}, range(40, n => [
        [0, 10 * n, integer(8, n), integer(8, 0), integer(32, n)],
        [1, 10 * n + 32 + n % 4, integer(8, n)],
    ]).flat().sort((a, b) => a[1] - b[1]))]}),

    /* A level of 0 to 9 in each of 20,000 cycles, but for a peak at 12,345 and a dip at 777. */
    peak: name => save(name, [
        clock('bus', 'freq = 1000;'), stream(0, 'bus'),
        eventClass(0, 0, 'sample', 'integer { size = 8; signed = true; } level;'),
    ], {stream: [packet({}, range(20000,
        i => [0, i, integer(8, {12345: 99, 777: -50}[i] ?? i % 10)]))]}),

    /* Forty classes, whose names are long and differ only near their ends. Each has one event. */
    lanes: name => save(name, [
        clock('bus', 'freq = 1000;'), stream(0, 'bus'),
        ...range(40, i => eventClass(0, i, `memory_controller_channel_${i}_done`,
            'enum : u8 { WAITING_FOR_THE_ARBITER } outstanding_state;')),
    ], {stream: [packet({}, range(40, i => [i, 10 * i, integer(8, 0)]))]}),

    /* A change monitor's events. Those between cycles 500 and 700 are lost. */
    states: name => {
        const change = (cycles, from, to) => [1, cycles, integer(8, from), integer(8, to)];
        const tick = cycles => [2, cycles];
        return save(name, [
            clock('bus', 'freq = 1000;'), stream(0, 'bus'),
            'typealias enum : u8 { IDLE, FETCH, EXECUTE } := state;',
            eventClass(0, 0, 'fsm_start', 'state value;'),
            eventClass(0, 1, 'fsm_change', 'state from; state to;'), eventClass(0, 2, 'tick', ''),
        ], {stream: [
            packet({}, [
                [0, 0, integer(8, 0)], change(100, 0, 1), change(250, 1, 2), change(400, 2, 0),
                tick(500),
            ]),
            packet({sequence: 2}, [tick(700), change(800, 0, 2), tick(999)]),
        ]});
    },

    displays: name => save(name, [
        `env { display_format_top_7 = "<b>read</b> %0d words at %h\\n"; };`,
        clock('bus', 'freq = 1000;'), stream(0, 'bus'),
        eventClass(0, 0, 'top_7', 'u8 count; u32 address;'),
    ], {stream: [packet({}, range(3,
        i => [0, 100 * i, integer(8, 10 + i), integer(32, 0xbeef + i)]))]}),

    /* What the page cannot compare: a float of 128 bits, and text that is not UTF-8. */
    foreign: name => save(name, [
        clock('bus', 'freq = 1000;'), stream(0, 'bus'),
        eventClass(0, 0, 'odd',
            'floating_point { exp_dig = 15; mant_dig = 113; } quad; string text;'),
    ], {
        stream: [packet({}, [[0, 0, integer(128, 0x3fffn << 112n), Buffer.from([0x61, 0xff, 0])]])],
    }),

    empty: name => save(name, BUS, {stream: []}),

    /* Every packet but the first follows a loss of one event. */
    lossy: name => save(name, BUS, {
        stream: range(50011, i =>
            packet({sequence: i, discarded: i}, [[1, 10 * i, integer(8, i)]])),
    }),

    /* Three events in successive cycles, 2^63 cycles after the first. */
    wide: name => save(name, [
        clock('odd', 'freq = 30000001; offset_s = -5; offset = 7;'), stream(0, 'odd'),
        eventClass(0, 0, 'wide', `u64 count; integer { size = 304; base = 16; } hash;
            integer { size = 200; signed = true; } debt;
            integer { size = 16; signed = true; base = 16; } mask;`),
    ], {stream: [packet({}, [1n, FAR + 1n, FAR + 2n, FAR + 3n].map((cycles, i) => [
        0, cycles, integer(64, 2n ** 64n - 1n - BigInt(i)), integer(304, 2n ** 303n + BigInt(i)),
        integer(200, -(2n ** 150n) - BigInt(i)), integer(16, -i),
    ]))]}),

    markup: name => save(name, [
        clock('bus', 'freq = 1000;'), stream(0, 'bus'),
        eventClass(0, 0, MARKUP, `string text; enum : u8 { "${MARKUP}" } label;`),
    ], {[MARKUP.replaceAll('/', '')]: range(2, i => packet({sequence: i, discarded: i}, [
        [0, 2 * i, Buffer.from(`${MARKUP}\0`), integer(8, 0)],
        [0, 2 * i + 1, Buffer.from('a\u202eb\n\0'), integer(8, 1)],
    ]))}),

    /* Two clocks, and a stream with none. */
    clocks: name => save(name, [
        clock('fast', 'freq = 250000000;'), stream(0, 'fast'), eventClass(0, 0, 'tick', 'u8 n;'),
        clock('slow', 'freq = 3000000; offset = 3;'), stream(1, 'slow'),
        eventClass(1, 0, 'tick', 'u8 n;'),
        stream(2), eventClass(2, 0, 'note', 'u8 n;'),
    ], Object.fromEntries([i => 100 * i, i => i, () => null].map((cycles, streamId) => [
        `stream${streamId}`, [packet({streamId}, range(20, i => [0, cycles(i), integer(8, i)]))],
    ]))),

    clockless: name => save(name, [stream(0), eventClass(0, 0, 'note', 'u8 n;')], {
        stream: range(2, p => packet({sequence: p, discarded: 3 * p},
            range(30, i => [0, null, integer(8, 30 * p + i)]))),
    }),
};

/** Returns the folder. */
function makeTrace(name) {
    return fs.existsSync(name) ? name : TRACES[name](name);
}

module.exports = {MARKUP, makeTrace};
