#!/bin/sh
[ "$(sh hello.sh)" = "Hello, world!" ]
