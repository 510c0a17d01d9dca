#include "support/sha256.h"

namespace ciplan {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

}  // namespace

// Mbed TLS 2 deprecates these names, and 3 has no others.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"

Sha256::Sha256() { mbedtls_sha256_starts(&state_, /*is224=*/0); }

Sha256& Sha256::text(std::string_view field) {
  return number(static_cast<uint32_t>(field.size()))
      .bytes({reinterpret_cast<const uint8_t*>(field.data()), field.size()});
}

Sha256& Sha256::number(uint32_t field) {
  const auto byte = [&](uint32_t shift) { return static_cast<uint8_t>(field >> shift); };
  return bytes(std::array{byte(24), byte(16), byte(8), byte(0)});
}

Sha256& Sha256::bytes(std::span<const uint8_t> field) {
  if (!field.empty()) mbedtls_sha256_update(&state_, field.data(), field.size());
  return *this;
}

Digest Sha256::digest() const {
  mbedtls_sha256_context finished = state_;
  Digest out;
  mbedtls_sha256_finish(&finished, out.data());
  return out;
}

#pragma GCC diagnostic pop

std::string to_hex(std::span<const uint8_t> bytes) {
  std::string out;
  out.reserve(2 * bytes.size());
  for (const uint8_t byte : bytes) {
    out += hex_digits[byte / 16U];
    out += hex_digits[byte % 16U];
  }
  return out;
}

std::optional<Digest> parse_digest(std::string_view hex) {
  Digest out;
  if (hex.size() != 2 * out.size()) return std::nullopt;
  for (size_t at = 0; at < out.size(); ++at) {
    const size_t high = hex_digits.find(hex[2 * at]);
    const size_t low = hex_digits.find(hex[(2 * at) + 1]);
    if (high == std::string_view::npos || low == std::string_view::npos) return std::nullopt;
    out[at] = static_cast<uint8_t>((high * 16) + low);
  }
  return out;
}

}  // namespace ciplan
