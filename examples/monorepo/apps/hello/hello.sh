#!/bin/sh
# shellcheck source=/dev/null
. "$(dirname "$0")/../../libs/greeting/greeting.sh"
greeting "${1:-world}"
