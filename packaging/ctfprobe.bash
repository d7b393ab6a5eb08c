# shellcheck shell=bash
# Completion for ctfprobe. Commands, options and values come from the program, so they are always its own.

_ctfprobe_commands() {
    "$1" --help 2>/dev/null | sed -n '/^  ctfprobe /!s/^  \([a-z]\+\) .*/\1/p'
}

# Those that the help lists, and not those that its examples and sentences mention.
_ctfprobe_options() {
    "$@" --help 2>/dev/null | sed -En 's/^ {2,6}(-([^ ]| [^ ])*).*/\1/p' | grep -oE -- '--[a-z][a-z0-9-]*'
    echo --help
}

_ctfprobe_scenarios() {
    "$@" --help 2>/dev/null | sed -n '/^Scenarios:/,/^$/s/^  \([a-z]\+\) .*/\1/p'
}

_ctfprobe_boards() {
    "$1" sim --board uart --help 2>/dev/null | sed -En '/^LINK is /{s/LINK is|,| or|\.$//gp}'
}

# _ctfprobe_values OPTION PROGRAM COMMAND [ARGUMENT]...
_ctfprobe_values() {
    case $3:$1 in
    sim:--board) _ctfprobe_boards "$2" ;;
    sim:--scenario) _ctfprobe_scenarios "${@:2}" ;;
    sim:*) ;;
    *:-*) "$2" "$3" --complete="$1" 2>/dev/null ;;
    esac
}

_ctfprobe() {
    local program=${1/#\~\//$HOME/} word=$2 words=("${COMP_WORDS[@]:1:COMP_CWORD-1}") choices

    # In `sim --board uart -- ctfprobe capture`, it is the second command that is being typed.
    local i
    for ((i = ${#words[@]} - 2; i >= 0; i--)); do
        [[ ${words[i]} == -- && ${words[i + 1]} == *ctfprobe ]] && words=("${words[@]:i+2}") && break
    done

    # The shell makes three words of --format=csv.
    local before=$3
    [[ $before != = ]] || before=${words[-2]}

    local command=("$program" "${words[@]:0:1}")
    [[ " ${words[*]} " != ' sim '*'--board '* ]] || command+=(--board uart)
    if [[ ${words[*]} == '' || ${words[*]} == help ]]; then
        choices="--help --version $(_ctfprobe_commands "$program")"
    elif [[ $word == -* ]]; then
        choices=$(_ctfprobe_options "${command[@]}")
        [[ ${words[0]} != sim ]] || choices+=' --board'
    else
        choices=$(_ctfprobe_values "$before" "${command[@]}")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

# With no choices, the shell offers files.
complete -o default -F _ctfprobe ctfprobe
