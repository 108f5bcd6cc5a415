// Rules that move courses up or down a list.
#pragma once

#include <vector>

#include "cpu/serving/where.h"

namespace kgtrail {

struct Boost {
  std::vector<Clause> where;
  double by = 0;
};

// The sum over the rules that a course matches.
double boost_of(const Catalogue& catalogue, Span<const Boost> boosts, uint32_t course);

// The courses that gain on the rest, as rules that all move up, the strongest first.
std::vector<Boost> favoured_by(Span<const Boost> boosts);

}  // namespace kgtrail
