/* Finds the field of an event class that a name such as "lanes[2].data" means. */

/**
 * The member with the longest name that `name` starts with, since a name may itself hold a dot.
 * @param {Type[]} members @param {string} name @param {Spelling} [spelling]
 */
function findMember(members, name, spelling) {
    let found = -1;
    members.forEach(({name: own}, i) => {
        const fits = name.startsWith(own) && /^([.[]|$)/.test(name.slice(own.length));
        if (fits && (found < 0 || own.length >= members[found].name.length))
            found = i;
    });
    if (found < 0 && name === spelling?.typed)
        members.forEach(member => spelling.offer(member.name));
    return found;
}

/**
 * @param {Type} type @param {string} name the part that is left
 * @param {number[]} path the way so far @param {Spelling} [spelling] @returns {Leaf | undefined}
 */
function findWithin(type, name, path, spelling) {
    if (type.form === 'optional')
        return findWithin(type.children[0], name, [...path, 0], spelling);
    if (!name)
        return {name: type.name, type, path};
    if (name[0] === '[') {
        const [, digits, rest] = /^\[(\d+)\]([^]*)/.exec(name) ?? [], index = Number(digits);
        const isThere = type.kind === 'array' && index < (type.length < 0 ? Infinity : type.length);
        return isThere ? findWithin(type.children[0], rest, [...path, index], spelling) : undefined;
    }
    const own = path.length ? name.replace(/^\./, '') : name;
    const index = findMember(type.kind === 'array' ? [] : type.children, own, spelling);
    const member = type.children[index];
    return member && findWithin(member, own.slice(member.name.length), [...path, index], spelling);
}

/**
 * Looks in the payload and then in the contexts, and then for "event.field".
 * @param {EventClass} eventClass @param {string} name @param {Spelling} [spelling]
 * @returns {Leaf | undefined}
 */
function findField({name: event, scopes, type}, name, spelling) {
    const names = [name, ...name.startsWith(`${event}.`) ? [name.slice(event.length + 1)] : []];
    for (const own of names.filter(Boolean)) {
        let start = type.children.length;
        for (const scope of [...scopes].reverse()) {
            start -= scope.children.length;
            const leaf = findWithin(scope, own, [], spelling);
            if (leaf)
                return {...leaf, path: [start + leaf.path[0], ...leaf.path.slice(1)]};
        }
    }
    return undefined;
}

/**
 * The ranges that a word is the label of. If there are none, the word may be mistyped.
 * @param {Type | undefined} type @param {Term} word
 */
function rangesLabelled(type, word) {
    const all = type?.ranges ?? type?.flags ?? [];
    const own = all.filter(({label}) => label === word.name);
    for (const {label} of own.length ? [] : all)
        (word.spelling ??= new Spelling(word.name ?? '')).offer(label);
    return own;
}

/**
 * The enumerations within a type that have the label, and that differ from each other.
 * @param {Type} type @param {Term} word @returns {Type[]}
 */
function ownersOfLabel(type, word) {
    const owners = [
        ...rangesLabelled(type, word).length ? [type] : [],
        ...type.children.flatMap(child => ownersOfLabel(child, word)),
    ];
    /** @param {Type} owner */
    const key = owner => (owner.ranges ?? owner.flags).map(Object.values).join();
    return [...new Map(owners.map(owner => [key(owner), owner])).values()];
}
