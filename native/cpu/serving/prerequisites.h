// What a learner must still take before a goal.
#pragma once

#include <vector>

#include "cpu/serving/allowed.h"

namespace kgtrail {

// Why there is no way to a goal. src/model/plan.ts words each.
enum class Obstacle { kNothing, kTaken, kRetired, kCycle, kTooMany };

struct Route {
  Obstacle obstacle = Obstacle::kNothing;
  // The unmet prerequisites, each after those that it needs. With an obstacle, the chain of prerequisites
  // from the goal down to the course at fault.
  std::vector<uint32_t> courses;
  std::vector<uint32_t> needed_by;  // for each prerequisite, the goal or a later one
};

// A prerequisite is met by any run of it that was taken or surpassed, and a retired one gives way to a live
// run.
Route find_route(const Catalogue& catalogue, const Allowed& learner, uint32_t goal, size_t most);

}  // namespace kgtrail
