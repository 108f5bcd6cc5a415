// A goal's lead-ins: the courses that its learners took shortly before it or, where order is unknown, at all.
// They are counted in a sample of those learners, so that the cost does not grow with the data.
#pragma once

#include <vector>

#include "cpu/serving/catalogue.h"
#include "cpu/serving/paths.h"

namespace kgtrail {

struct LeadIn {
  uint32_t course = kNone;
  uint32_t sampled = 0;  // learners of the sample who took it on their way
  uint32_t between = 0;  // the sum of the courses that they took between it and the goal
  float weight = 0;      // `sampled`, with those who came by way of the history counted many times
};

class LeadIns {
 public:
  LeadIns(const Catalogue& catalogue, Ids history, uint32_t goal);

  // Those of at least `min_learners`, the heaviest first.
  Span<const LeadIn> all() const { return found_; }
  // The learners that `sampled` stands for.
  uint32_t estimate(const LeadIn& lead_in) const;
  // Whether it has to do with the goal, and is not just a course that anyone takes. If so, adds the path from
  // the goal that best shows it, with an exact count.
  bool link(const LeadIn& lead_in, Paths& paths) const;

 private:
  const Catalogue& catalogue_;
  uint32_t goal_;
  size_t sample_ = 0;
  std::vector<LeadIn> found_;
};

}  // namespace kgtrail
