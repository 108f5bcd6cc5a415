// An open model, for the operations that query it.
#pragma once

#include <deque>
#include <optional>

#include "binding/result.h"
#include "cpu/serving/recommender.h"
#include "cpu/serving/sentences.h"

namespace kgtrail {

struct Served {
  Catalogue catalogue;
  std::deque<NumericColumn> columns;
  std::unique_ptr<Ranker> ranker;
  std::optional<Recommender> recommender;
  std::optional<Sentences> sentences;
};

std::vector<Query> read_queries(const Served& served, const Arguments& args);

// The lists as flat arrays, with the sentence of each reason. `served` must have its sentences, and
// `personal` is as for ListWriter.
Result worded_result(const Served& served, Span<const Query> queries, Recommendations lists, bool personal);

}  // namespace kgtrail
