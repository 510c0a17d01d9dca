#include "run/strace.h"

#include <doctest/doctest.h>

#include <sstream>

#include "support/text.h"

namespace ciplan::testing {
namespace {

std::string as_strace_writes(std::string_view text) {
  constexpr std::string_view digits = "0123456789abcdef";
  std::string out;
  for (const char byte : text) out += concat("\\x", digits[static_cast<uint8_t>(byte) / 16], digits[byte & 15]);
  return out;
}

std::string opens(int id, std::string_view path, std::string_view flags = "O_RDONLY") {
  return concat(id, "   openat(AT_FDCWD<", as_strace_writes("/r"), ">, \"", as_strace_writes("x"), "\", ", flags,
                ") = 3<", as_strace_writes(path), ">\n");
}

std::string starts(int id, std::string_view words) {
  std::vector<std::string> quoted;
  for (const std::string_view word : split(words, ' ')) quoted.push_back(concat('"', as_strace_writes(word), '"'));
  return concat(id, "   execve(", quoted[0], ", [", join(quoted, ", "), "], 0x1 /* 9 vars */) = 0\n");
}

std::string forks(int id, int child) { return concat(id, "   clone(child_stack=NULL, flags=SIGCHLD) = ", child, '\n'); }

std::string reads_of(const std::string& text) {
  std::istringstream log(text);
  const std::set<std::string> reads = run::read_log(log, "/r").reads;
  return join({reads.begin(), reads.end()}, " ");
}

TEST_CASE("a read is a file of the repository that is opened for reading, or started") {
  CHECK(reads_of(starts(1, "/r/bin/../tool") + opens(1, "/r/a \"é\">\n") + opens(1, "/r/both", "O_RDWR") +
                 opens(1, "/r/written", "O_WRONLY|O_TRUNC") + opens(1, "/rest/x")) == "a \"é\">\n both tool");
}

TEST_CASE("a trace is whole only with the end of the command itself") {
  const auto is_whole = [](std::string_view last_line) {
    std::istringstream log(concat(starts(1, "make"), forks(1, 2), last_line));
    return run::read_log(log, "/r").is_whole;
  };
  CHECK(is_whole("1   +++ exited with 2 +++\n"));
  CHECK(is_whole("1   +++ killed by SIGSEGV (core dumped) +++\n" + opens(2, "/r/server")));
  CHECK_FALSE(is_whole("2   +++ exited with 0 +++\n"));
  CHECK_FALSE(is_whole("1   +++ superseded by execve in pid 2 +++\n"));
  CHECK_FALSE(is_whole("2   --- stopped by SIGURG ---\n"));
}

TEST_CASE("a package manager's search is no read, in its threads too, but the same file counts for a test") {
  const std::string manager = starts(1, "node /usr/lib/npm/bin/npm-cli.js run") + opens(1, "/r/a/package.json") +
                              opens(2, "/r/b/package.json") + forks(1, 2) + opens(2, "/r/b/index.js");
  CHECK(reads_of(manager) == "b/index.js");
  CHECK(reads_of(manager + starts(3, "node test.js") + forks(1, 3) + opens(3, "/r/a/package.json")) ==
        "a/package.json b/index.js");
  CHECK(reads_of(manager + "2   +++ exited with 0 +++\n" + starts(3, "node test.js") + forks(3, 2) +
                 opens(2, "/r/c/package.json")) == "b/index.js c/package.json");
  CHECK(reads_of(starts(1, "bun run test") + opens(1, "/r/a/package.json")) == "");
  CHECK(reads_of(starts(1, "bun test") + opens(1, "/r/a/package.json")) == "a/package.json");
}

TEST_CASE("a test that the build tool starts with its own program is no package manager") {
  const auto reads_manifest = [](std::string_view words) {
    return !reads_of(starts(1, words) + opens(1, "/r/a/pom.xml")).empty();
  };
  CHECK_FALSE(reads_manifest("java -classpath /maven/boot/classworlds.jar Launcher verify"));
  CHECK(reads_manifest("/jdk/bin/java -Xmx1g -ea -jar /r/b/target/surefire/surefirebooter-1.jar"));
  CHECK(reads_manifest("java -ea -cp worker.jar GradleWorkerMain 'Gradle Test Executor 1'"));
  CHECK_FALSE(reads_manifest("dotnet test b"));
  CHECK(reads_manifest("dotnet exec --depsfile b.deps.json /r/b/bin/testhost.dll --port 1"));
  CHECK(reads_manifest("java -jar junit-platform-console.jar --scan-classpath"));
  CHECK(reads_manifest("dotnet exec /r/b/bin/b.Tests.dll"));
  CHECK_FALSE(reads_manifest("java -Xmx64m -jar /r/gradle/wrapper/gradle-wrapper.jar test"));
  CHECK_FALSE(reads_manifest("java -cp daemon.jar org.gradle.launcher.daemon.bootstrap.GradleDaemon 8.5"));
  CHECK_FALSE(reads_manifest("java -classpath wrapper.jar org.apache.maven.wrapper.MavenWrapperMain verify"));
  CHECK_FALSE(reads_manifest("/usr/share/dotnet/dotnet /usr/share/dotnet/sdk/8.0.100/MSBuild.dll /nodemode:1"));
}

TEST_CASE("Maven's search is over once it runs tests in its own process, and that of npm is not") {
  const std::string maven = starts(1, "java -classpath /maven/boot/classworlds.jar Launcher verify") + forks(1, 2) +
                            opens(1, "/r/a/pom.xml") + opens(1, "/r/b/pom.xml");
  CHECK(reads_of(maven + opens(2, "/r/c/target/test-classes/x/T.class") + opens(1, "/r/b/pom.xml") +
                 starts(3, "npm test") + opens(3, "/r/d/package.json")) == "b/pom.xml c/target/test-classes/x/T.class");
}

}  // namespace
}  // namespace ciplan::testing
