#!/bin/sh
# shellcheck source=/dev/null
. ./greeting.sh
[ "$(greeting you)" = "Hello, you!" ]
