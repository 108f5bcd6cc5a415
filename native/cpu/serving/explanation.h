// Why a course is in a query's list, or why it is not.
#pragma once

#include "cpu/serving/recommender.h"

namespace kgtrail {

struct Explanation {
  Recommendations result;  // a list of that course alone
  size_t rank = 0;         // from 1; 0 if it has none
  Block block = Block::kNothing;
  std::vector<uint32_t> missing;  // its direct prerequisites that the history lacks
  std::vector<uint32_t> sources;  // courses of the history
  std::vector<double> effects;    // what the score loses without each
};

// Looks for the course among the first `depth` of the list, whatever the query's `k` and `offset` are.
Explanation explain(const Catalogue& catalogue, Recommender& recommender, const Query& query, uint32_t course,
                    size_t depth);

}  // namespace kgtrail
