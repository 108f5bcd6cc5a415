// The courses to take, in order, to reach a goal.
#pragma once

#include "cpu/serving/prerequisites.h"
#include "cpu/serving/recommender.h"

namespace kgtrail {

struct PlanRequest {
  uint32_t goal;
  size_t steps;  // the most courses between the prerequisites and the goal
  size_t most_prerequisites;
};

struct Plan {
  Route route;
  Recommendations list;  // no list at all, if the route has an obstacle
};

Plan plan(const Catalogue& catalogue, Recommender& recommender, const Query& query,
          const PlanRequest& request);

}  // namespace kgtrail
