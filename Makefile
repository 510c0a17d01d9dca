# Each target first installs what it lacks, on Debian and Ubuntu (through sudo when not root).
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)
CMAKE_FLAGS ?=

# $(call configure,DIRECTORY,FLAGS)
configure = cmake -S . -B $(1) -G Ninja --log-level=WARNING -DCMAKE_UNITY_BUILD=ON $(2) $(CMAKE_FLAGS) >/dev/null
compile = cmake --build $(1) --parallel $(JOBS) --target $(2)
run_tests = ctest --test-dir $(1) --parallel $(JOBS) --output-on-failure --no-tests=error
optimised = -DCMAKE_BUILD_TYPE=Release -DCIPLAN_STATIC=ON

.PHONY: build demo test quick sanitize lint format bench fuzz dist sources install clean
.NOTPARALLEL:

build:
	@.ci/install build
	@$(call configure,$(BUILD),$(optimised) -DCIPLAN_TESTS=OFF)
	@$(call compile,$(BUILD),ciplan)

demo: build
	@.ci/install demo
	@examples/demo.sh $(BUILD)/ciplan

test:
	@.ci/install build test
	@$(call configure,$(BUILD),$(optimised) -DCIPLAN_TESTS=ON)
	@$(call compile,$(BUILD),ciplan_tests)
	@$(call run_tests,$(BUILD))

# The edit loop: file by file, unoptimised, and only the test files whose path matches ONLY.
ONLY ?= .
quick: $(BUILD)-quick/build.ninja
	@$(call compile,$(BUILD)-quick,ciplan_tests)
	@$(call run_tests,$(BUILD)-quick) --tests-regex '$(ONLY)'

$(BUILD)-quick/build.ninja:
	@.ci/install build test quick
	@$(call configure,$(BUILD)-quick,-DCMAKE_UNITY_BUILD=OFF -DCMAKE_BUILD_TYPE=None -DCIPLAN_QUICK=ON \
	  -DCMAKE_CXX_COMPILER=clang++-19 -DCMAKE_EXE_LINKER_FLAGS=-fuse-ld=mold)

# The same tests, on the shared build, under AddressSanitizer and UBSan.
sanitize:
	@.ci/install build test
	@$(call configure,$(BUILD)-sanitize,-DCMAKE_BUILD_TYPE=None -DCIPLAN_SANITIZE=ON)
	@$(call compile,$(BUILD)-sanitize,ciplan_tests)
	@$(call run_tests,$(BUILD)-sanitize)

lint:
	@.ci/install build test lint
	@.ci/lint

format:
	@.ci/install lint
	@git ls-files -z --cached --others --exclude-standard '*.cpp' '*.h' | xargs -0 clang-format-19 -i

bench: build
	@.ci/install bench
	@tests/bench/run.py $(BUILD)/ciplan $(BUILD)-bench

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= map glob version receipts maven gradle dotnet go services lockfile source
fuzz:
	@.ci/install build fuzz
	@$(call configure,$(BUILD)-fuzz,-DCMAKE_BUILD_TYPE=None -DCMAKE_CXX_COMPILER=clang++-19 -DCIPLAN_TESTS=OFF -DCIPLAN_FUZZ=ON)
	@$(call compile,$(BUILD)-fuzz,fuzzers)
	@tests/fuzz/run $(BUILD)-fuzz $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# TARGET is linux-x86_64, linux-aarch64, windows-x86_64 or macos-aarch64. By default it is this system.
dist:
	@CMAKE_FLAGS='$(CMAKE_FLAGS)' planner/packaging/dist.sh $(BUILD) $(JOBS) $(TARGET)

sources:
	@.ci/install build test dist
	@planner/packaging/fetch-sources.sh $(BUILD)-sources

install: build
	@$(call compile,$(BUILD),all)
	@cmake --install $(BUILD) --prefix $(PREFIX) --strip

clean:
	rm -rf dist $(BUILD) $(addprefix $(BUILD)-,quick sanitize lint fuzz bench tools managers dist sources zig)
