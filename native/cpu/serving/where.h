// Finds the courses that match a `where` without a scan of the catalogue.
#pragma once

#include <mutex>
#include <vector>

#include "cpu/serving/allowed_math.h"
#include "cpu/serving/catalogue.h"

namespace kgtrail {

// Sorts itself for the first query that asks, so that opening a model does not pay. Threads may share it.
class NumericColumn {
 public:
  explicit NumericColumn(Span<const double> numbers) : numbers_(numbers) {}

  Span<const double> numbers() const { return numbers_; }
  // The courses whose number is from `low` to `high`.
  Ids between(double low, double high) const;

 private:
  Span<const double> numbers_;
  mutable std::once_flag sorted_;
  mutable std::vector<uint32_t> courses_;  // those that have a number, by it
};

// At least as many as the courses that match, and about the cost of listing them.
size_t reach(const Catalogue& catalogue, const Clause& clause);
size_t reach(const Catalogue& catalogue, Where where);

// Replaces `courses` with those that match, ascending.
void list_matches(const Catalogue& catalogue, Where where, std::vector<uint32_t>& courses);

}  // namespace kgtrail
