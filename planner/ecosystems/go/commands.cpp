#include "ecosystems/go/go.h"

namespace ciplan::ecosystems {

// Modules need no installing and share one cache, so all of them have one job, in a go.work or not.
Commands go_commands(const CommandContext& /*context*/) {
  return {.tool = "go",
          .setup = R"(- uses: actions/setup-go@v6
  with: {go-version: stable, cache-dependency-path: "**/go.mod"}
)",
          .functions = R"sh(# Go refuses a module that lies below a go.work and is not listed in it.
in_module() (
  cd "./$1"
  go list -m -f '{{.Dir}}' 2>/dev/null | grep -xF "$PWD" >/dev/null || export GOWORK=off
  "${@:2}"
)
is_package() { [ -e "$1/go.mod" ]; }
has_tests() { [ -n "$(in_module "$1" go list -e -f '{{join .TestGoFiles ""}}{{join .XTestGoFiles ""}}' ./... || echo unknown)" ]; }
)sh",
          .build = R"sh(for root in "${to_build[@]}"; do in_module "$root" go build ./...; done
)sh",
          .test = R"sh(for root in "${to_test[@]}"; do
  has_tests "$root" || continue
  in_module "$root" go test ./... | tee "$RUNNER_TEMP/log"
  if awk '/^ok/ && !/no tests to run/ { ran = 1 } END { exit !ran }' "$RUNNER_TEMP/log"; then tested=yes; fi
done
)sh"};
}

}  // namespace ciplan::ecosystems
