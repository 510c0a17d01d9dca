#include "support/graph.h"

#include <doctest/doctest.h>

namespace ciplan {

TEST_CASE("components come after what they lead to") {
  const Components found = find_components(Graph(5, {{0, 1}, {1, 2}, {2, 1}, {2, 3}, {4, 0}}));
  CHECK(found.order == std::vector<uint32_t>{3, 2, 1, 0, 4});
  CHECK(found.of_node == std::vector<uint32_t>{2, 1, 1, 0, 3});
}

TEST_CASE("a digest covers what a node leads to, through a cycle, and nothing else") {
  const Graph graph(5, {{0, 1}, {1, 2}, {2, 1}, {2, 3}});
  std::vector<Digest> own(5);
  const std::vector<Digest> before = digest_reachable(graph, own);
  own[2][0] = 1;
  const std::vector<Digest> after = digest_reachable(graph, own);
  for (uint32_t node = 0; node < 5; ++node) CHECK((before[node] != after[node]) == (node <= 2));
}

TEST_CASE("SHA-256 gives the standard's digest of 'abc'") {
  const std::string hex = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
  const Digest digest = Sha256().bytes(std::array<uint8_t, 3>{'a', 'b', 'c'}).digest();
  CHECK(to_hex(digest) == hex);
  CHECK(parse_digest(hex) == digest);
  CHECK(Sha256().text("ab").text("c").digest() != Sha256().text("a").text("bc").digest());
}

}  // namespace ciplan
