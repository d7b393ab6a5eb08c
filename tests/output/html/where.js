/*
 * where.js TRACE...: Find gives the answers and the messages of --where. The first trace is of
 * types.tsdl. CTFP_EXPRESSIONS says how many random expressions each trace gets.
 */
'use strict';
const assert = require('node:assert/strict');
const {spawnSync} = require('node:child_process');
const {withBrowser} = require('./browser');
const {ctfprobe, parseJson, show, shows} = require('./support');
const {makeTrace} = require('./traces');

const ON_TYPES = `
tag == a;b != tag;tag >= b;tag == "b";tag == bb;tag == middle;middle;level == middle
level == "it's low?";level < "it's low?";level != midle;numbers.level < 0;numbers.levl
bare.core > 99;core > 100 || tag == a;!(tag == a);!(core > 100 && tag == a);board == 7
$name == "bare";$name != 'bar';$name == "b*";$name < "c";$cycles & 1;$stream + $instance == 0;$cycle
signed_hex >> 3 < -5;long_hex << 70 > 1e30;~binary == -4;hex ^ octal | 1 & 0xf > 9
1 << signed_binary > 4;1 << 4097;single > 0.1;wide < -1e-5;single != single;single & 1;single
-single < 0;long_octal > 1.5e18;grid[1][0] > grid[0][1];grid[2][0];grid[0];hex[3];hex[3:0]
choice.a.y[4] > 9;choice.c > 0;choice == 1;nothing;list[1].x >= 0x80;list[0].z
pieces.bits_71_64 == 0b1_01;value == "A";value > 'A\\t';\`te:xt.value\` < "B";value == 1
value == "A" && tag == a;tag == true;binary == true;tag = a;1 < hex < 9;(1 < hex) < 9;(hex;hex)
hex ==;hex == 8'h80;hex == 12x;hex == 0x;hex == 1e;hex < 1.;hex == "open;hex * 2;hex == 0b12
- - hex > 3`;

/** Each path that some event has, with the values that it takes, as --where writes them. */
function fieldsOf(lines) {
    const fields = new Map();
    const add = (name, value) => {
        if (Array.isArray(value))
            value.slice(0, 2).forEach((element, i) => add(`${name}[${i}]`, element));
        else if (value && typeof value === 'object' && !('label' in value || 'flags' in value))
            Object.entries(value).forEach(
                ([key, member]) => add(name ? `${name}.${key}` : key, member));
        else if (value !== null)
            fields.set(name, [
                ...fields.get(name) ?? [], value.label ?? value.flags?.[0] ?? value.value ?? value
            ]);
    };
    lines.map(parseJson).forEach(line => add('', {...line.context, ...line.fields}));
    return [...fields].map(([name, values]) => ({
        name: /^[\w.[\]]+$/.test(name) ? name : `\`${name}\``,
        values: values.map(String)
                    .filter(value => /^[ -~]*$/.test(value))
                    .map(value => /^-?[\d.]+(e[-+]\d+)?$|^(true|false)$/.test(value) ?
                            value :
                            JSON.stringify(value)),
    }));
}

/** Seeded. Most make sense, and some have a slip of the finger. */
function randomExpressions(lines, count) {
    let seed = lines.length;
    const below = limit => (seed = seed * 48271 % 2147483647) % limit;
    const pick = things => things[below(things.length)];
    const fields = fieldsOf(lines), comparisons = ['==', '!=', '<', '<=', '>', '>='];
    const test = () => {
        const {name, values} = pick(fields), value = pick([...values, '0']);
        return pick([
            `${name} ${pick(comparisons)} ${value}`,
            `${value}${pick(comparisons)}${name}`,
            `${name} ${pick([...'&|^+-', '>>', '<<'])} ${below(9)} ${pick(comparisons)} ${value}`,
            `${pick([...'-~'])}${name} ${pick(comparisons)} ${pick(fields).name}`,
        ]);
    };
    const condition = depth => !depth || !below(3) ? test() :
        `${pick(['', '!'])}(${condition(depth - 1)} ${pick(['&&', '||'])} ${condition(depth - 1)})`;
    return Array.from({length: count}, () => {
        const text = condition(below(3)), at = below(text.length);
        return below(5) ? text : text.slice(0, at) + text.slice(at + 1);
    });
}

/** The lines that it chooses; or its message's cause, column and hint. */
function answerOfCommand(trace, expression) {
    const {status, stdout, stderr} = spawnSync(
        'ctfprobe', ['decode', '-f', 'jsonl', `--where=${expression}`, trace], {encoding: 'utf8'});
    if (status === 0 || status === 3)
        return stdout.split('\n').filter(line => line && !line.startsWith('{"loss"')).sort();
    const [, column, cause] = /--where:1:(\d+): error: (.*)/.exec(stderr);
    return {cause, column: Number(column), hint: /hint: (?!the shell)(.*)/.exec(stderr)?.[1]};
}

/** Runs in the page. The numbers of the items that each expression chooses, or its message. */
async function answersInPage(expressions) {
    const {source} = page, answers = [];
    for (const expression of expressions) {
        const refusal = await source.find(expression).then(() => '', ({message}) => message);
        while (source.state.findProgress !== null && !refusal)
            await nextTurn();
        answers.push(refusal || source.state.findFailure || [...source.search.results].flatMap(
            ([section, {matches}]) => [...matches.used()].map(row => section.items[row])));
    }
    return answers;
}

async function compare(browser, trace, written, count) {
    const lines = ctfprobe('decode', '-f', 'jsonl', trace).split('\n').slice(0, -1);
    const expressions = [...written, ...randomExpressions(lines, count)];
    const counts = {some: 0, 'all or none': 0, refused: 0, 'beyond the page': 0};
    await show(browser, [trace]);
    (await browser.run(answersInPage, expressions)).forEach((answer, i) => {
        const [cause, , caret, hint] = Array.isArray(answer) ? [] : answer.split('\n');
        if (cause?.startsWith('this page cannot') && i >= written.length)
            return counts['beyond the page']++;
        const own = cause ? {cause, column: caret.length, hint: hint?.replace('hint: ', '')} :
                            answer.map(item => lines[item]).sort();
        const wanted = answerOfCommand(trace, expressions[i]);
        assert.deepEqual({expression: expressions[i], answer: own},
            {expression: expressions[i], answer: wanted});
        return counts[cause ? 'refused' : own.length % lines.length ? 'some' : 'all or none']++;
    });
    console.log(trace, counts);
    assert.ok(counts.some > counts['beyond the page']);
}

withBrowser(async browser => {
    const count = Number(process.env.CTFP_EXPRESSIONS ?? 25);
    for (const [i, trace] of [...process.argv.slice(2), ...['bus', 'wide', 'clocks'].map(makeTrace)]
             .entries())
        await compare(browser, trace, i ? [] : ON_TYPES.trim().split(/[;\n]/), count);

    await show(browser, [makeTrace('foreign')]);
    for (const [query, pattern] of [[
             'quad > 0',
             /^this page cannot compare a float that is wider than a double[^]*--where' can/
         ],
             ['text > "a\u00e9"', /^this page cannot compare text that is not UTF-8/],
             ['text > "aa"', /^$/],
    ]) {
        await browser.follow(`find=${encodeURIComponent(query)}`);
        await shows(browser, '#refusal', pattern);
    }
});
