// Sorted lists. A CUDA kernel may call the searches too.
#pragma once

#include <algorithm>
#include <vector>

#include "core/span.h"

namespace kgtrail {

template <class List>
constexpr size_t first_at_least(const List& ascending, typename List::value_type value) {
  size_t low = 0;
  for (size_t high = ascending.size(); low < high;) {
    const size_t middle = (low + high) / 2;
    if (ascending[middle] < value) {
      low = middle + 1;
    } else {
      high = middle;
    }
  }
  return low;
}

constexpr bool holds(Ids ascending, uint32_t value) {
  const size_t place = first_at_least(ascending, value);
  return place < ascending.size() && ascending[place] == value;
}

inline void sort_distinct(std::vector<uint32_t>& values) {
  std::sort(values.begin(), values.end());
  values.erase(std::unique(values.begin(), values.end()), values.end());
}

}  // namespace kgtrail
