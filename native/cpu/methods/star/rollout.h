// Training's episodes: a beam of width one whose steps are drawn from the live policy.
#pragma once

#include "cpu/methods/star/reward.h"
#include "cpu/methods/star/walk_graph.h"

namespace kgtrail {

struct RolloutSettings {
  size_t hops = 0;
  float dropout = 0;  // of the hidden layers
  RewardSettings reward;
};

// Episode e's state at hop h is number e * hops + h.
struct Episodes {
  std::vector<uint32_t> nodes, relations;  // (episodes, hops + 1), as in BeamPaths
  std::vector<float> rewards;              // for leaving each state

  OwnedLists actions;  // the nodes of each state's executable actions
  std::vector<uint32_t> action_relations;
  std::vector<float> probabilities;
  std::vector<uint32_t> chosen;  // for each state, a place among its actions
};

// What the network must be given to see the states as the rollout did.
struct NetworkInputs {
  Matrix tokens;   // (states, kStateTokens * D), with zeros for missing tokens
  Matrix dropout;  // (states, units of all hidden layers)
};

// One episode from each learner. What happens in it depends on the seed and its place, not on the threads.
Episodes roll_out(const CourseEnvironment& world, const PolicyWeights& weights,
                  const RolloutSettings& settings, Ids learners, uint64_t seed, const NetworkInputs& inputs);

}  // namespace kgtrail
