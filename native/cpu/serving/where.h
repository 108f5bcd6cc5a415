// Finds the courses that match a `where` without a scan of the catalogue.
#pragma once

#include <mutex>
#include <vector>

#include "cpu/serving/allowed_math.h"
#include "cpu/serving/catalogue.h"

namespace kgtrail {

// Indexes itself for the first query that asks, so that opening a model does not pay. Threads may share it.
class NumericColumn {
 public:
  NumericColumn(Span<const double> numbers, Ids popular) : numbers_(numbers), popular_(popular) {}

  Span<const double> numbers() const { return numbers_; }
  // The courses whose number is from `low` to `high`.
  Ids between(double low, double high) const;
  // The first place in `popular`, from `begin` on, with such a number; `end` if there is none before it.
  size_t next_popular(size_t begin, size_t end, double low, double high) const;

 private:
  void index() const;

  Span<const double> numbers_;
  Ids popular_;
  mutable std::once_flag indexed_;
  mutable std::vector<double> by_popularity_;
  mutable std::vector<uint32_t> courses_;  // those that have a number, by it
};

// At least as many as the courses that match, and about the cost of listing them.
size_t reach(const Catalogue& catalogue, const Clause& clause);
size_t reach(const Catalogue& catalogue, Where where);

// Replaces `courses` with those that match, ascending.
void list_matches(const Catalogue& catalogue, Where where, std::vector<uint32_t>& courses);

}  // namespace kgtrail
