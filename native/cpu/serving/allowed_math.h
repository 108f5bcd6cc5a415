// The test of a course against a query's filter, shared by the CPU and CUDA kernels.
#pragma once

#include "core/ascending.h"
#include "cpu/graph/graph.h"

namespace kgtrail {

// Every list ascends. A Clause has a `relation` and its `values`.
template <class Clause>
struct Narrowing {
  bool has_only = false;
  Ids only;
  uint32_t prerequisite = kNone;  // if set, a course's tails by this relation must all be in `taken`
  Ids taken;
  Span<const Clause> where;

  // `facts` and `courses` are the catalogue's.
  constexpr bool passes(const Graph& facts, size_t courses, uint32_t course) const {
    if (has_only && !holds(only, course)) return false;
    if (prerequisite != kNone && !is_eligible(facts, courses, course)) return false;
    for (const Clause& clause : where) {
      if (!matches(facts, clause, course)) return false;
    }
    return true;
  }

 private:
  static constexpr bool matches(const Graph& facts, const Clause& clause, uint32_t course) {
    for (uint32_t edge = facts.begin(course); edge < facts.end(course); ++edge) {
      if (facts.relations[edge] == clause.relation && holds(clause.values, facts.tails[edge])) return true;
    }
    return false;
  }

  constexpr bool is_eligible(const Graph& facts, size_t courses, uint32_t course) const {
    // Edges run by ascending tail, so those to courses come first.
    for (uint32_t edge = facts.begin(course); edge < facts.end(course) && facts.tails[edge] < courses;
         ++edge) {
      if (facts.relations[edge] == prerequisite && !holds(taken, facts.tails[edge])) return false;
    }
    return true;
  }
};

}  // namespace kgtrail
