/*
 * What the page asks of its source of data: the records in its own file, or `ctfprobe view`.
 * The page holds nothing that grows with the events.
 *
 * A section is the part of a trace that lies on one axis: a run, or the part of one that has no
 * clock. The axis counts ticks: cycles if there is one clock, nanoseconds if there are several, and
 * events if there is none. Its rows are its events and losses, in order of their ticks.
 */

/**
 * Any call may take long, and may reject with an Error whose message is for the user.
 * @typedef {object} Source
 * @property {TraceState} state replaced before each `onchange`
 * @property {() => void} onchange the page sets it; there is more to show
 * @property {(query: string) => Promise<void>} find
 *     Starts the one search, or ends it with ''. `state` shows it before the call resolves.
 * @property {(section: string, range: Columns, tracks: TrackKey[], signal?: AbortSignal)
 *     => Promise<Picture>} picture
 * @property {(section: string, found: boolean, from: number, count: number)
 *     => Promise<Item[]>} lines
 *     Of the table, from 0, and at most 1,000. If `found`, only the matches and the losses.
 * @property {(section: string, found: boolean, at: Place) => Promise<number>} lineAt
 *     How many of those lines come before a place.
 * @property {(section: string, track: TrackKey, at: Place, direction: 1 | -1)
 *     => Promise<Item | null>} seek
 *     The track's first item at or after a place, or its last before it. Not for a pair.
 * @property {(count: number) => Promise<LossItem[]>} losses the first ones, of all sections
 * @property {(range: TickRange | null, signal?: AbortSignal)
 *     => Promise<Statistics | null>} statistics
 *     Of the whole trace for null. The answer is null if this source cannot give them.
 * @property {(range: TickRange) => Promise<string>} [save] gives a sentence that says where
 * @property {(range: TickRange) => string} [commandToSave] for a source that cannot save
 */

/**
 * @typedef {object} TraceState
 * @property {string} name for the title
 * @property {EventClass[]} classes by index; the same objects while `generation` stays
 * @property {string[]} streams as streamText() gives them
 * @property {PairName[]} pairs
 * @property {SectionState[]} sections at least one
 * @property {number | null} progress 0 to 1, while the trace is first being read
 * @property {number | null} findProgress likewise, for the search
 * @property {string} [findFailure] why the search could not go on
 * @property {boolean} isLive it is still being written
 * @property {boolean} [isFixed] what is unknown will stay so
 * @property {number} generation changes when rows and classes are numbered anew
 * @property {{count: number, events: bigint, isExact: boolean}} lost in all sections, so far
 * @property {string[]} notices sentences for under the header
 *
 * @typedef {{start: string, end: string, key: string | null}} PairName
 *
 * @typedef {object} SectionState
 * @property {string} key such as '1', '2' or '1-clockless'
 * @property {number} run
 * @property {'cycles' | 'ns' | 'events'} unit
 * @property {Clock | null} clock if the unit is cycles
 * @property {bigint} first
 * @property {bigint} last of what has been read
 * @property {boolean} isComplete if not, all after `last` is unknown
 * @property {bigint} expectedLast a guess at where it will end, and no less than `last`
 * @property {{eventClass: EventClass, count: number}[]} lanes those with events, by index
 * @property {number} rows
 * @property {bigint} [unlistedFrom] the lanes count the events from here on, but they have no rows
 * @property {number} losses
 * @property {number} doubtful events that are salvaged or unverified
 * @property {number} matches
 * @property {number} foundLines lines of the table during a search
 */

/**
 * @typedef {{tick: bigint} | {row: number}} Place a tick stands for the first row at or after it
 * @typedef {{section: string, first: bigint, last: bigint}} TickRange inclusive
 * @typedef {EventItem | LossItem} Item
 *
 * @typedef {object} EventItem
 * @property {number} row
 * @property {bigint} tick
 * @property {EventClass} eventClass
 * @property {number} run
 * @property {string} instance
 * @property {string} stream
 * @property {string} doubt one of TRUST_NAMES
 * @property {bigint | null} cycles
 * @property {bigint | null} ns
 * @property {Values} values
 *
 * @typedef {{row: number, tick: bigint, section: string, loss: Loss, lastTick: bigint}} LossItem
 *
 * @typedef {object} Loss as the jsonl format has it
 * @property {string} loss
 * @property {string} stream
 * @property {string} [instance]
 * @property {string} [run]
 * @property {string | null} events
 * @property {boolean} [at_least]
 * @property {string | null} packets
 * @property {string} bytes
 * @property {string | null} begin_cycles
 * @property {string | null} begin_ns
 * @property {string | null} end_cycles
 * @property {string | null} end_ns
 * @property {boolean} damage
 * @property {string} file
 * @property {string} offset
 * @property {string} cause
 * @property {number} count more than 1 if it stands for those beyond the limit
 */

/**
 * Column x holds the ticks t with floor((t - begin - fraction) * width / span) == x, and column 0
 * holds `begin` too. An offset is a number of ticks from `begin`.
 * @typedef {{begin: bigint, fraction: number, span: number, width: number}} Columns
 *
 * @typedef {{kind: 'all' | 'doubtful' | 'found' | 'losses'} |
 *     {kind: 'lane', eventClass: EventClass} |
 *     {kind: 'field', eventClass: EventClass, leaf: Leaf} | {kind: 'pair', index: number}} TrackKey
 * @typedef {{range: Columns, tracks: TrackData[]}} Picture
 *
 * @typedef {number | bigint} Scalar a field's finite value, or a pair's latency in ticks
 * @typedef {{offset: number, value: Scalar}} Point
 * @typedef {{from: number, to: number, count: number, item?: LossItem}} Bar in offsets
 *
 * @typedef {object} TrackData the arrays are by column, and mean nothing where the count is 0
 * @property {number} knownUntil the offset from which it has not been read, or Infinity
 * @property {Float64Array} counts of events, or of starts. Far out, one may be a column off.
 * @property {Float64Array} firsts the offset of the column's first
 * @property {Item[] | null} items all in view, if they are at most width / 3 and cheap to get
 * @property {Bar[]} [vague] events beyond `counts`, known only to lie somewhere within these
 * @property {Scalar[]} [lows] of a field or a pair
 * @property {Scalar[]} [highs]
 * @property {Scalar[]} [latests] the column's last value
 * @property {Float64Array} [lowAts] the offsets of the extremes
 * @property {Float64Array} [highAts]
 * @property {boolean} [isRounded] the values are not exact
 * @property {Point | null} [before] a field's last before the view, unless a loss may lie between
 * @property {Point | null} [after] likewise its first after the view
 * @property {Bar[]} [bars] the losses or pairs that touch the view, by their starts. Beyond `width`
 *     of them, those that start in one column are joined. Beyond width / 4, pairs may be left out.
 */
