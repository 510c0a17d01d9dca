// SHA-256, from Mbed TLS.
#pragma once

#include <mbedtls/sha256.h>

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

namespace ciplan {

using Digest = std::array<uint8_t, 32>;

class Sha256 {
 public:
  Sha256();

  // Text goes in with its length, so that ("ab", "c") and ("a", "bc") differ.
  Sha256& text(std::string_view field);
  Sha256& number(uint32_t field);
  Sha256& bytes(std::span<const uint8_t> field);

  [[nodiscard]] Digest digest() const;

 private:
  mbedtls_sha256_context state_ = {};
};

std::string to_hex(std::span<const uint8_t> bytes);

// Nothing unless the text is 64 lowercase hexadecimal digits.
std::optional<Digest> parse_digest(std::string_view hex);

}  // namespace ciplan
