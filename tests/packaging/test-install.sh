#!/bin/bash
# Usage: test-install.sh BUILD_FOLDER      CC, CFLAGS and LDFLAGS are for the examples.
# Installs the build, moves what was installed, and uses each part of it from there.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need cmake make pkg-config c++ nm babeltrace2 python3

DESTDIR=$work/staged cmake --install "$1" --prefix /usr >/dev/null
mv staged/usr moved
prefix=$work/moved
PKG_CONFIG_PATH=$(dirname "$(find "$prefix" -name ctfprobe.pc)")
export PKG_CONFIG_PATH PATH=$prefix/bin:$PATH

programs_work() {
    echo 'event { name = tick; };' >events.tsdl
    exits 0 ctfprobe gen --name tracer --clock-hz 1M -o probe events.tsdl
    same probe/ctfp_probe.v "$(pkg-config --variable=pkgdatadir ctfprobe)/rtl/ctfp_probe.v"
    if [[ -e $1/bin/ctfprobe-sim ]]; then
        exits 0 ctfprobe sim -o trace
        exits 0 ctfprobe decode trace
        has out job_timeout
        exits 0 env "PYTHONPATH=$prefix/lib/python3/dist-packages" "LD_LIBRARY_PATH=$PKG_CONFIG_PATH/.." \
            "ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0" python3 -c \
            'import ctfprobe; print(*ctfprobe.open("trace").read("job_timeout"))'
        has out job_timeout
        rm "$prefix/libexec/ctfprobe/ctfprobe-sim"
    fi
    exits 1 ctfprobe sim -o other
    has err 'needs a build with Verilator'
    has "$prefix/lib/udev/rules.d/60-ctfprobe.rules" 0403
}

examples_build_and_run() {
    cp -r "$prefix/share/doc/ctfprobe/examples/library" examples
    cd examples
    sed -n 's/^    //p' README.md >steps
    bash -e steps >printed || fail "the steps of the examples' README failed"
    babeltrace2 squares >peer
    has peer 'value = 998001, parity = "odd"'
    has printed '^99900 998001$'
    [[ $(grep ' square$' printed | xargs) == '50000 square 300 square' ]] || fail "seek is wrong"
    [[ $(grep -cx square printed) == 1000 ]] || fail "live lacks events"
    exits 1 ./read missing square value

    cmake -S . -B build "-DCMAKE_PREFIX_PATH=$prefix" >/dev/null
    cmake --build build --target example-read >/dev/null
    exits 0 build/example-read squares square value
    has out '^99900 998001$'
    cd ..
}

# Each by itself, and every function has C linkage.
headers_serve_c_and_cpp() {
    local header library
    for header in "$prefix"/include/ctfprobe/*.h; do
        cc -std=c99 -Wall -Wextra -Wpedantic -Werror -fsyntax-only "-I$prefix/include" "$header"
    done
    library=$(pkg-config --variable=libdir ctfprobe)/libctfprobe.so
    nm -D --defined-only "$library" | awk '{ print $3 }' | sort >exported
    ! grep -v '^ctfp_' exported || fail "the library exports more than ctfp_ symbols"
    {
        echo '#include <ctfprobe/ctfprobe.h>'
        sed 's/.*/auto *use_& = \&&;/' exported
    } >all.cpp
    c++ -std=c++11 -Wall -Wextra -Wshadow -Wpedantic -Werror -c "-I$prefix/include" all.cpp
    nm -u all.o | awk '{ print $2 }' | sort >used
    same exported used "C++ does not find the library's functions"
}

# complete_line WORD...: the choices for the last word.
complete_line() (
    # shellcheck source=packaging/ctfprobe.bash
    . "$prefix/share/bash-completion/completions/ctfprobe"
    COMP_WORDS=("$@") COMP_CWORD=$(($# - 1))
    _ctfprobe "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
)

help_is_everywhere() {
    local command line choices
    while IFS='|' read -r line choices; do
        # shellcheck disable=SC2086 # several words
        [[ $(complete_line ctfprobe $line) == "$choices" ]] || fail "'$line' should offer '$choices'"
    done <<'LINES'
dec|decode
help dec|decode
decode --sa|--salvage --saved-as
capture --bo|
stats -f j|json
convert --compress = x|xz
gen --link s|sync-fifo
decode -o x|
sim --bo|--board
sim --board uart -- ctfprobe cap|capture
sim --board uart -- ctfprobe capture --du|--dump --duration
LINES
    for command in $(complete_line ctfprobe ''); do
        [[ $command != -* && $command != sim ]] || continue
        exits 0 ctfprobe "$command" --help
        has out "^  ctfprobe $command"
        sed 's/\\-/-/g' "$prefix/share/man/man1/ctfprobe-$command.1" >page
        has page "^  ctfprobe $command"
        { grep -oE -- '--[a-z-]+' out || true; } | while read -r option; do has page "$option"; done
    done
}

programs_work "$1"
examples_build_and_run
headers_serve_c_and_cpp
help_is_everywhere
