#pragma once

#include <vector>

#include "cpu/serving/ranker.h"

namespace kgtrail {

// Adds the most taken allowed courses of which no run is there yet, until `courses` holds `wanted` or all
// allowed.
void fill_with_popular(const Catalogue& catalogue, const Allowed& allowed, size_t wanted,
                       std::vector<uint32_t>& courses);

// Scores a course by its enrolments. It also serves empty histories, for every method.
std::unique_ptr<Ranker> make_popular_ranker(const Catalogue& catalogue);

}  // namespace kgtrail
