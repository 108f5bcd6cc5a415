// The test of a course against a query's filter, shared by the CPU and CUDA kernels.
#pragma once

#include "core/ascending.h"
#include "cpu/graph/graph.h"

namespace kgtrail {

class NumericColumn;

// One condition on a course: that it has `relation` to one of `values`, or that its number lies in a range.
struct Clause {
  uint32_t relation = kNone;
  Ids values;  // ascending
  bool negated = false;
  Span<const double> numbers{};           // by course, NaN where it has none; empty in a clause on a relation
  Span<const double> ranges{};            // the lowest and the highest number of each, ascending
  const NumericColumn* column = nullptr;  // the index of `numbers`, on the host

  // `facts` is the catalogue's.
  constexpr bool matches(const Graph& facts, uint32_t course) const {
    return negated != (numbers.empty() ? has_value(facts, course) : in_range(numbers[course]));
  }

 private:
  constexpr bool has_value(const Graph& facts, uint32_t course) const {
    // Edges run by ascending tail, so a backward walk meets a course's few attributes before its dependants.
    for (uint32_t edge = facts.end(course); edge-- > facts.begin(course);) {
      if (values.empty() || facts.tails[edge] < values.front()) break;
      if (facts.relations[edge] == relation && holds(values, facts.tails[edge])) return true;
    }
    return false;
  }

  constexpr bool in_range(double number) const {
    const size_t place = first_at_least(ranges, number);
    return place < ranges.size() && (ranges[place] == number || place % 2 == 1);
  }
};

using Where = Span<const Clause>;

constexpr bool matches(const Graph& facts, Where where, uint32_t course) {
  for (const Clause& clause : where) {
    if (!clause.matches(facts, course)) return false;
  }
  return true;
}

// Whether `wanted(prerequisite)` holds for each direct prerequisite of a course, which it is called on in
// turn.
template <class Test>
constexpr bool all_prerequisites(const Graph& facts, size_t courses, uint32_t relation, uint32_t course,
                                 Test wanted) {
  // Edges run by ascending tail, so those to courses come first.
  for (uint32_t edge = facts.begin(course); edge < facts.end(course) && facts.tails[edge] < courses; ++edge) {
    if (facts.relations[edge] == relation && !wanted(facts.tails[edge])) return false;
  }
  return true;
}

// Every list ascends.
struct Narrowing {
  bool has_only = false;
  Ids only;
  uint32_t prerequisite = kNone;  // if set, a course's tails by this relation must all be in `taken`
  Ids taken;
  Where where;

  // `facts` and `courses` are the catalogue's.
  constexpr bool passes(const Graph& facts, size_t courses, uint32_t course) const {
    return selects(facts, course) && is_eligible(facts, courses, course);
  }

  constexpr bool selects(const Graph& facts, uint32_t course) const {
    return (!has_only || holds(only, course)) && matches(facts, where, course);
  }

  constexpr bool is_eligible(const Graph& facts, size_t courses, uint32_t course) const {
    return prerequisite == kNone || all_prerequisites(facts, courses, prerequisite, course,
                                                      [this](uint32_t other) { return holds(taken, other); });
  }
};

}  // namespace kgtrail
