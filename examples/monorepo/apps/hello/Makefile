.PHONY: build test

build:
	sh -n hello.sh

test:
	sh tests/greets.sh
