# shellcheck shell=bash
# Puts the Python that `./run test` installs on PATH, with this checkout's package.
# shellcheck source=tests/support/common.sh
. "$(dirname "${BASH_SOURCE[0]}")/../support/common.sh"
need make iverilog yosys

python=$root/.cache/python/bin
[[ -x $python/python3 ]] || skip "the Python packages are missing; CONTRIBUTING.md says how to get them"
export PATH=$python:$PATH PYTHONPATH=$root/python PYTHONDONTWRITEBYTECODE=1

# The build's library may have been built with sanitizers, which Python is not.
CTFPROBE_LIBRARY=$(dirname "$(command -v ctfprobe)")/../lib/libctfprobe.so.1
export CTFPROBE_LIBRARY ASAN_OPTIONS=$ASAN_OPTIONS:verify_asan_link_order=0

# Amaranth writes Verilog through a Yosys newer than Debian's.
export YOSYS=${CTFP_NEWER_YOSYS:-$root/.cache/yosys/bin/yosys}
[[ ${1:-} != amaranth || -x $YOSYS ]] || skip "there is no newer Yosys; CONTRIBUTING.md says how to get one"
