// The files of one commit, of the index or of the work tree, and what has been parsed from them.
#pragma once

#include <exception>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/change.h"
#include "support/error.h"

namespace ciplan {

// Any number of threads may read it at once.
class Tree {
 public:
  static constexpr size_t max_file_bytes = size_t{64} << 20U;

  // Gives the bytes of a file, or of the one that a link leads to, or throws an Error.
  using Reader = std::function<std::string(const ListedFile& file)>;

  // What is parsed from a file that `related` has too, under the same path and id, is parsed once for both.
  // `link_reader` gives a link's own text, and is needed only if there are links.
  Tree(std::vector<ListedFile> files, Reader reader, const Tree* related = nullptr, Reader link_reader = {});

  // Sorted by path.
  [[nodiscard]] std::span<const ListedFile> files() const { return files_; }
  [[nodiscard]] std::span<const ListedFile> below(std::string_view directory) const;
  [[nodiscard]] std::span<const ListedFile> starting_with(std::string_view prefix) const;

  // Null if no file has this path.
  [[nodiscard]] const ListedFile* find(std::string_view path) const;
  [[nodiscard]] bool has(std::string_view path) const { return find(path) != nullptr; }
  [[nodiscard]] bool has_folder(std::string_view path) const;

  // What `parse` makes of the decoded text of one of `files`. It is called once, and an Error from it or from the
  // reader is thrown to every caller. It must go by the file alone, and must not call the tree.
  template <class Parsed>
  std::shared_ptr<const Parsed> parsed(const ListedFile& file, Parsed (*parse)(const SourceFile&)) const {
    return std::static_pointer_cast<const Parsed>(
        remembered(file, reinterpret_cast<Key>(parse), reader_,
                   [parse](const SourceFile& text) { return std::make_shared<const Parsed>(parse(text)); }));
  }

  // As above. A path that is not listed is an Error (bad input).
  template <class Parsed>
  std::shared_ptr<const Parsed> parsed(std::string_view path, Parsed (*parse)(const SourceFile&)) const {
    return parsed(listed(path), parse);
  }

  // What `derive` makes of the whole tree. It is called once, and may call the tree, but not this function.
  template <class Derived>
  const Derived& derived(Derived (*derive)(const Tree&)) const {
    return *static_cast<const Derived*>(
        remembered(reinterpret_cast<Key>(derive), [&] { return std::make_shared<const Derived>(derive(*this)); }));
  }

  // The decoded text, which lasts as long as the tree.
  [[nodiscard]] const SourceFile& read(std::string_view path) const;

  // The path that one of the links among `files` holds. It lasts, and fails, as `read` does.
  [[nodiscard]] const std::string& link_text(const ListedFile& link) const;

  struct Failure {
    std::string_view path;
    std::exception_ptr error;
  };

  // The files that were asked for and that the repository could not give, as when a partial clone lacks them.
  [[nodiscard]] std::vector<Failure> failures() const;

 private:
  struct Memory;
  using Key = void (*)();
  using Parser = std::function<std::shared_ptr<const void>(const SourceFile&)>;

  [[nodiscard]] const ListedFile& listed(std::string_view path) const;
  [[nodiscard]] std::shared_ptr<const void> remembered(const ListedFile& file, Key key, const Reader& reader,
                                                       const Parser& parse) const;
  [[nodiscard]] const void* remembered(Key key, const std::function<std::shared_ptr<const void>()>& derive) const;

  std::vector<ListedFile> files_;
  std::vector<std::shared_ptr<Memory>> memories_;  // By file.
  std::shared_ptr<Memory> whole_;                  // Of what is derived from them all.
  Reader reader_;
  Reader link_reader_;
};

}  // namespace ciplan
