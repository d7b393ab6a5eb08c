/* The commands that do to a range what this page cannot, quoted for a shell. */

/**
 * What cannot be seen is spelt out, so that the line does what it seems to.
 * @param {string} word
 */
function shellWord(word) {
    if (/^[\w@%+:,./-][\w@%+:,./=-]*$/.test(word))
        return word;
    if (visible(word) === word)
        return `'${word.replaceAll('\'', '\'\\\'\'')}'`;
    const bytes = Array.from(new TextEncoder().encode(word), byte =>
        /[\w ./=-]/.test(String.fromCharCode(byte)) ? String.fromCharCode(byte) :
                                                      `\\x${byte.toString(16).padStart(2, '0')}`);
    return `$'${bytes.join('')}'`;
}

/**
 * @param {string[]} command @param {Section} section @param {TickRange} range
 */
function rangeCommand(command, section, {first, last}) {
    const {trace, run} = section;
    if (section.unit === 'events')
        throw new Error('These events have no clock, so no command can choose a range of them.');
    return [
        'ctfprobe', ...command,
        ...trace.runs.size > 1 || run.number > 1 ? ['--run', String(run.number)] : [],
        '--begin', tickWord(section, first), '--end', tickWord(section, last),
        ...trace.arguments.length ? trace.arguments : ['TRACE'],
    ].map(shellWord).join(' ');
}
