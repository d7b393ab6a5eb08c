# shellcheck shell=bash
# Completion for ctfprobe. Commands and options come from its --help, so they are always its own.

_ctfprobe_values() {
    case $2 in
    -f | --format)
        case $1 in
        stats) echo text json ;;
        convert) echo ctf ctf2 json ;;
        *) echo text jsonl csv vcd perfetto html ;;
        esac
        ;;
    --link | --board) echo sync-fifo async-fifo uart ;;
    --saved-as) echo raw hex-le hex-be swap16 swap32 swap64 ftdi ;;
    esac
}

_ctfprobe() {
    local program=$1 word=$2 before=$3 command=${COMP_WORDS[1]} choices help=()
    if ((COMP_CWORD == 1)); then
        choices="--help --version $("$program" --help | sed -n '/^  ctfprobe /!s/^  \([a-z]\+\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        [[ $command != sim || $COMP_LINE != *" --board "* ]] || help=(--board uart)
        choices=$("$program" "$command" "${help[@]}" --help 2>/dev/null | grep -oE -- '--[a-z][a-z0-9-]*')
    else
        choices=$(_ctfprobe_values "$command" "$before")
    fi
    mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word" | sort -u)
}

# With no choices, the shell offers files.
complete -o default -F _ctfprobe ctfprobe
