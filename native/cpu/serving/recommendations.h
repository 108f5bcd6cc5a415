// The lists of a batch of queries, as flat arrays.
#pragma once

#include <vector>

#include "cpu/serving/paths.h"

namespace kgtrail {

// Query q owns results offsets[q] up to offsets[q + 1]; result r owns paths reason_offsets[r] up to the next.
struct Recommendations {
  std::vector<uint32_t> offsets{0};
  std::vector<uint32_t> courses;
  std::vector<float> scores;
  std::vector<double> boosts;    // NaN in the list of a query that has none
  std::vector<uint8_t> reached;  // 0 where popularity alone put the course in
  std::vector<uint32_t> reason_offsets{0};
  Paths paths;

  void clear();
  void append(const Recommendations& more);
};

}  // namespace kgtrail
