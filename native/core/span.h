// Views of memory that someone else owns: JavaScript, or a CUDA GPU, whose kernels may call what is
// constexpr.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <type_traits>
#include <vector>

namespace kgtrail {

using std::size_t;
using std::uint32_t;
using std::uint64_t;
using std::uint8_t;

template <class T>
using Span = std::span<T>;
using Ids = Span<const uint32_t>;
using Floats = Span<const float>;

inline constexpr uint32_t kNone = 0xffffffff;
inline constexpr size_t kCacheLine = 64;  // bytes

// Row-major, with rows `stride` apart.
template <class T>
struct MatrixView {
  T* data = nullptr;
  size_t rows = 0;
  size_t cols = 0;
  size_t stride = cols;

  constexpr T* row(size_t i) const { return data + i * stride; }
  constexpr MatrixView row_range(size_t first, size_t count) const {
    return {row(first), count, cols, stride};
  }
  constexpr MatrixView col_range(size_t first, size_t count) const {
    return {data + first, rows, count, stride};
  }

  template <class U, class = std::enable_if_t<std::is_same_v<U, const T>>>
  constexpr operator MatrixView<U>() const {
    return {data, rows, cols, stride};
  }
};

using Matrix = MatrixView<float>;
using ConstMatrix = MatrixView<const float>;

// List i is values[offsets[i]] up to values[offsets[i + 1]].
struct Lists {
  Ids offsets;
  Ids values;

  constexpr size_t size() const { return offsets.size() - 1; }
  constexpr size_t length(size_t i) const { return offsets[i + 1] - offsets[i]; }
  constexpr Ids operator[](size_t i) const { return values.subspan(offsets[i], length(i)); }
};

// Lists that own their memory, built one after another.
struct OwnedLists {
  std::vector<uint32_t> offsets{0};
  std::vector<uint32_t> values;

  void end_list() { offsets.push_back(static_cast<uint32_t>(values.size())); }
  Lists view() const { return {offsets, values}; }
};

}  // namespace kgtrail
