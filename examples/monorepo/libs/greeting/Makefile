.PHONY: build test

build:
	sh -n greeting.sh

test:
	sh tests/greets.sh
