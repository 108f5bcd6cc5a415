#include "cpu/serving/boosts.h"

#include <algorithm>
#include <functional>

namespace kgtrail {

double boost_of(const Catalogue& catalogue, Span<const Boost> boosts, uint32_t course) {
  double sum = 0;
  for (const auto& [where, by] : boosts) sum += matches(catalogue.facts, where, course) ? by : 0;
  return sum;
}

std::vector<Boost> favoured_by(Span<const Boost> boosts) {
  std::vector<Boost> favoured;
  for (const Boost& boost : boosts) {
    if (boost.by > 0) favoured.push_back(boost);
    if (boost.by >= 0) continue;
    // A course escapes being moved down by failing any one clause.
    for (Clause clause : boost.where) {
      clause.negated = !clause.negated;
      favoured.push_back({{clause}, -boost.by});
    }
  }
  std::ranges::stable_sort(favoured, std::greater(), &Boost::by);
  return favoured;
}

}  // namespace kgtrail
