#include <zlib.h>

#include "git/fixtures.h"
#include "git/objects/objects.h"

namespace ciplan::git {
namespace {

std::string deflated(const std::string& text) {
  uLongf size = compressBound(text.size());
  std::string out(size, '\0');
  compress(reinterpret_cast<Bytef*>(out.data()), &size, reinterpret_cast<const Bytef*>(text.data()), text.size());
  return out.substr(0, size);
}

TEST_CASE("loose objects of any size are read") {
  const TempRepo repo;
  const Repository repository = repo.open();
  for (const size_t size : std::vector<size_t>{0, 1, 23, 24, 25, 100000}) {
    const std::string object = concat("blob ", size, '\0', std::string(size, 'x'));
    const ObjectId id = sha1({object});
    repo.write(loose_path(id), deflated(object));
    CHECK(repository.blob(id) == std::string(size, 'x'));
  }
}

TEST_CASE("a truncated or corrupt loose object is an error, also in an alternate") {
  const TempRepo origin;
  origin.commit();
  const ObjectId id = origin.id("HEAD");
  const TempRepo borrower;
  borrower.write(".git/objects/info/alternates", origin.path(".git/objects\n"));
  CHECK(borrower.open().commit(id).subject == "change");

  const std::string whole = origin.read(loose_path(id));
  std::vector<std::string> damaged = {"not zlib", whole.substr(0, whole.size() - 1) + static_cast<char>(~whole.back())};
  for (size_t size = 0; size < whole.size(); ++size) damaged.push_back(whole.substr(0, size));
  for (const char* header : {"commit 1", "commit 49", "commit 51", "commit", "commit ", "commit -50", "other 50"}) {
    damaged.push_back(deflated(concat(header, '\0', std::string(50, 'x'))));
  }
  const std::string expected = damage("object " + id.hex() + " cannot be read (its file is truncated or corrupt)");
  const Repository direct = origin.open();
  const Repository borrowing = borrower.open();
  for (const std::string& bytes : damaged) {
    origin.write(loose_path(id), bytes);
    CHECK(failure_of([&] { return direct.resolve("HEAD"); }) == expected);
    CHECK(failure_of([&] { return borrowing.resolve(id.hex().substr(0, 8)); }) == expected);
  }
}

}  // namespace
}  // namespace ciplan::git
