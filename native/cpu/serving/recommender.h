// Turns any method's ranker into full, filtered, explained lists.
#pragma once

#include <memory>
#include <mutex>
#include <vector>

#include "cpu/serving/boosts.h"
#include "cpu/serving/interests.h"
#include "cpu/serving/ranker.h"
#include "cpu/serving/recommendations.h"

namespace kgtrail {

// The most that `offset` and `k` may add up to.
inline constexpr size_t kMaxDepth = 20'000;

struct Query {
  uint32_t learner = kNone;
  History history;  // distinct courses: all of someone new's, or those that follow the learner's own
  size_t k = 10;
  size_t reasons = 0;
  float diversity = 0;
  Filter filter;
  size_t offset = 0;
  std::vector<Boost> boosts{};
  Interests interests{};
  bool replaces = false;  // `history` stands in for the learner's own, whose views and failures still count
};

class Recommender {
 public:
  // Both outlive it.
  Recommender(const Catalogue& catalogue, const Ranker& ranker);
  ~Recommender();

  // Any number of threads may call this at once.
  Recommendations recommend(Span<const Query> queries);

  bool is_personal() const { return ranker_.is_personal(); }

  // The one history that a query is answered for.
  OwnedHistories history_of(const Query& query);

 private:
  class Workspace;

  float measure_lead();
  std::unique_ptr<Workspace> borrow();
  void give_back(std::unique_ptr<Workspace> workspace);

  const Catalogue& catalogue_;
  const Ranker& ranker_;
  const std::unique_ptr<Ranker> popular_;
  std::once_flag measured_;
  float interest_gain_ = 0;  // what a full match of the interests adds to a personal score
  std::mutex mutex_;
  std::vector<std::unique_ptr<Workspace>> idle_;
};

}  // namespace kgtrail
