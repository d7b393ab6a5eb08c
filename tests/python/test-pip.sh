#!/bin/bash
# pip builds and installs the package from a git URL, and it then needs nothing of the checkout.
# shellcheck source=tests/python/common.sh
. "$(dirname "$0")/common.sh"
need git cmake
unset CTFPROBE_LIBRARY

mkdir checkout
cp -R "$root"/{CMakeLists.txt,LICENSE,host,hw,metadata,packaging,python,rtl} checkout
git -C checkout init -q
git -C checkout add .
git -C checkout -c user.name=test -c user.email=test@localhost commit -q -m 'Add the sources'
# With no optimisation it builds in a quarter of the time.
CMAKE_BUILD_TYPE=None exits 0 python3 -m pip install --no-index --no-build-isolation --no-cache-dir \
    --target site "git+file://$work/checkout#subdirectory=python"
rm -rf checkout

diff -r -x __pycache__ -x 'libctfprobe.so.*' "$root/python/ctfprobe" site/ctfprobe
make-trace trace usual 1 100
exits 0 env PYTHONPATH=site python3 -c 'import ctfprobe, importlib.metadata as m
print("ctfprobe", m.version("ctfprobe"), len(list(ctfprobe.open("trace"))))
assert ctfprobe.__path__[0] + "/libctfprobe" in open("/proc/self/maps").read()'
[[ "$(ctfprobe --version | head -n 1) 100" == "$(<out)" ]] || fail "the package says $(<out)"
