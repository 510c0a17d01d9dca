#include <doctest/doctest.h>

#include "helpers/manifests.h"

namespace ciplan::testing {
namespace {

std::string beside_libraries(const std::string& file, const std::string& text) {
  const std::string all = surveyed({{"app/" + file, text},
                                    {"app/deps.txt", "one"},
                                    {"one/pyproject.toml", pyproject("one")},
                                    {"two/pyproject.toml", pyproject("two")}});
  return replace_all(all, "one(one):\ntwo(two):\n", "");
}

std::string setup_py(const std::string& body) {
  return beside_libraries("setup.py", "from setuptools import setup\n" + body);
}

TEST_CASE("setup.py is read without being run") {
  CHECK(setup_py("setup(name='My_App', install_requires=['one>=1'], setup_requires=[\"two\"])") ==
        "app(my-app): one=runtime two=build\n");
  CHECK(setup_py("NAME = 'app'\nBASE = [\n  'one',  # 'two'\n]\nsetup(\n  ext=[E(name='x')],\n  name=NAME,\n"
                 "  install_requires=BASE, keywords=['two'])") == "app(app): one=runtime\n");
  CHECK(setup_py("deps = []\ndeps.append(f'one=={v}')\ndeps += ['two']\nsetup(name='app', tests_require=deps)") ==
        "app(app): one=test two=test\n");
  CHECK(setup_py("setup(name='app', extras_require={'test': ['one'], 'gpu': '''\nsix\ntwo\n'''})") ==
        "app(app): one=test two=runtime\n");
  CHECK(setup_py("args = {'install_requires': ['one']}\nsetup(**args)") == "app(): one=runtime\n");
}

TEST_CASE("a list that setup.py computes may hold any package") {
  CHECK(setup_py("setup(name='app', install_requires=['one'] + read('more.txt'))") ==
        "app(app): one=runtime two=runtime?\n"
        "app/setup.py:2:19: warning: 'install_requires' is computed, so only the names written out here were read\n");
}

TEST_CASE("a setup.py that is cut short still makes a package") {
  const std::string whole = "setup(name=N, install_requires=['one', '''two'''], x='\\'')";
  for (size_t length = 0; length < whole.size(); ++length) {
    CHECK(setup_py(whole.substr(0, length)).starts_with("app():"));
  }
}

TEST_CASE("setup.cfg") {
  CHECK(beside_libraries("setup.cfg",
                         "[metadata]\nname = app\n[options]\ninstall_requires =\n\tsix\n# no\n\n  one; os_name=='nt'\n"
                         "packages = two\n[options.extras_require]\ntest = two\nall = %(test)s\n") ==
        "app(app): one=runtime two=test\n");
  CHECK(beside_libraries("setup.cfg", "[metadata]\nname: app\n[options]\nsetup_requires = file: deps.txt") ==
        "app(app): one=build\n");
  CHECK(last_line(beside_libraries("setup.cfg", "[options]\none\n")) ==
        "app/setup.cfg:2:1: error: expected 'key = value' or '[section]'");
}

}  // namespace
}  // namespace ciplan::testing
