#!/bin/bash
# The server's answers are those of decode, stats and convert.
# shellcheck source=tests/support/common.sh
. "$(dirname "$0")/../support/common.sh"
need node xxd openssl

node "$root/tests/view/answers.js"
