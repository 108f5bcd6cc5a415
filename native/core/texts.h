// Many texts in one stretch of memory.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "core/span.h"

namespace kgtrail {

// Text i is the UTF-8 from offsets[i] up to offsets[i + 1].
struct Texts {
  Span<const uint8_t> bytes;
  Ids offsets;

  size_t size() const { return offsets.size() - 1; }
  std::string_view operator[](size_t i) const {
    return {reinterpret_cast<const char*>(bytes.data()) + offsets[i], offsets[i + 1] - offsets[i]};
  }
};

// Texts as JavaScript holds them. V8 would decode UTF-8 on its one thread, and slowly unless it is all ASCII.
struct Utf16Texts {
  std::u16string units;
  std::vector<size_t> ends;

  // A byte that is not valid becomes U+FFFD.
  void append(std::string_view utf8);
  void end_text() { ends.push_back(units.size()); }
};

}  // namespace kgtrail
