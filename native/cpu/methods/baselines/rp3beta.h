// RP3beta (Paudel et al., 2016): the chance that a walk from one course through a learner reaches another,
// divided by that other's enrolments to the power beta.
#pragma once

#include "cpu/serving/catalogue.h"

namespace kgtrail {

struct WalkWeights {
  OwnedLists targets;          // ascending
  std::vector<float> weights;  // one for each of targets.values
};

// For each of `count` courses from `first`, its `most` heaviest edges.
WalkWeights rp3beta_weights(const Catalogue& catalogue, size_t first, size_t count, float beta, size_t most);

}  // namespace kgtrail
