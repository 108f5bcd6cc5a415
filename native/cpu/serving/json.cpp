#include "cpu/serving/json.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

namespace kgtrail {
namespace {

bool needs_escape(unsigned char byte) { return (byte < 0x20) | (byte == '"') | (byte == '\\'); }

void append_escape(std::string& out, char byte) {
  constexpr std::string_view kNamed = "\"\\\b\f\n\r\t", kNames = "\"\\bfnrt", kHex = "0123456789abcdef";
  const size_t named = kNamed.find(byte);
  if (named != kNamed.npos) {
    out += {'\\', kNames[named]};
  } else {
    out += {'\\', 'u', '0', '0', kHex[byte / 16], kHex[byte % 16]};
  }
}

}  // namespace

void append_json(std::string& out, std::string_view before, std::string_view text) {
  out.append(before) += '"';
  unsigned char escapes = 0;  // no early exit, so that it vectorises
  for (const char byte : text) escapes |= needs_escape(byte);
  if (escapes == 0) {
    out += text;
  } else {
    for (const char byte : text) needs_escape(byte) ? append_escape(out, byte) : out.push_back(byte);
  }
  out += '"';
}

// The fewest digits that read back the same, with an exponent below 1e-6 and from 1e21 up.
void append_json(std::string& out, std::string_view before, double finite) {
  out += before;
  if (finite < 0) out += '-';
  std::array<char, 32> buffer{};
  char* const end =
      std::to_chars(buffer.begin(), buffer.end(), std::abs(finite), std::chars_format::scientific).ptr;
  const int exponent = std::atoi(std::find(buffer.begin(), end, 'e') + 1);
  const std::string_view mantissa(buffer.begin(), std::find(buffer.begin(), end, 'e'));
  const std::string_view fraction = mantissa.substr(std::min<size_t>(2, mantissa.size()));
  if (exponent < -6 || exponent >= 21) {
    out.append(mantissa).append(exponent < 0 ? "e" : "e+") += std::to_string(exponent);
  } else if (exponent < 0) {
    out.append("0.").append(-exponent - 1, '0').append(1, mantissa[0]) += fraction;
  } else {
    const size_t whole = std::min<size_t>(exponent, fraction.size());
    out.append(1, mantissa[0]).append(fraction.substr(0, whole)).append(exponent - whole, '0');
    if (whole < fraction.size()) out.append(".") += fraction.substr(whole);
  }
}

}  // namespace kgtrail
