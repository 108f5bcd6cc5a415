// What explanations and plans share: asking a query about given courses, in place of a search.
#pragma once

#include "cpu/serving/recommender.h"

namespace kgtrail {

// Lists one run of each of `courses`, blocked or not, by the scores and boosts that `query` gives them.
inline Query appraising(Query query, Ids courses, size_t reasons = 0) {
  query.filter = {};
  query.filter.only = courses;
  query.filter.forced = true;
  query.k = courses.size();
  query.offset = 0;
  query.diversity = 0;
  query.reasons = reasons;
  return query;
}

inline Query with_history(Query query, History history) {
  query.history = history;
  query.replaces = true;
  return query;
}

// Adds a result of `lists` to `out`. Its reasons are the paths that `out` has gained since its last result.
inline void add_result(const Recommendations& lists, size_t result, Recommendations& out) {
  out.courses.push_back(lists.courses[result]);
  out.scores.push_back(lists.scores[result]);
  out.boosts.push_back(lists.boosts[result]);
  out.reached.push_back(lists.reached[result]);
  out.reason_offsets.push_back(out.paths.size());
}

inline void add_path(Path path, Paths& paths) {
  paths.steps.insert(paths.steps.end(), path.begin(), path.end());
  paths.end_path();
}

}  // namespace kgtrail
