#include "cpu/serving/where.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

namespace kgtrail {
namespace {

// Visits lists that hold, between them, every course that matches a clause which is not negated.
template <class Visit>
void for_each_holders(const Catalogue& catalogue, const Clause& clause, Visit visit) {
  for (const uint32_t value : clause.values) visit(catalogue.facts.neighbours(value));
  for (size_t i = 0; i < clause.ranges.size(); i += 2)
    visit(clause.column->between(clause.ranges[i], clause.ranges[i + 1]));
}

}  // namespace

void NumericColumn::index() const {
  std::call_once(indexed_, [&] {
    std::vector<std::pair<double, uint32_t>> pairs;
    for (uint32_t course = 0; course < numbers_.size(); ++course) {
      if (!std::isnan(numbers_[course])) pairs.emplace_back(numbers_[course], course);
    }
    std::sort(pairs.begin(), pairs.end());
    courses_.reserve(pairs.size());
    for (const auto& [number, course] : pairs) courses_.push_back(course);
    by_popularity_.reserve(popular_.size());
    for (const uint32_t course : popular_) by_popularity_.push_back(numbers_[course]);
  });
}

size_t NumericColumn::next_popular(size_t begin, size_t end, double low, double high) const {
  index();
  // One branch for both bounds, since either alone is a coin toss.
  while (begin < end && int{by_popularity_[begin] >= low} + int{by_popularity_[begin] <= high} < 2) ++begin;
  return begin;
}

Ids NumericColumn::between(double low, double high) const {
  index();
  const auto first =
      std::partition_point(courses_.begin(), courses_.end(), [&](uint32_t c) { return numbers_[c] < low; });
  return {first,
          std::partition_point(first, courses_.end(), [&](uint32_t c) { return numbers_[c] <= high; })};
}

size_t reach(const Catalogue& catalogue, const Clause& clause) {
  if (clause.negated) return catalogue.courses();
  size_t count = 0;
  for_each_holders(catalogue, clause, [&](Ids holders) { count += holders.size(); });
  return std::min(count, catalogue.courses());
}

size_t reach(const Catalogue& catalogue, Where where) {
  size_t least = catalogue.courses();
  for (const Clause& clause : where) least = std::min(least, reach(catalogue, clause));
  return least;
}

void list_matches(const Catalogue& catalogue, Where where, std::vector<uint32_t>& courses) {
  const auto narrowest =
      std::ranges::min_element(where, {}, [&](const Clause& clause) { return reach(catalogue, clause); });
  if (where.empty() || reach(catalogue, *narrowest) == catalogue.courses()) {
    courses.resize(catalogue.courses());
    std::iota(courses.begin(), courses.end(), 0);
  } else {
    courses.clear();
    for_each_holders(catalogue, *narrowest,
                     [&](Ids holders) { courses.insert(courses.end(), holders.begin(), holders.end()); });
    sort_distinct(courses);
  }
  std::erase_if(courses, [&](uint32_t node) {
    return !catalogue.is_course(node) || !matches(catalogue.facts, where, node);
  });
}

}  // namespace kgtrail
