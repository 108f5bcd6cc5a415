// How well courses match what a learner says they want.
#pragma once

#include <vector>

#include "cpu/kernels/sparse_index.h"
#include "cpu/serving/allowed.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

struct Interests {
  static constexpr size_t kMost = 16;

  Lists terms;     // interest -> the terms that spell it
  Floats weights;  // of each interest

  bool empty() const { return weights.empty(); }
};

// One thread's working memory, for one query's interests at a time.
class InterestMatcher {
 public:
  explicit InterestMatcher(const Catalogue& catalogue) : catalogue_(catalogue) {}

  void read(const Interests& interests);

  // The weighted sum over the interests of how well the course matches each: about 1 for all, and 0 for none.
  float relevance(uint32_t course) const;

  // Appends up to `count` allowed courses that match, the best of those that it looks at.
  void find(const Allowed& allowed, size_t count, std::vector<uint32_t>& courses);

  // Adds the path from the first interest that the course matches, if there is one.
  bool explain(uint32_t course, Paths& paths) const;

 private:
  // One interest's way to a topic.
  struct Match {
    uint32_t interest, term;
    float strength;
    uint32_t earlier;  // the match before it of the same topic, or kNone
  };

  // Calls visit(match, strength, step), where `step` leads from the topic to the course.
  template <class Visit>
  void for_each_match(uint32_t course, Visit visit) const;

  const Catalogue& catalogue_;
  Interests interests_;
  SparseIndex topics_{0}, met_{0};    // sized on first use
  std::vector<uint32_t> last_match_;  // by slot of topics_
  std::vector<Match> matches_;
  std::vector<uint64_t> ranked_;
};

}  // namespace kgtrail
